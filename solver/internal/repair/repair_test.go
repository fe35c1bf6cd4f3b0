package repair_test

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"place/internal/budget"
	"place/internal/kernel"
	"place/internal/objective"
	"place/internal/params"
	"place/internal/proptest"
	"place/internal/random"
	"place/migrate"
	"place/model"
	"place/score"
	"place/solver/internal/anneal"
	"place/solver/internal/construct"
	"place/solver/internal/repair"
)

// fixture is a migration by first fit, with all that the search needs to go on from it.
type fixture struct {
	l      *migrate.Ledger
	config repair.Config
	stream *random.Stream
}

func newFixture(ctx context.Context, p *model.Problem, rules model.RuleSet, k kernel.Kernel, steps int64) *fixture {
	p.Tasks, p.Policy.MoveCost, p.Policy.MinGain = nil, 0, 0 // jobs and gains are the driver's business
	l, tunables, stream := migrate.NewLedger(p, rules, k), params.Default(), new(random.New(1))
	return &fixture{
		l: construct.Run(ctx, l, p.MachineIDs(), &tunables.Construct, stream), stream: stream,
		config: repair.Config{Params: &tunables.Repair, Objective: objective.New(p, rules), Budget: budget.Budget{Steps: steps}, Machines: p.MachineIDs()},
	}
}

func ungoverned(t *rapid.T) (*model.Problem, model.RuleSet) {
	return proptest.Fleet(t), proptest.RuleSet(t)
}

// tight draws a fleet on which first fit mostly fails, which is rare among the others.
func tight(t *rapid.T) (*model.Problem, model.RuleSet) {
	p, _ := proptest.TightDrain(rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "fleet"), 0)), rapid.IntRange(2, 12).Draw(t, "machines"))
	limit := rapid.SampledFrom([]string{"", "max-moves = '25%'", "max-moves = '40%'", "pinned-instances = 'i*7'"}).Draw(t, "limit")
	return proptest.Under(t, p, proptest.RuleSet(t), proptest.DrainPolicy+limit)
}

// breached draws a fleet under ceilings and a spread that its start mostly breaks.
func breached(t *rapid.T) (*model.Problem, model.RuleSet) {
	p, rules := ungoverned(t)
	proptest.Label(t, p)
	limit := rapid.SampledFrom([]string{"", "max-moves = '60%'", "max-per-round = 1"}).Draw(t, "limit")
	return proptest.Under(t, p, rules, limit+"\ncpu-ceiling = 0.6\nmemory-ceiling = 0.6\n[apps.'a?']\nspread.rack = '40%'")
}

// check runs a property on random fleets, with and without a policy. It must report more than `least` of them as changed by the search.
func check(t *testing.T, least int, property func(*rapid.T, *fixture) (changed bool)) {
	changes, ctx := 0, t.Context()
	for _, draw := range []func(*rapid.T) (*model.Problem, model.RuleSet){ungoverned, tight, breached, proptest.Governed} {
		proptest.Check(t, func(t *rapid.T) {
			p, rules := draw(t)
			f := newFixture(ctx, p, rules, rapid.SampledFrom(kernel.Supported()).Draw(t, "kernel"), rapid.SampledFrom([]int64{50_000, 50_000, 50_000, 500}).Draw(t, "steps"))
			f.config.KeepsHomes = rapid.IntRange(0, 3).Draw(t, "homes") == 3
			changed := property(t, f)
			if changed {
				changes++
			}
		})
	}
	assert.Greater(t, changes, least)
}

// checkComplete is check on those fleets for which first fit and Place give a whole migration. The property gets its verdict.
func checkComplete(t *testing.T, least int, property func(t *rapid.T, f *fixture, before *score.Result) (changed bool)) {
	ctx := t.Context()
	check(t, least, func(t *rapid.T, f *fixture) bool {
		repair.Place(ctx, f.l, f.config, f.stream)
		return len(f.l.Waiting()) == 0 && property(t, f, f.verdict(t))
	})
}

