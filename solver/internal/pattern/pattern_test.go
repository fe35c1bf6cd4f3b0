package pattern

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"place/internal/budget"
	"place/internal/params"
	"place/internal/proptest"
	"place/internal/random"
	"place/model"
)

var (
	brief = budget.Budget{Steps: 100_000}
	ample = budget.Budget{Steps: 100_000_000}
)

func newSearch(p *model.Problem) *Search {
	stream := random.New(1)
	return New(p, &params.Default().Pattern, &stream)
}

func run(t *testing.T, p *model.Problem, b budget.Budget) Result {
	t.Helper()
	s := newSearch(p)
	require.NotNil(t, s)
	defer s.Close()
	return s.Run(t.Context(), b, nil)
}

// checkOften draws many cases for each of rapid's checks, as a tiny fleet is quick and most are easy.
func checkOften(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	proptest.Check(t, func(t *rapid.T) {
		for range 20 {
			property(t)
		}
	})
}

// priceOf also requires that a packing keeps to the capacities, and to machines in service.
func priceOf(t require.TestingT, p *model.Problem, targets []model.MachineID) (sum model.Amount) {
	require.Len(t, targets, len(p.Instances))
	held, statuses := map[model.MachineID][]model.AppID{}, p.Statuses()
	for i, m := range targets {
		held[m] = append(held[m], p.Instances[i].App)
	}
	for m, apps := range held {
		require.True(t, fits(p, m, apps), "machine %d", m)
		require.LessOrEqual(t, statuses[m], model.Cordoned)
		sum += p.Machines[m].Price
	}
	return sum
}

func TestBoundIsNeverAboveTheOptimum(t *testing.T) {
	checkOften(t, func(t *rapid.T) {
		p, r := tinyFleet(t)
		addSelfRules(p, r)
		addEligibility(p, r)
		s := newSearch(p)
		if s == nil {
			return
		}
		defer s.Close()
		result := s.Run(t.Context(), brief, nil)
		if best, least := cheapest(p); best != nil {
			require.LessOrEqual(t, result.Bound, least.Float())
		}
		if result.Targets != nil {
			require.LessOrEqual(t, result.Bound, priceOf(t, p, result.Targets).Float())
		}
	})
}

// A search caps its bound at the cheapest packing that it has found, which could hide a false proof.
func TestDualSolutionsBoundTheOptimumOnTheirOwn(t *testing.T) {
	checkOften(t, func(t *rapid.T) {
		p, r := tinyFleet(t)
		addSelfRules(p, r)
		addEligibility(p, r)
		best, least := cheapest(p)
		s := newSearch(p)
		if s == nil || best == nil {
			return
		}
		defer s.Close()
		unleash(t.Context(), s)
		root, _ := s.generate(s.byVolume(), 0, s.params.RootWork)
		require.LessOrEqual(t, s.roundUp(root.bound), least)
	})
}

func TestBranchingFindsAndProvesTheOptimum(t *testing.T) {
	checkOften(t, func(t *rapid.T) {
		p, _ := tinyFleet(t)
		best, least := cheapest(p)
		s := newSearch(p)
		if s == nil || best == nil {
			return
		}
		defer s.Close()
		result := s.Run(t.Context(), budget.Budget{Steps: 10_000_000}, nil)
		require.True(t, result.Done)
		require.InDelta(t, least.Float(), result.Bound, 0)
		require.Equal(t, least, priceOf(t, p, result.Targets))
	})
}

// With no dive before it, and no packing to cap the bound, only the enumeration and the branching decide.
func TestExhaustiveBranchingMissesNoPacking(t *testing.T) {
	checkOften(t, func(t *rapid.T) {
		p, _ := tinyFleet(t)
		best, least := cheapest(p)
		s := newSearch(p)
		if s == nil || best == nil {
			return
		}
		defer s.Close()
		unleash(t.Context(), s)
		s.branchOnAll(s.byVolume(), least, math.MaxInt)
		require.Equal(t, least, s.best)
		require.Equal(t, least, s.bound)
	})
}

