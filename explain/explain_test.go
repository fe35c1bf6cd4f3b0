package explain_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"place/explain"
	"place/internal/proptest"
	"place/model"
	"place/score"
	"place/solver"
)

func newExplainer(t *testing.T, f *proptest.Flat, rules model.RuleSet, plan *model.Plan) *explain.Explainer {
	require.Empty(t, score.Check(&f.Problem, rules, plan).Violations)
	return explain.New(&f.Problem, rules, plan)
}

func TestAMoveSavesWhatStayingWouldCost(t *testing.T) {
	f := proptest.NewFlat()
	left, kept, small := f.Machine(10, 10), f.Machine(10, 10), f.Machine(10, 1)
	moved := f.Instance(3, 3, left)
	f.Instance(3, 3, kept)
	e := newExplainer(t, f, model.Semifinal(), &model.Plan{Moves: []model.Move{{Round: 1, Instance: moved, To: kept}}})

	staying := e.Instance(moved).Staying
	assert.InDelta(t, 1-3*math.Expm1(0.1), staying.CostChange, 1e-9)
	assert.True(t, staying.Valid)
	assert.True(t, staying.Opens)

	there := e.Elsewhere(moved, small)
	require.Len(t, there.Obstacles, 1)
	assert.False(t, there.Valid)
	assert.Equal(t, "memory", there.Obstacles[0].Resource)
	assert.Equal(t, 2*model.One, there.Obstacles[0].By)
}

func TestParkingIsNeededOnlyIfNoDirectMoveIsValid(t *testing.T) {
	for _, rules := range []model.RuleSet{model.Semifinal(), model.Preliminary()} {
		for memory, needed := range map[model.Amount]bool{6: true, 5: false} {
			f := proptest.NewFlat()
			a, b, park := f.Machine(10, 10), f.Machine(10, 10), f.Machine(10, 10)
			first, second := f.Instance(1, memory, a), f.Instance(1, memory, b)
			moves := []model.Move{{Instance: first, To: park}, {Instance: second, To: a}, {Instance: first, To: b}}
			for k := range moves {
				moves[k].Round, moves[k].Line = min(k+1, rules.Rounds), k+1
			}
			direct := newExplainer(t, f, rules, &model.Plan{Moves: moves}).Instance(first).Direct
			require.Equal(t, needed, !direct.Valid)
			if needed {
				assert.Equal(t, "m1", direct.Ways[0].Obstacles[0].Machine, "too soon, its end is full")
				assert.Equal(t, "m0", direct.Ways[len(direct.Ways)-1].Obstacles[0].Machine, "too late, it blocks its home")
			}
		}
	}
}

func TestWhyAMachineIsNotEmptied(t *testing.T) {
	emptying := func(cpu, memory model.Amount, change func(*proptest.Flat)) *explain.Emptying {
		f := proptest.NewFlat()
		f.Instance(cpu, memory, f.Machine(10, 10))
		f.Instance(cpu, memory, f.Machine(10, 10))
		f.Machine(100, 100) // unused, so it does not count
		change(f)
		return newExplainer(t, f, model.Semifinal(), &model.Plan{}).Machine(0).Emptying
	}
	same := func(*proptest.Flat) {}
	assert.Equal(t, map[string]int{"memory": 1}, emptying(1, 6, same).Stuck[0].Refusals)
	assert.Equal(t, map[string]int{"interference": 1}, emptying(1, 1, func(f *proptest.Flat) { f.Rules = []model.Rule{{A: 1, B: 0}} }).Stuck[0].Refusals)
	assert.True(t, emptying(1, 1, func(f *proptest.Flat) {
		f.Policy.Eligibility = []model.Eligibility{{Instances: []model.InstanceID{0}, MayStay: true}}
	}).Stuck[0].Pinned)
	assert.InDelta(t, 3*math.Expm1(0.5)-1, emptying(5, 1, same).Trial.CostChange, 1e-9)
	assert.True(t, emptying(1, 1, same).Trial.Valid)

	overBudget := emptying(1, 1, func(f *proptest.Flat) { f.Policy.MaxMoves = model.AtMost(0) }).Trial
	assert.InDelta(t, -1, overBudget.CostChange, 1e-9)
	assert.Equal(t, score.MaxMoves, overBudget.Ways[0].Obstacles[0].Kind)
}

