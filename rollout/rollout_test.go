package rollout_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"place/internal/proptest"
	"place/model"
	"place/rollout"
)

// chain has i0 on m0, i1 on m1 and an empty m2. Each machine holds only one of them.
func chain() *model.Problem {
	f := proptest.NewFlat()
	f.Instance(1, 6, f.Machine(10, 10))
	f.Instance(1, 6, f.Machine(10, 10))
	f.Machine(10, 10)
	return &f.Problem
}

// exported has the instances on these machines.
func exported(p *model.Problem, homes ...model.MachineID) *model.Export {
	e := &model.Export{Instances: slices.Clone(p.Instances[:len(homes)])}
	for i, home := range homes {
		e.Instances[i].Home = home
	}
	return e
}

var (
	makeWay = rollout.Step{App: "a1", Instance: "i1", From: "m1", To: "m2"}
	follow  = rollout.Step{App: "a0", Instance: "i0", From: "m0", To: "m1"}
	rounds  = &model.Plan{Moves: []model.Move{{Round: 1, Instance: 1, To: 2}, {Round: 2, Instance: 0, To: 1}}}
)

func TestListsOneRound(t *testing.T) {
	for round, want := range [][]rollout.Step{{makeWay}, {follow}, {}} {
		assert.Equal(t, want, rollout.List(chain(), rounds, 1+round).Steps)
	}
}

func TestASequenceInMemoryKeepsItsOrder(t *testing.T) {
	p, plan := chain(), &model.Plan{Moves: []model.Move{{Instance: 1, To: 2}, {Instance: 0, To: 1}}}
	rest, err := rollout.Remaining(p, model.Preliminary(), plan, 0, exported(p, 0, 1))
	require.NoError(t, err)
	assert.Equal(t, []rollout.Step{makeWay, follow}, rest.Steps)
	assert.Zero(t, plan.Moves[0].Line, "the caller's plan is not changed")
}

func TestLeavesOutWhatIsDone(t *testing.T) {
	p := chain()
	rest, err := rollout.Remaining(p, model.Semifinal(), rounds, 1, exported(p, 0, 2))
	require.NoError(t, err)
	assert.Equal(t, &rollout.Round{Steps: []rollout.Step{}, Done: 1}, rest)
}

func TestAFaultOfTheEndStateIsOnlyANote(t *testing.T) {
	p := chain()
	now := exported(p, 0, 1)
	now.Instances = append(now.Instances, model.Instance{Name: "new", Home: model.NoMachine})
	rest, err := rollout.Remaining(p, model.Semifinal(), rounds, 1, now)
	require.NoError(t, err)
	assert.Equal(t, &rollout.Round{Steps: []rollout.Step{makeWay}, Notes: []string{"after the plan: new is on no machine at the end"}}, rest)
}

func TestRefusesWhatIsUnsafe(t *testing.T) {
	p := chain()
	taken := exported(p, 0, 2)
	taken.Instances = append(taken.Instances, model.Instance{Name: "new", Home: 1})
	for want, now := range map[string]*model.Export{
		"i1 has yet to move to m2 in round 1": exported(p, 0, 1), "the export lacks 2 of the 2": exported(p), "line 2: m1 is 2 over its memory": taken,
	} {
		_, err := rollout.Remaining(p, model.Semifinal(), rounds, 2, now)
		assert.ErrorAs(t, err, new(*rollout.UnsafeError))
		assert.ErrorContains(t, err, want)
	}
}

func TestApprovesNothingOnAProblemThatMakesNoSense(t *testing.T) {
	p := chain()
	p.Machines[0].Capacity[model.CPU] = 0
	_, err := rollout.Remaining(p, model.Semifinal(), rounds, 1, exported(p, 0, 1))
	assert.ErrorContains(t, err, `machine "m0" needs some CPU`)
}
