package solver_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"place/internal/proptest"
	"place/model"
	"place/solver"
)

func ends(p *model.Problem, plan *model.Plan) (machines []model.MachineID) {
	for _, inst := range p.After(plan, model.MaxRounds).Instances {
		machines = append(machines, inst.Home)
	}
	return machines
}

func TestMigrateReachesTheEndOfAValidPlan(t *testing.T) {
	reached, missed, ctx := 0, 0, t.Context()
	proptest.Check(t, func(t *rapid.T) {
		p, rules := proptest.Governed(t)
		p.Policy.MoveCost, p.Policy.MinGain = 0, 0
		known, err := solver.Solve(ctx, p, rules, solver.Options{Steps: 5000, Threads: 1})
		if err != nil {
			return
		}
		result, err := solver.Migrate(ctx, p, rules, ends(p, known.Plan), solver.Options{Threads: 1})
		if err != nil {
			require.ErrorContains(t, err, "no valid plan was found")
			missed++
			return
		}
		verify(t, p, rules, result)
		require.Equal(t, ends(p, known.Plan), ends(p, result.Plan))
		reached++
	})
	assert.Greater(t, reached, 20)
	assert.Less(t, missed, reached/10)
}

func TestMigrateNamesWhatItCannotBringThere(t *testing.T) {
	f := proptest.NewFlat()
	a, b := f.Machine(10, 10), f.Machine(10, 10)
	f.Instance(6, 1, a)
	f.Instance(6, 1, b)
	_, err := solver.Migrate(t.Context(), &f.Problem, model.Semifinal(), []model.MachineID{b, b}, quick)
	assert.ErrorContains(t, err, "exists:\n  instance i0 of a0 cannot end on m1: too little cpu left")
	_, err = solver.Migrate(t.Context(), &f.Problem, model.Semifinal(), []model.MachineID{b, a}, quick)
	assert.ErrorContains(t, err, "found:\n  instance i1 of a1 cannot end on m0: room, but no way there found in 3 rounds")
}

func TestMigrateFollowsALongChainInASequence(t *testing.T) {
	f := proptest.NewFlat()
	var targets []model.MachineID
	for range 30 {
		m := f.Machine(10, 10)
		f.Instance(6, 1, m)
		targets = append(targets, m+1)
	}
	f.Machine(10, 10)
	result, err := solver.Migrate(t.Context(), &f.Problem, model.Preliminary(), targets, quick)
	require.NoError(t, err)
	verify(t, &f.Problem, model.Preliminary(), result)
	assert.Equal(t, targets, ends(&f.Problem, result.Plan))
}