func TestATasksWindowIsSetByItsNeighbours(t *testing.T) {
	f := proptest.NewFlat()
	m := f.Machine(10, 10)
	long, short := f.Task(4, 1, 20), f.Task(4, 1, 5)
	last := f.Task(1, 1, 10, long, short)
	e := newExplainer(t, f, model.Semifinal(), &model.Plan{Batches: []model.Batch{
		{Task: long, Machine: m, Start: 0, Count: 1}, {Task: short, Machine: m, Start: 22, Count: 1}, {Task: last, Machine: m, Start: 30, Count: 1},
	}})

	task := e.Task(short)
	assert.Equal(t, explain.Window{Earliest: 0, Latest: 50, Ready: 0, Due: 30, HoldsUp: "t2"}, task.Window)
	assert.Equal(t, 3, task.Slack)
	assert.InDelta(t, math.Expm1(0.3)*5/60, task.Sooner.CostChange, 1e-9)
	assert.Equal(t, explain.Window{Earliest: 20, Latest: 60, Ready: 27, Due: 60, WaitsFor: "t1", Critical: true}, e.Task(last).Window)
	assert.Nil(t, e.Task(long).Sooner)
}

func TestTrialsAgreeWithTheChangedPlans(t *testing.T) {
	ctx, trials, emptied := t.Context(), 0, 0
	proptest.Check(t, func(t *rapid.T) {
		p, rules := proptest.Governed(t)
		found, err := solver.Solve(ctx, p, rules, solver.Options{Steps: 2000, Threads: 1})
		if err != nil {
			return
		}
		e, cost := explain.New(p, rules, found.Plan), score.Check(p, rules, found.Plan).Cost.Total()
		for _, m := range p.MachineIDs() {
			if emptying := e.Machine(m).Emptying; emptying != nil && emptying.Trial != nil {
				require.Empty(t, emptying.Trial.Obstacles)
				emptied++
			}
			for k := range min(len(p.Instances), 3) {
				i := model.InstanceID(k)
				trial := e.Elsewhere(i, m)
				for round := min(1, rules.Rounds); round <= rules.Rounds; round++ {
					moves := slices.DeleteFunc(slices.Clone(found.Plan.Moves), func(move model.Move) bool { return move.Instance == i })
					if m != p.Instances[i].Home {
						moves = append(moves, model.Move{Round: round, Instance: i, To: m})
					}
					if changed := score.Check(p, rules, &model.Plan{Moves: moves, Batches: found.Plan.Batches}); changed.Valid() {
						require.True(t, trial.Valid, "%+v", trial.Trial)
						require.InDelta(t, changed.Cost.Total()-cost, trial.CostChange, 1e-9)
						trials++
					}
				}
			}
		}
	})
	assert.Greater(t, trials, 100)
	assert.Greater(t, emptied, 10)
}

func TestATrialListsEachSpreadThatItBreaks(t *testing.T) {
	f := proptest.NewFlat()
	first, second := f.Machine(10, 10), f.Machine(10, 10)
	f.Instance(1, 1, first)
	f.Instances = append(f.Instances, model.Instance{Name: "i1", Home: second})
	for _, name := range []string{"rack", "zone"} {
		f.Labels = append(f.Labels, &model.Label{Name: name, Values: []string{"", "x", "y"}, Of: []int32{1, 2}})
	}
	p, rules := proptest.Under(t, &f.Problem, model.Semifinal(), "[apps.a0]\nspread = { rack = 1, zone = 1 }")
	assert.Len(t, explain.New(p, rules, &model.Plan{}).Elsewhere(0, second).Obstacles, 2)
}
