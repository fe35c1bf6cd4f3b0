package solver_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"place/internal/generate"
	"place/internal/proptest"
	"place/model"
	"place/score"
	"place/solver"
)

// solve requires a valid plan whose cost the search knew.
func solve(ctx context.Context, t require.TestingT, p *model.Problem, rules model.RuleSet, options solver.Options) *score.Result {
	result, err := solver.Solve(ctx, p, rules, options)
	require.NoError(t, err)
	return verify(t, p, rules, result)
}

func verify(t require.TestingT, p *model.Problem, rules model.RuleSet, result *solver.Result) *score.Result {
	verdict := score.Check(p, rules, result.Plan)
	require.Empty(t, verdict.Violations)
	require.InDelta(t, verdict.Cost.Total(), result.Cost, 1e-3*verdict.Cost.Total())
	require.LessOrEqual(t, result.Bound, verdict.Cost.Total())
	return verdict
}

var quick = solver.Options{Steps: 200_000, Threads: 2}

func TestEveryPlanIsValidAndCostsWhatTheSearchThought(t *testing.T) {
	solved, repaired, ctx := 0, 0, t.Context()
	proptest.Check(t, func(t *rapid.T) {
		p, rules := proptest.Fleet(t), proptest.RuleSet(t)
		result, err := solver.Solve(ctx, p, rules, solver.Options{
			Steps:   rapid.SampledFrom([]int64{0, 1, 20_000}).Draw(t, "steps"),
			Threads: rapid.IntRange(1, 4).Draw(t, "threads"),
			// The race detector cannot see into assembly.
			Kernel: rapid.SampledFrom([]string{"portable", "auto"}).Draw(t, "kernel"),
		})
		if noPlan, ok := errors.AsType[*solver.NoPlanError](err); ok {
			require.NotEmpty(t, noPlan.Reasons)
			return
		}
		require.NoError(t, err)
		verify(t, p, rules, result)
		solved++
		if slices.ContainsFunc(score.Check(p, rules, &model.Plan{}).Violations, func(v score.Violation) bool { return v.Machine != "" }) {
			repaired++
		}
	})
	assert.Greater(t, solved, 50)
	assert.Greater(t, repaired, 10)
}

func TestLeavesAnOptimalStartAlone(t *testing.T) {
	f := proptest.NewFlat()
	for range 20 {
		m := f.Machine(10, 10)
		f.Instance(2, 5, m)
		f.Instance(3, 5, m)
		f.Machine(10, 10)
	}
	assert.Zero(t, solve(t.Context(), t, &f.Problem, model.Semifinal(), quick).Moves)
}

func TestFindsTheOptimumOfASmallFleet(t *testing.T) {
	f := proptest.NewFlat()
	for _, cpu := range []model.Amount{1, 2, 2, 3, 3, 4} {
		f.Instance(cpu, 1, f.Machine(10, 10))
	}
	assert.InDelta(t, 3, solve(t.Context(), t, &f.Problem, model.Semifinal(), quick).Cost.Total(), 1e-9)
}

func TestImprovesAGeneratedFleet(t *testing.T) {
	p := generate.Fleet(60, 1)
	for _, rules := range []model.RuleSet{model.Semifinal(), model.Preliminary()} {
		start := solve(t.Context(), t, p, rules, solver.Options{})
		assert.Zero(t, start.Moves)
		assert.Less(t, solve(t.Context(), t, p, rules, quick).Cost.Total(), 0.6*start.Cost.Total())
	}
}

func TestRepeatsExactly(t *testing.T) {
	p := generate.Fleet(80, 2)
	plan := func(seed uint64) *model.Plan {
		result, err := solver.Solve(t.Context(), p, model.Semifinal(), solver.Options{Steps: 100_000, Seed: seed, Threads: 3, Kernel: "portable"})
		require.NoError(t, err)
		return result.Plan
	}
	first := plan(1)
	assert.Equal(t, first, plan(1))
	assert.NotEqual(t, first, plan(2))
}

