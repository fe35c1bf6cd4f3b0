package pattern

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"place/internal/budget"
	"place/internal/proptest"
	"place/model"
)

const ampleWork = 1 << 40

// unleash lets the parts of a search be called outside a Run.
func unleash(ctx context.Context, s *Search) {
	s.clock.start(ctx, budget.Budget{Steps: math.MaxInt64})
}

// everyPattern lists those of a type from the problem's own demands, and not from the lanes.
func everyPattern(p *model.Problem, f *fleet, t int, left []int) (patterns []pattern) {
	var extend func(s int, sizes []int, apps []model.AppID)
	extend = func(s int, sizes []int, apps []model.AppID) {
		if s == len(f.sizes) {
			if len(sizes) > 0 {
				patterns = append(patterns, f.newPattern(t, slices.Clone(sizes)))
			}
			return
		}
		for n := 0; n <= min(left[s], f.sizes[s].most) && fits(p, f.types[t].machines[0], apps); n++ {
			extend(s+1, sizes, apps)
			sizes, apps = append(sizes, s), append(apps, p.Instances[f.sizes[s].instances[0]].App)
		}
	}
	extend(0, nil, nil)
	return patterns
}

// checkKnapsacks draws duals of any magnitude, and gives a property the prepared knapsack of each type, with all its patterns.
func checkKnapsacks(t *testing.T, property func(t *rapid.T, k *knapsack, duals []float64, all []pattern, most float64)) {
	t.Helper()
	checkOften(t, func(t *rapid.T) {
		p, r := tinyFleet(t)
		addSelfRules(p, r)
		s := newSearch(p)
		if s == nil {
			return
		}
		defer s.Close()
		unleash(t.Context(), s)
		k, duals, magnitude := s.knapsack, make([]float64, len(s.left)), []float64{1, 1, 1e-3, 1e12}[r.IntN(4)]
		for size := range s.sizes {
			duals[size], s.left[size] = magnitude*max(0, r.Float64()-0.1), s.left[size]-r.IntN(2)
		}
		for machineType := range s.types {
			all, most := everyPattern(p, s.fleet, machineType, s.left), 0.0
			for _, pattern := range all {
				most = max(most, pattern.worth(duals))
				require.True(t, k.admits(pattern))
			}
			k.prepare(machineType, duals, s.left, 0)
			property(t, k, duals, all, most)
		}
	})
}

func TestKnapsackFindsTheBestPattern(t *testing.T) {
	checkKnapsacks(t, func(t *rapid.T, k *knapsack, duals []float64, all []pattern, most float64) {
		found := 0.0
		ceiling, complete := k.best(most/2, ampleWork, func(p pattern) {
			require.Contains(t, all, p)
			found = max(found, p.worth(duals))
		})
		require.True(t, complete)
		require.InDelta(t, most, found, 1e-9*(1+most))
		require.InDelta(t, most, ceiling, 1e-9*(1+most))
	})
}

func TestKnapsackThatRunsOutOfWorkStillBoundsEveryPattern(t *testing.T) {
	checkKnapsacks(t, func(t *rapid.T, k *knapsack, _ []float64, _ []pattern, most float64) {
		for _, work := range []int{0, 30, 100} {
			ceiling, _ := k.best(0, work, func(pattern) {})
			require.GreaterOrEqual(t, ceiling, most*(1-1e-14))
		}
	})
}

func TestKnapsackListsEveryPatternAboveAThreshold(t *testing.T) {
	checkKnapsacks(t, func(t *rapid.T, k *knapsack, duals []float64, all []pattern, most float64) {
		for _, threshold := range []float64{-1e30, 0.6180339*most - 1e-6, 1e30} {
			listed, complete := k.all(threshold, len(all), ampleWork)
			require.True(t, complete)
			above := slices.DeleteFunc(slices.Clone(all), func(p pattern) bool { return p.worth(duals) <= threshold })
			require.Equal(t, inWords(above), inWords(listed))
		}
	})
}

func inWords(patterns []pattern) (words []string) {
	for _, p := range patterns {
		words = append(words, fmt.Sprint(p))
	}
	slices.Sort(words)
	return words
}

func TestListingStopsAtItsLimit(t *testing.T) {
	f := proptest.NewFlat()
	f.Machine(500, 1)
	for cpu := range model.Amount(60) {
		f.Instance(1+cpu, 0, model.NoMachine)
	}
	s := newSearch(&f.Problem)
	defer s.Close()
	unleash(t.Context(), s)
	k := s.knapsack
	k.prepare(0, make([]float64, len(s.left)), s.left, 0)
	_, complete := k.all(-1, 100, s.params.EnumerationWork)
	assert.False(t, complete)
	assert.Less(t, s.clock.steps(), int64(100_000))
}
