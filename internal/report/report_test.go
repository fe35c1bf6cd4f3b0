package report

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"place/internal/proptest"
	"place/model"
	"place/score"
)

func TestCountsWhatThePlanChanges(t *testing.T) {
	f, rules := proptest.NewFlat(), model.Semifinal()
	early, late, opened, parking, idle, lost := f.Machine(10, 10), f.Machine(10, 10), f.Machine(10, 10), f.Machine(10, 10), f.Machine(10, 10), f.Machine(10, 10)
	gone := model.Eligibility{Everything: true, Lost: true, Machines: make([]bool, len(f.Machines))}
	gone.Machines[lost], f.Policy.Eligibility = true, append(f.Policy.Eligibility, gone)
	first, second, fresh := f.Instance(1, 1, early), f.Instance(1, 1, late), f.Instance(1, 2, model.NoMachine)
	f.Instances[second].App = f.Instances[first].App
	plan := &model.Plan{Moves: []model.Move{
		{Round: 1, Instance: first, To: parking}, {Round: 2, Instance: first, To: opened},
		{Round: 2, Instance: second, To: opened}, {Round: 3, Instance: fresh, To: opened},
	}, Batches: []model.Batch{{Task: f.Task(2, 1, 15), Machine: opened, Start: 15, Count: 1}}}
	p := &f.Problem
	before, after := newState(p, rules, &model.Plan{}, newColumns(p)), newState(p, rules, plan, newColumns(p))

	assert.Equal(t, machineChanges{Freed: 2, Opened: 1, ParkingOnly: 1, On: []link{{int(opened), "m2"}, {int(parking), "m3"}}, Off: []offGroup{
		{1, []link{{int(early), "m0"}}}, {2, []link{{int(late), "m1"}, {int(parking), "m3"}}}, {0, []link{{int(idle), "m4"}}},
	}}, compareMachines(p, plan, before, after))
	assert.Equal(t, disturbance{Moved: 2, Parked: 1, Apps: 1, AllAtOnce: 1, Most: []appDisturbance{
		{link: link{0, "a0"}, Running: 2, Moved: 2, Restarts: 3, AtOnce: 2},
	}}, measureDisturbance(p, rules, after.Trace))
	assert.InDelta(t, 0.1, before.MeanUse(), 1e-9)
	assert.InDelta(t, 0.35, after.MeanUse(), 1e-9)
	panel := shapePanels(&page{Input: Input{Problem: p}, Before: before, After: after, resources: p.UsedResources()})[0]
	assert.Equal(t, []resourceFill{{"cpu", "10", 10, 50}, {"memory", "10", 10, 40}}, panel.Fills)
}

func TestColumnsKeepTheMeanOfACurve(t *testing.T) {
	assert.Equal(t, []float32{0.25, 0.5, 0.75}, columns{3, 6}.shares([]model.Amount{1, 3}, 4))
	assert.Equal(t, []float32{0.5, 1}, columns{2, 4}.shares([]model.Amount{1, 3, 4, 4}, 4))
}

func TestAnyPlanGetsAPage(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		p, rules := proptest.Governed(t)
		plan, machine := &model.Plan{}, rapid.SampledFrom(p.MachineIDs())
		for i := range p.Instances {
			for _, round := range rapid.SliceOfN(rapid.IntRange(0, 4), 0, 2).Draw(t, "rounds") {
				plan.Moves = append(plan.Moves, model.Move{Round: round * min(rules.Rounds, 1), Instance: model.InstanceID(i), To: machine.Draw(t, "to")})
			}
		}
		for id := range p.Tasks {
			start, count := rapid.IntRange(-1, p.Minutes()).Draw(t, "start"), rapid.IntRange(0, 3).Draw(t, "count")
			plan.Batches = append(plan.Batches, model.Batch{Task: model.TaskID(id), Machine: machine.Draw(t, "on"), Start: start, Count: count})
		}
		result := score.Check(p, rules, plan)
		page, err := Page(Input{Problem: p, Rules: rules, Plan: plan, Result: result})
		require.NoError(t, err)
		assert.NotRegexp(t, `\b(NaN|Inf|ZgotmplZ)\b[^+/]`, string(page))
		assert.Contains(t, string(page), map[bool]string{true: `id="off"`, false: `id="violations"`}[result.Valid()])
	})
}