func TestStopsAtAnyTimeWithAWholePlan(t *testing.T) {
	p := generate.Fleet(30, 3)
	for i := range len(p.Instances) / 2 {
		p.Instances[2*i].Home = model.NoMachine
	}
	for _, phase := range []solver.Phase{solver.Seeding, solver.Bounding, solver.Scheduling, solver.Annealing, solver.Routing, solver.Repacking} {
		ctx, cancel := context.WithCancel(t.Context())
		solve(ctx, t, p, model.Semifinal(), solver.Options{Steps: 300_000, Progress: func(progress solver.Progress) {
			if progress.Phase == phase {
				cancel()
			}
		}})
		assert.Error(t, ctx.Err())
		cancel()
	}
}

func TestKeepsAMachineFreeForATaskThatNeedsAllOfIt(t *testing.T) {
	f := proptest.NewFlat()
	f.Machine(100, 100)
	for range 40 {
		f.Instance(1, 1, f.Machine(10, 10))
	}
	f.Task(100, 1, 30)
	result := solve(t.Context(), t, &f.Problem, model.Semifinal(), quick)
	assert.LessOrEqual(t, result.Cost.Machines, 10)
}

func TestEmptiesAMachineForATaskEvenWithoutABudget(t *testing.T) {
	f := proptest.NewFlat()
	for range 20 {
		f.Instance(3, 1, f.Machine(10, 10))
	}
	f.Task(9, 1, 30)
	assert.Positive(t, solve(proptest.Ended(t.Context()), t, &f.Problem, model.Semifinal(), solver.Options{}).Moves)
}

func TestSaysWhyThereIsNoPlan(t *testing.T) {
	for want, spoil := range map[string]func(f *proptest.Flat){
		"exists:\n  instance i0 of a0 fits no machine: it needs 11 memory, and the largest has 10": func(f *proptest.Flat) {
			f.Instance(1, 11, model.NoMachine)
		},
		"exists:\n  the instances need 21 cpu at their peak, and all machines together have 20": func(f *proptest.Flat) {
			for range 3 {
				f.Instance(7, 1, 0)
			}
		},
		"exists:\n  a0 has 3 instances, but its interference rule a0,a0,0 allows 2": func(f *proptest.Flat) {
			f.Instance(1, 1, 0)
			f.Instances, f.Rules = slices.Repeat(f.Instances, 3), []model.Rule{{}}
		},
		"exists:\n  task t0 fits no machine: it needs 12 cpu":                        func(f *proptest.Flat) { f.Task(12, 1, 1) },
		"exists:\n  task t1 and the chain that it waits for take 61 minutes":         func(f *proptest.Flat) { f.Task(1, 1, 30, f.Task(1, 1, 31)) },
		"exists:\n  instances and jobs need 21 cpu on average":                       func(f *proptest.Flat) { f.Task(1, 21, 60) },
		"found:\n  task t0 has no place for 1 of its 3 pieces: no machine has 6 cpu": func(f *proptest.Flat) { f.Task(6, 3, 40) },
		"has no place: too little cpu left on 2 of 2 machines": func(f *proptest.Flat) {
			for range 3 {
				f.Instance(6, 1, model.NoMachine)
			}
		},
		"has no place: an interference rule against it on 2 of 2 machines": func(f *proptest.Flat) {
			for range 3 {
				f.Instance(1, 1, 0)
			}
			f.Rules = []model.Rule{{A: 0, B: 1}, {A: 1, B: 2}, {A: 2, B: 0}}
		},
	} {
		f := proptest.NewFlat()
		f.Machine(10, 10)
		f.Machine(10, 10)
		spoil(f)
		_, err := solver.Solve(t.Context(), &f.Problem, model.Semifinal(), quick)
		assert.ErrorContains(t, err, want)
	}
}