// planted cuts machines into instances, so that they are all full in both resources. As many more are spare.
func planted(seed uint64, machines, pieces, copies int) *model.Problem {
	r, f := rand.New(rand.NewPCG(seed, 0)), proptest.NewFlat()
	share := 1000 / pieces
	for range machines {
		cpu, memory := model.Amount(1000), model.Amount(1000)
		for range pieces - 1 {
			c, m := model.Amount(share*3/4+r.IntN(share/2)), model.Amount(share*3/4+r.IntN(share/2))
			f.Instance(c, m, model.NoMachine)
			cpu, memory = cpu-c, memory-m
		}
		f.Instance(cpu, memory, model.NoMachine)
	}
	f.Instances = slices.Repeat(f.Instances, copies)
	for range 2 * machines * copies {
		f.Machine(1000, 1000)
	}
	return &f.Problem
}

func TestFindsPlantedExactPackings(t *testing.T) {
	for _, c := range []struct{ machines, pieces, copies int }{{20, 3, 1}, {10, 4, 1}, {6, 5, 3}, {30, 3, 1000}, {25, 4, 2000}} {
		for seed := range uint64(3) {
			p := planted(seed, c.machines, c.pieces, c.copies)
			result := run(t, p, budget.Budget{Steps: 10_000_000})
			require.True(t, result.Done, c)
			assert.InDelta(t, float64(c.machines*c.copies), result.Bound, 0, c)
			assert.InDelta(t, result.Bound, priceOf(t, p, result.Targets).Float(), 0, c)
		}
	}
}

// mixed has three types of machine, and instances that fill none of them exactly.
func mixed(seed uint64, sizes, copies int) *model.Problem {
	r, f := rand.New(rand.NewPCG(seed, 0)), proptest.NewFlat()
	for range sizes {
		f.Instance(model.Amount(10+r.IntN(50)), model.Amount(10+r.IntN(50)), model.NoMachine)
	}
	f.Instances = slices.Repeat(f.Instances, copies)
	for m := range model.Amount(len(f.Instances)) {
		f.Machines[f.Machine(80+40*(m%3), 140-20*(m%3))].Price = (6 + m%3) * model.One
	}
	return &f.Problem
}

func TestManySmallBudgetsEqualOneLongRun(t *testing.T) {
	for seed := range uint64(5) {
		p := mixed(seed, 12, 2)
		s := newSearch(p)
		var sum Result
		for range 3000 {
			result := s.Run(t.Context(), budget.Budget{Steps: 500}, nil)
			require.GreaterOrEqual(t, result.Bound, sum.Bound)
			if result.Targets == nil {
				result.Targets = sum.Targets
			}
			result.Steps += sum.Steps
			sum = result
		}
		s.Close()
		require.NotNil(t, sum.Targets)
		long := budget.Budget{Steps: sum.Steps}
		if sum.Done {
			long = ample
		}
		assert.Equal(t, sum, run(t, p, long))
	}
}

func TestAKnownPackingIsTheOneToBeat(t *testing.T) {
	p, optimal := planted(1, 10, 4, 1), []model.MachineID(nil)
	wasteful := make([]model.MachineID, len(p.Instances))
	for i := range wasteful {
		optimal, wasteful[i] = append(optimal, model.MachineID(i/4)), model.MachineID(i/2)
	}
	for name, c := range map[string]struct {
		known  []model.MachineID
		beaten bool
	}{
		"optimal":    {optimal, false},
		"wasteful":   {wasteful, true},
		"overloaded": {make([]model.MachineID, len(p.Instances)), true},
		"incomplete": {slices.Repeat([]model.MachineID{model.NoMachine}, len(p.Instances)), true},
	} {
		s := newSearch(p)
		result := s.Run(t.Context(), ample, c.known)
		s.Close()
		assert.True(t, result.Done, name)
		assert.InDelta(t, 10.0, result.Bound, 0, name)
		assert.Equal(t, c.beaten, result.Targets != nil, name)
	}
}