// verdict requires a valid migration, whose moves and machines the ledger has counted right.
func (f *fixture) verdict(t require.TestingT) *score.Result {
	require.Empty(t, f.l.Waiting())
	verdict := score.Check(f.l.Problem, f.config.Objective.RuleSet, &model.Plan{Moves: f.l.Moves()})
	require.Empty(t, verdict.Violations)
	require.Equal(t, []int{verdict.Moves, verdict.Cost.Machines}, []int{f.l.MoveCount(), f.l.MachinesUsed()})
	return verdict
}

// cost is the search's own, from scratch.
func (f *fixture) cost() float64 { return anneal.Measure(f.l, f.config.Objective).Cost }

func (f *fixture) routes() (routes []migrate.Route) {
	for i := range f.l.Problem.Instances {
		routes = append(routes, f.l.Route(model.InstanceID(i)))
	}
	return routes
}

func (f *fixture) consolidate(ctx context.Context, moveCost float64, threads int) repair.Outcome {
	f.config.Objective.MoveCost = moveCost
	aim := repair.Aim{Gain: math.Inf(1), MaxMachines: f.l.MaxMachines.Cap(len(f.l.Problem.Machines)), MaxPatience: 500, Threads: threads}
	return repair.Consolidate(ctx, f.l, f.config, aim, f.stream)
}

// drawPrices makes some machines dearer than others, so that exchanges can pay.
func (f *fixture) drawPrices(t *rapid.T) {
	p, spread := f.l.Problem, rapid.SampledFrom([]int{1, 5}).Draw(t, "prices")
	for m := range p.Machines {
		p.Machines[m].Price = model.Amount(1+f.stream.Below(spread)) * model.One
	}
	f.config.Objective = objective.New(p, f.config.Objective.RuleSet)
}

func TestPlaceRoutesEveryInstanceOrChangesNothing(t *testing.T) {
	ctx := t.Context()
	check(t, 50, func(t *rapid.T, f *fixture) bool {
		if rapid.Bool().Draw(t, "evict") {
			shard := f.l.Whole(f.stream)
			for k, route := range f.routes() {
				if i := model.InstanceID(k); route.To != model.NoMachine && !f.l.Fixed(i) && f.stream.Below(3) == 0 {
					shard.Evict(i)
				}
			}
		}
		before, waiting := f.routes(), len(f.l.Waiting())
		repair.Place(ctx, f.l, f.config, f.stream)
		if len(f.l.Waiting()) > 0 || waiting == 0 {
			require.Equal(t, before, f.routes())
			return false
		}
		f.verdict(t)
		return true
	})
}

func TestMendBreachesAddsNone(t *testing.T) {
	ctx := t.Context()
	checkComplete(t, 10, func(t *rapid.T, f *fixture, before *score.Result) bool {
		repair.MendBreaches(ctx, f.l, f.config, f.stream)
		after := f.verdict(t)
		require.LessOrEqual(t, after.BreachCount, before.BreachCount)
		require.LessOrEqual(t, after.BreachSize, before.BreachSize*(1+1e-9))
		return after.BreachCount < before.BreachCount
	})
}

func TestConsolidateGainsWhatItReports(t *testing.T) {
	ctx := t.Context()
	checkComplete(t, 50, func(t *rapid.T, f *fixture, _ *score.Result) bool {
		f.drawPrices(t)
		before, cost, moveCost := f.verdict(t), f.cost(), rapid.SampledFrom([]float64{0, 0, 0.3}).Draw(t, "move cost")
		gain := f.consolidate(ctx, moveCost, 1).Gain
		after := f.verdict(t)
		require.InDelta(t, cost-f.cost(), gain, 1e-6*cost)
		require.InDelta(t, before.Cost.Total()-after.Cost.Total(), f.config.Objective.Unit*gain, 1e-3*before.Cost.Total())
		require.GreaterOrEqual(t, gain, moveCost*float64(after.Moves-before.Moves))
		require.GreaterOrEqual(t, gain, 0.0)
		return gain > 0
	})
}

