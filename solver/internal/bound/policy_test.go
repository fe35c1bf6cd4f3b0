package bound_test

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"place/internal/objective"
	"place/internal/params"
	"place/internal/proptest"
	"place/model"
	"place/solver/internal/bound"
)

func wholeMachines(t *testing.T, f *proptest.Flat) float64 {
	t.Helper()
	return bound.WholeMachines(t.Context(), &f.Problem, objective.New(&f.Problem, model.Semifinal()), &params.Default().Bound)
}

func fromStart(ctx context.Context, f *proptest.Flat) float64 {
	return bound.FromStart(ctx, &f.Problem, objective.New(&f.Problem, model.Semifinal()), bound.Options{Params: &params.Default().Bound, Evaluations: 3000, Threads: 2})
}

// holding has a machine of 100 cores for each count, with that many instances of 10.
func holding(counts ...int) *proptest.Flat {
	f := proptest.NewFlat()
	for _, count := range counts {
		m := f.Machine(100, 100)
		for range count {
			f.Instance(10, 1, m)
		}
	}
	return f
}

func only(f *proptest.Flat, machines ...model.MachineID) []bool {
	marked := make([]bool, len(f.Machines))
	for _, m := range machines {
		marked[m] = true
	}
	return marked
}

func TestEmptyingAMachineTakesItsMoves(t *testing.T) {
	f := holding(1, 2, 3, 4, 5)
	for moves, machines := range map[int]float64{0: 5, 1: 4, 2: 4, 3: 3, 5: 3, 6: 2, 15: 2} {
		f.Policy.MaxMoves = model.AtMost(moves)
		assert.InDelta(t, machines, wholeMachines(t, f), 0, "%d moves", moves)
	}
}

func TestRequiredMovesUseUpTheBudget(t *testing.T) {
	for name, change := range map[string]func(*proptest.Flat){
		"an unplaced instance": func(f *proptest.Flat) { f.Instance(1, 1, model.NoMachine) },
		"an overload":          func(f *proptest.Flat) { f.Instance(60, 1, 3) },
		"a drain": func(f *proptest.Flat) {
			f.Instance(1, 1, f.Machine(100, 100))
			f.Policy.Eligibility = []model.Eligibility{{Everything: true, Machines: only(f, 4)}}
		},
	} {
		f := holding(1, 2, 3, 5)
		change(f)
		f.Policy.MaxMoves = model.AtMost(3)
		assert.InDelta(t, 3, wholeMachines(t, f), 0, name)
	}
}

func TestWholeMachinesUnderEachRule(t *testing.T) {
	for name, c := range map[string]struct {
		machines float64
		change   func(*proptest.Flat)
	}{
		"none": {2, func(*proptest.Flat) {}},
		"pins": {3, func(f *proptest.Flat) {
			f.Policy.Eligibility = []model.Eligibility{{Instances: []model.InstanceID{0, 2, 4}, MayStay: true, MayStart: true}}
		}},
		"cordons": {4, func(f *proptest.Flat) {
			f.Policy.Eligibility = []model.Eligibility{{Everything: true, Machines: only(f, 1, 2, 3, 4, 5, 6, 7), MayStay: true}}
		}},
		"labels": {3, func(f *proptest.Flat) {
			f.Policy.Eligibility = []model.Eligibility{
				{Apps: []model.AppID{0}, Machines: only(f, 2, 3, 4, 5, 6, 7)},
				{Apps: []model.AppID{4}, Machines: only(f, 0, 1, 4, 5, 6, 7)},
				{Apps: []model.AppID{8}, Machines: only(f, 0, 1, 2, 3)},
			}
		}},
		"a ceiling": {4, func(f *proptest.Flat) { f.Dimensions[model.CPU].Ceiling = model.One * 4 / 10 }},
		"a breach that may stay": {8, func(f *proptest.Flat) {
			f.Dimensions[model.CPU].Ceiling = model.One / 10
			f.Machine(100, 100)
		}},
		"a spread": {5, func(f *proptest.Flat) {
			host := &model.Label{Name: "host", Values: make([]string, 8), Of: []int32{0, 1, 2, 3, 4, 5, 6, 7}}
			f.Policy.Limits = []model.CountLimit{{Apps: []model.AppID{0, 2, 4, 6, 8}, Label: host, Most: 1}}
		}},
	} {
		f := holding(slices.Repeat([]int{2}, 8)...)
		c.change(f)
		assert.InDelta(t, c.machines, wholeMachines(t, f), 0, name)
	}
}