func TestDoesNoWorkAfterItsContextOrDeadline(t *testing.T) {
	s := newSearch(planted(1, 10, 4, 1))
	defer s.Close()
	assert.Zero(t, s.Run(proptest.Ended(t.Context()), ample, nil))
	assert.Zero(t, s.Run(t.Context(), budget.Budget{Steps: ample.Steps, Deadline: time.Unix(1, 0)}, nil))
	assert.True(t, s.Run(t.Context(), ample, nil).Done)
}

func TestClosingAtAnyPointProvesNothingFalse(t *testing.T) {
	p := mixed(0, 12, 2)
	whole := run(t, p, ample)
	require.True(t, whole.Done)
	for steps := int64(1); steps < whole.Steps; steps += 1 + steps/8 {
		s := newSearch(p)
		s.Run(t.Context(), budget.Budget{Steps: steps}, nil)
		s.Close()
		assert.LessOrEqual(t, s.bound.Float(), whole.Bound)
	}
}

func TestMachinesWithoutTheOnlyScarceResourceHoldWhatNeedsNone(t *testing.T) {
	f := proptest.NewFlat()
	f.Machines[f.Machine(100, 1)].Price = 0
	f.Instance(1, 1, model.NoMachine)
	for cpu := range model.Amount(3) {
		f.Machine(100, 0)
		app := f.Instances[f.Instance(1+cpu, 0, model.NoMachine)].App
		f.Instances, f.Rules = append(f.Instances, model.Instance{App: app, Home: model.NoMachine}), append(f.Rules, model.Rule{A: app, B: app})
	}
	result := run(t, &f.Problem, ample)
	assert.InDelta(t, 1.0, result.Bound, 0)
	assert.Equal(t, model.One, priceOf(t, &f.Problem, result.Targets))
}

func TestFirstBoundKnowsWhichTypesCanTakeWhat(t *testing.T) {
	f := proptest.NewFlat()
	for range 20 {
		f.Machine(100, 10)
		f.Machine(10, 100)
	}
	for range 100 {
		f.Instance(10, 0, model.NoMachine)
		f.Instance(1, 10, model.NoMachine)
		f.Instance(1, 0, model.NoMachine)
	}
	// The small instances are kept to the machines with few cores, and fill all 20. The large ones need 10 of the others.
	confined := model.Eligibility{Machines: slices.Repeat([]bool{true, false}, 20)}
	for app := range model.AppID(len(f.Apps)) {
		if app%3 > 0 {
			confined.Apps = append(confined.Apps, app)
		}
	}
	f.Policy.Eligibility = []model.Eligibility{confined}
	s := newSearch(&f.Problem)
	defer s.Close()
	unleash(t.Context(), s)
	assert.Equal(t, 30*model.One, s.roundUp(s.byVolume().bound))
}

func TestDeclinesFleetsThatDoNotSuit(t *testing.T) {
	limits := params.Default().Pattern
	for name, change := range map[string]func(*proptest.Flat){
		"no instances":          func(f *proptest.Flat) { f.Instances = nil },
		"only free machines":    func(f *proptest.Flat) { f.Machines[0].Price = 0 },
		"an instance too large": func(f *proptest.Flat) { f.Instance(2000, 1, model.NoMachine) },
		"too many sizes": func(f *proptest.Flat) {
			for cpu := range model.Amount(limits.MaxSizes) {
				f.Instance(2+cpu, 1, model.NoMachine)
			}
		},
		"too many types": func(f *proptest.Flat) {
			for cpu := range model.Amount(maxTypes) {
				f.Machine(1+cpu, 1)
			}
		},
	} {
		f := proptest.NewFlat()
		f.Instance(1, 1, f.Machine(1000, 1000))
		change(f)
		assert.Nil(t, newSearch(&f.Problem), name)
	}
}
