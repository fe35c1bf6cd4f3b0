package anneal_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"place/internal/budget"
	"place/internal/generate"
	"place/internal/kernel"
	"place/internal/objective"
	"place/internal/params"
	"place/internal/proptest"
	"place/internal/random"
	"place/migrate"
	"place/model"
	"place/score"
	"place/solver/internal/anneal"
	"place/solver/internal/bound"
	"place/solver/internal/construct"
)

func guide(ctx context.Context, p *model.Problem, rules model.RuleSet, evaluations int) *bound.Guide {
	return bound.Find(ctx, p, objective.New(p, rules), bound.Options{Params: &params.Default().Bound, Evaluations: evaluations, Threads: 1, Kernel: kernel.Supported()[0]}).Guide
}

func TestTheSumOfAllChangesIsTheCheckersCost(t *testing.T) {
	checked, ctx := 0, t.Context()
	proptest.Check(t, func(t *rapid.T) {
		p, rules, stream := proptest.Fleet(t), proptest.RuleSet(t), random.New(1)
		l := migrate.NewLedger(p, rules, rapid.SampledFrom(kernel.Supported()).Draw(t, "kernel"))
		l = construct.Run(proptest.Ended(ctx), l, p.MachineIDs(), &params.Default().Construct, &stream)
		if len(l.Waiting()) > 0 {
			return
		}
		checked++
		state := anneal.Run(ctx, l, anneal.Config{
			Strategy: anneal.RouteEachMove, Params: &params.Default().Anneal, Objective: objective.New(p, rules),
			Budget: budget.Budget{Steps: 20_000}, Threads: rapid.IntRange(1, 4).Draw(t, "threads"),
			Perturbation: &anneal.Perturbation{TemperatureScale: 40},
			Guide:        guide(ctx, p, rules, 8), Order: p.MachineIDs(), Open: rapid.IntRange(1, len(p.Machines)).Draw(t, "open"),
		}, &stream)
		var trials int64
		for _, stats := range state.Operators {
			trials += stats.Trials
			require.LessOrEqual(t, stats.Accepted, stats.Trials)
		}
		require.LessOrEqual(t, trials, state.Steps)
		p.Tasks = nil // they have only steered
		result := score.Check(p, rules, &model.Plan{Moves: l.Moves()})
		require.Empty(t, result.Violations)
		require.Equal(t, result.Cost.Machines, state.Machines)
		require.InDelta(t, result.Cost.Total(), state.Cost, 1e-3*result.Cost.Total())
	})
	assert.Greater(t, checked, 40)
}

func run(t testing.TB, p *model.Problem, open int, steps int64) anneal.State {
	rules, stream := model.Semifinal(), random.New(1)
	rules.Jobs = false
	l := construct.Run(t.Context(), migrate.NewLedger(p, rules, kernel.Supported()[0]), p.MachineIDs(), &params.Default().Construct, &stream)
	return anneal.Run(t.Context(), l, anneal.Config{
		Strategy: anneal.RouteEachMove, Params: &params.Default().Anneal, Objective: objective.New(p, rules),
		Budget: budget.Budget{Steps: steps}, Threads: 2, Order: p.MachineIDs(), Open: open,
		Guide: guide(t.Context(), p, rules, params.Default().Bound.Rough()),
	}, &stream)
}

func TestTooFewOpenMachinesAreMadeMore(t *testing.T) {
	p := generate.Fleet(150, 1)
	const steps = 3_000_000
	assert.Less(t, run(t, p, 70, steps).Cost, 1.25*run(t, p, 115, steps).Cost)
}

// Eight of either size fill a machine to the CPU target, exactly or not, and a ninth costs more than it saves.
func TestEqualInstancesFillMachinesToTheTarget(t *testing.T) {
	for _, cpu := range []model.Amount{20, 19} {
		f := proptest.NewFlat()
		for range 200 {
			m := f.Machine(320, 100)
			for range 4 {
				f.Instance(cpu, 1, m)
			}
		}
		assert.InDelta(t, 100, run(t, &f.Problem, 95, 4_000_000).Cost, 1.5)
	}
}

func BenchmarkAnneal(b *testing.B) {
	p := generate.Fleet(2000, 1)
	var steps int64
	for b.Loop() {
		steps += run(b, p, 1500, 20_000_000).Steps
	}
	b.ReportMetric(float64(steps)/b.Elapsed().Seconds(), "steps/s")
}
