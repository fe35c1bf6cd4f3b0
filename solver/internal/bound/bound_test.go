package bound_test

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"place/internal/generate"
	"place/internal/kernel"
	"place/internal/objective"
	"place/internal/params"
	"place/internal/proptest"
	"place/model"
	"place/solver/internal/bound"
)

func find(ctx context.Context, p *model.Problem, rules model.RuleSet) *bound.Result {
	o, tunables := objective.New(p, rules), &params.Default().Bound
	return bound.Find(ctx, p, o, bound.Options{
		Params: tunables, Evaluations: 500, Threads: 2, Kernel: kernel.Supported()[0], Proven: bound.WholeMachines(ctx, p, o, tunables),
	})
}

// even has machines of 100 cores, and instances of 10.
func even(machines, instances int) *proptest.Flat {
	f := proptest.NewFlat()
	for range machines {
		f.Machine(100, 100)
	}
	for range instances {
		f.Instance(10, 1, model.NoMachine)
	}
	return f
}

func assertMeets(t *testing.T, optimum, bound float64) {
	t.Helper()
	assert.LessOrEqual(t, bound, optimum)
	assert.Greater(t, bound, 0.995*optimum)
}

func TestMeetsTheOptimumOfAnEvenFleet(t *testing.T) {
	for _, rules := range []model.RuleSet{model.Semifinal(), model.Preliminary()} {
		assertMeets(t, 20, find(t.Context(), &even(30, 100).Problem, rules).Value)
		assertMeets(t, 10*(1+(rules.Penalty+7*rules.PerInstance)*math.Expm1(0.2)), find(t.Context(), &even(10, 70).Problem, rules).Value)
	}
}

func TestCountsTheJobsOnlyIfTheRulesHaveThem(t *testing.T) {
	f := even(40, 0)
	f.Task(100, 10, 60)
	assert.Zero(t, find(t.Context(), &f.Problem, model.Preliminary()).Value)
	// A full machine is the cheapest by the core.
	assertMeets(t, 10*math.Exp(0.5), find(t.Context(), &f.Problem, model.Semifinal()).Value)
}

func TestCoversInstancesThatNeedNothing(t *testing.T) {
	f := proptest.NewFlat()
	f.Machine(10, 10)
	f.Machine(10, 10)
	for range 500 {
		f.Instance(0, 0, model.NoMachine)
	}
	assertMeets(t, 1, find(t.Context(), &f.Problem, model.Semifinal()).Value)
}

func TestStaysTrueWhenShapesAreMerged(t *testing.T) {
	f := proptest.NewFlat()
	for size := range model.Amount(50) {
		f.Instance(50+size, 1, f.Machine(100+2*size, 10)) // exactly at the CPU target
	}
	result := find(t.Context(), &f.Problem, model.Semifinal())
	assert.Less(t, len(result.Guide.Shapes), 50)
	assert.LessOrEqual(t, result.Value, 50.0)
	assert.Greater(t, result.Value, 45.0)
}

func TestStaysTightOnFiftyShapes(t *testing.T) {
	f := proptest.NewFlat()
	for size := range model.Amount(50) {
		for range 4 {
			f.Machine(20+4*size, 1000)
		}
		for k := model.Amount(0); size >= 40 && k < 4*(10+2*size)/2; k++ { // these fill the ten largest shapes to the CPU target
			f.Instance(2, 1, model.NoMachine)
		}
	}
	value := find(t.Context(), &f.Problem, model.Semifinal()).Value
	assert.LessOrEqual(t, value, 40.0)
	assert.Greater(t, value, 39.0)
}

func TestCountsTheMachinesThatAnAppsOwnRuleTakes(t *testing.T) {
	f := even(30, 1)
	f.Instances = slices.Repeat(f.Instances, 41)
	f.Rules = []model.Rule{{K: 1}}
	assertMeets(t, 21, find(t.Context(), &f.Problem, model.Semifinal()).Value)
}

func TestIsTrueWhenStoppedAtOnce(t *testing.T) {
	value := find(proptest.Ended(t.Context()), &even(30, 100).Problem, model.Semifinal()).Value
	assert.LessOrEqual(t, value, 20.0)
	assert.GreaterOrEqual(t, value, 10.0)
}

func TestUnitsDoNotMatter(t *testing.T) {
	p := generate.Fleet(30, 1)
	cores := find(t.Context(), p, model.Semifinal()).Value
	for m := range p.Machines {
		p.Machines[m].Capacity[model.CPU] *= 1000
	}
	for _, app := range p.Apps {
		for slot := range app.Demand[model.CPU] {
			app.Demand[model.CPU][slot] *= 1000
		}
	}
	for k := range p.Tasks {
		p.Tasks[k].CPU *= 1000
	}
	assert.InEpsilon(t, cores, find(t.Context(), p, model.Semifinal()).Value, 0.005)
}

func TestThreadsShareOutTheApps(t *testing.T) {
	f := even(500, 0)
	for k := range model.Amount(1100) {
		f.Instance(5+k%20, 20+k%7, model.NoMachine)
	}
	value := func(threads int) float64 {
		options := bound.Options{Params: &params.Default().Bound, Evaluations: params.Default().Bound.Rough(), Threads: threads, Kernel: kernel.Supported()[0]}
		return bound.Find(t.Context(), &f.Problem, objective.New(&f.Problem, model.Semifinal()), options).Value
	}
	assert.InEpsilon(t, value(1), value(2), 0.005)
}

func TestTheGuideOpensTheMachinesThatCarryMost(t *testing.T) {
	f := even(10, 100)
	for range 40 {
		f.Machine(40, 100)
	}
	guide, machines := find(t.Context(), &f.Problem, model.Preliminary()).Guide, map[model.Amount]float64{}
	for _, class := range guide.Classes {
		machines[guide.Shapes[class.Shape].Capacity[model.CPU]/model.One] += class.Machines
	}
	assert.InDelta(t, 10, machines[100], 0.5)
	assert.InDelta(t, 25, machines[40], 1)
}