func TestShrinkNeverAddsAMachine(t *testing.T) {
	ctx := t.Context()
	checkComplete(t, 25, func(t *rapid.T, f *fixture, before *score.Result) bool {
		most := before.Cost.Machines - rapid.IntRange(0, 3).Draw(t, "fewer")
		steps := repair.Shrink(ctx, f.l, f.config, most, f.stream)
		after := f.verdict(t)
		require.LessOrEqual(t, after.Cost.Machines, before.Cost.Machines)
		if most == before.Cost.Machines {
			require.Zero(t, steps)
		}
		return steps > 0 && after.Cost.Machines <= most
	})
}

func TestReduceMovesRaisesNeitherCostNorMoves(t *testing.T) {
	ctx := t.Context()
	checkComplete(t, 30, func(t *rapid.T, f *fixture, _ *score.Result) bool {
		shard, p := f.l.Whole(f.stream), f.l.Problem
		for range len(p.Instances) { // needless moves, for it to find
			shard.Move(migrate.Transfer{Instance: model.InstanceID(f.stream.Below(len(p.Instances))), To: model.MachineID(f.stream.Below(len(p.Machines)))})
		}
		before, cost := f.verdict(t), f.cost()
		repair.ReduceMoves(ctx, f.l, f.config, f.stream)
		after := f.verdict(t)
		require.LessOrEqual(t, after.Moves, before.Moves)
		require.LessOrEqual(t, f.cost(), cost*(1+1e-6))
		require.LessOrEqual(t, after.Cost.Total(), before.Cost.Total()*(1+1e-3))
		return after.Moves < before.Moves
	})
}

// Only a target assignment is dealt among threads.
func TestThreadsKeepToThePolicyAndRepeatExactly(t *testing.T) {
	ctx := t.Context()
	checkComplete(t, 40, func(t *rapid.T, f *fixture, _ *score.Result) bool {
		f.config.Params.MinMachinesPerWorker = 2
		f.l = f.l.TargetAssignment()
		twin := &fixture{l: f.l.Clone(), config: f.config, stream: new(*f.stream)}
		cost, threads := f.cost(), rapid.IntRange(2, 4).Draw(t, "threads")
		done := f.consolidate(ctx, 0, threads)
		require.Equal(t, done, twin.consolidate(ctx, 0, threads))
		require.Equal(t, f.routes(), twin.routes())
		require.InDelta(t, cost-f.cost(), done.Gain, 1e-6*cost)

		// Placed anew, the instances must all fit where they are, within the ledger's limits.
		again := f.l.Cleared()
		shard := again.Whole(f.stream)
		for i, route := range f.routes() {
			require.True(t, shard.Move(migrate.Transfer{Instance: model.InstanceID(i), To: route.To}), "instance %d", i)
		}
		return done.Gain > 0
	})
}

func TestMendBreachesEndsWithItsSteps(t *testing.T) {
	flat := proptest.NewFlat()
	for range 20 {
		m := flat.Machine(100, 10)
		flat.Instance(1, 5, m)
		flat.Instance(1, 5, m)
		flat.Machine(100, 10)
	}
	flat.Dimensions[model.Memory].Ceiling = 9 * model.One / 10
	mend := func(steps int64) (left int, made int64) {
		f := newFixture(t.Context(), &flat.Problem, model.Semifinal(), kernel.Supported()[0], steps)
		made = repair.MendBreaches(t.Context(), f.l, f.config, f.stream)
		return f.verdict(t).BreachCount, made
	}
	left, _ := mend(0)
	assert.Equal(t, 20, left)
	left, needed := mend(1_000_000)
	assert.Zero(t, left)
	left, _ = mend(needed / 4)
	assert.InDelta(t, 15, left, 4)
}
