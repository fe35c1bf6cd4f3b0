package solver_test

import (
	"context"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"place/explain"
	"place/internal/generate"
	"place/internal/proptest"
	"place/model"
	"place/score"
	"place/solver"
)

// byHand leaves out all that it can.
func byHand() *model.Problem {
	size := []model.Amount{10 * model.One, 10 * model.One}
	return &model.Problem{
		Apps:      []model.App{{Name: "web", Demand: [][]model.Amount{model.CPU: {model.One, 2 * model.One}, model.Memory: {model.One}}}},
		Machines:  []model.Machine{{Name: "m0", Capacity: size}, {Name: "m1", Capacity: slices.Clone(size)}},
		Instances: []model.Instance{{Name: "i0"}, {Name: "i1", Home: 1}},
		Tasks:     []model.Task{{Name: "t", CPU: model.One, Count: 1, Minutes: 1440}},
	}
}

func TestWhatAProblemLeavesOutIsFilledIn(t *testing.T) {
	p, rules := byHand(), model.Semifinal()
	found, err := solver.Solve(t.Context(), p, rules, quick)
	require.NoError(t, err)
	assert.InDelta(t, 1, score.Check(p, rules, found.Plan).Cost.Total(), 1e-9)
	bound, err := solver.Bound(t.Context(), p, rules, solver.Options{})
	require.NoError(t, err)
	assert.InDelta(t, 1, bound, 0.01)
	_, err = solver.Migrate(t.Context(), p, rules, []model.MachineID{1, 1}, solver.Options{})
	require.NoError(t, err)
	for _, id := range []string{"i0", "m0", "t", "web"} {
		_, err = explain.New(p, rules, found.Plan).About(id)
		require.NoError(t, err)
	}
	assert.Len(t, p.Uses(rules), 2)
	assert.Equal(t, byHand(), p)
}

func TestAProblemThatMakesNoSenseIsAnError(t *testing.T) {
	for want, spoil := range map[string]func(*model.Problem){
		"use adds up to more than": func(p *model.Problem) { p.Tasks[0].Count, p.Tasks[0].CPU = 1e6, model.MaxAmount },
		"has no machines":          func(p *model.Problem) { p.Machines = nil },
		`machine "m1" needs some`:  func(p *model.Problem) { p.Machines[1].Capacity[model.CPU] = 0 },
		"has 2 points of cpu":      func(p *model.Problem) { p.Slots = 3 },
		"has 3 points of disk": func(p *model.Problem) {
			p.Slots, p.Apps[0].Demand = 2, [][]model.Amount{{1}, {1}, {1, 1, 1}}
		},
		"each from 0":                func(p *model.Problem) { p.Apps[0].Demand[model.CPU][1] = -1 },
		"1 entries in Machines":      func(p *model.Problem) { p.Policy.Eligibility = []model.Eligibility{{Machines: []bool{true}}} },
		"rule 0 names an app":        func(p *model.Problem) { p.Policy.Eligibility = []model.Eligibility{{Apps: []model.AppID{1}}} },
		"limit 0 needs some":         func(p *model.Problem) { p.Policy.Limits = []model.CountLimit{{}} },
		"MinGain must be 0 or more":  func(p *model.Problem) { p.Policy.MinGain = math.NaN() },
		"limit 0 needs a label":      func(p *model.Problem) { p.Policy.Limits = []model.CountLimit{{Apps: []model.AppID{0}}} },
		`instance "i1" names app 1`:  func(p *model.Problem) { p.Instances[1].App = 1 },
		"rule 0 is 0,7,0":            func(p *model.Problem) { p.Rules = []model.Rule{{B: 7}} },
		"a cycle (t waits for t)":    func(p *model.Problem) { p.Tasks[0].After = []model.TaskID{0} },
		"waits for one that":         func(p *model.Problem) { p.Tasks[0].After = []model.TaskID{1} },
		"needs a count":              func(p *model.Problem) { p.Tasks[0].Count = 0 },
		"curves of 7 points do not":  func(p *model.Problem) { p.Apps[0].Demand[model.CPU] = make([]model.Amount, 7) },
		"the day must last from 1 t": func(p *model.Problem) { p.SlotMinutes = -1 },
	} {
		p := byHand()
		spoil(p)
		_, err := solver.Solve(t.Context(), p, model.Semifinal(), quick)
		assert.ErrorContains(t, err, want)
		assert.EqualExportedValues(t, []score.Violation{{Kind: score.Malformed, Message: err.Error()}}, score.Check(p, model.Semifinal(), &model.Plan{}).Violations)
	}
	assert.Equal(t, score.Malformed, score.Check(byHand(), model.Semifinal(), &model.Plan{Moves: []model.Move{{Round: 1, To: 2}}}).Violations[0].Kind)
}

func TestAContextsDeadlineIsABudget(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Hour) // a small fleet ends early
	defer cancel()
	found, err := solver.Solve(ctx, &lonely(4).Problem, model.Semifinal(), solver.Options{})
	require.NoError(t, err)
	assert.InDelta(t, 1, found.Cost, 1e-6)
}

func TestPastTheDeadlineOnlyWhatIsRequiredIsDone(t *testing.T) {
	p := generate.Fleet(40, 1)
	p.Tasks = nil
	p, rules := proptest.Under(t, p, model.Semifinal(), "cpu-ceiling = 0.25")
	late, err := solver.Solve(t.Context(), p, rules, solver.Options{Deadline: time.Now()})
	require.NoError(t, err)
	assert.Empty(t, late.Plan.Moves)

	timely, err := solver.Solve(t.Context(), p, rules, solver.Options{})
	require.NoError(t, err)
	assert.Less(t, score.Check(p, rules, timely.Plan).BreachSize, score.Check(p, rules, late.Plan).BreachSize)
}