func TestWholeMachinesAreChosenForAllResourcesAtOnce(t *testing.T) {
	f := proptest.NewFlat()
	for _, m := range []struct{ cpu, memory, cents model.Amount }{{100, 10, 110}, {10, 100, 110}, {60, 60, 170}, {60, 60, 170}, {200, 200, 501}} {
		f.Machines[f.Machine(m.cpu, m.memory)].Price = m.cents * model.One / 100
	}
	for range 23 {
		f.Instance(5, 5, model.NoMachine)
	}
	assert.InDelta(t, 3.4, wholeMachines(t, f), 0)
	f.Policy.MaxMachines = model.AtMost(1)
	assert.InDelta(t, 5.01, wholeMachines(t, f), 0)
}

func TestRoundsUpToWhatWholeMachinesCanCost(t *testing.T) {
	f := holding(0, 0, 0)
	f.Machines[0].Price, f.Machines[1].Price, f.Machines[2].Price = 0, model.One*6/10, model.One*15/10
	for sum, rounded := range map[float64]float64{-1: 0, 0: 0, 0.01: 0.3, 3.01: 3.3, 3.3: 3.3, 3.3 + 1e-12: 3.3, 3.3001: 3.6} {
		assert.InDelta(t, rounded, bound.RoundUp(&f.Problem, sum), 0, sum)
	}
}

func TestMeetsAnOptimumAtTheCPUTargetExactly(t *testing.T) {
	assert.InDelta(t, 20.0, find(t.Context(), &even(30, 100).Problem, model.Semifinal()).Value, 0)
}

// hotAndCool has enough machines for two threads. Half of them are at 80% CPU, and the others have room under the target for all of that excess.
func hotAndCool() (f *proptest.Flat, cost func(instances float64) float64) {
	return holding(slices.Repeat([]int{8, 2}, 300)...), func(n float64) float64 { return 1 + (1+n)*math.Expm1(n/10-0.5) }
}

func TestMovesGoWhereTheySaveMost(t *testing.T) {
	f, cost := hotAndCool()
	for moves, optimum := range map[int]float64{0: 300*cost(8) + 300, 100: 200*cost(8) + 100*cost(7) + 300, 450: 150*cost(7) + 150*cost(6) + 300} {
		f.Policy.MaxMoves = model.AtMost(moves)
		assertMeets(t, optimum, fromStart(t.Context(), f))
	}
	assert.Zero(t, fromStart(proptest.Ended(t.Context()), f))
}

func TestPinnedInstancesKeepTheirExcess(t *testing.T) {
	f, cost := hotAndCool()
	pin := model.Eligibility{MayStay: true, MayStart: true}
	for app := range f.Apps {
		pin.Apps = append(pin.Apps, model.AppID(app))
	}
	f.Policy.Eligibility = []model.Eligibility{pin}
	assertMeets(t, 300*cost(8)+300, fromStart(t.Context(), f))
}

func TestJobsCountUnderABudget(t *testing.T) {
	f := holding(slices.Repeat([]int{5}, 10)...)
	f.Task(10, 10, 60)
	f.Policy.MaxMoves = model.AtMost(0)
	assertMeets(t, 10*(1+6*math.Expm1(0.1)), fromStart(t.Context(), f))
}
