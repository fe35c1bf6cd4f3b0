package solver

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"place/internal/proptest"
	"place/model"
	"place/score"
)

// ending is a search whose best plan is this one.
func ending(t *testing.T, p *model.Problem, plan *model.Plan, options Options) *search {
	s, err := newSearch(t.Context(), p, model.Semifinal(), options)
	require.NoError(t, err)
	require.NoError(t, s.seed(t.Context(), t.Context()))
	s.best = &candidate{ledger: s.seeded, plan: plan}
	return s
}

func TestUnpaidMovesThatMadeRoomForBatchesGoWithoutBreakingThePlan(t *testing.T) {
	f := proptest.NewFlat()
	f.Instance(8, 1, f.Machine(10, 10))
	f.Machine(10, 10)
	f.Task(8, 1, 10)
	f.Policy.MoveCost = 1
	s := ending(t, &f.Problem, &model.Plan{Moves: []model.Move{{Round: 1, To: 1}}, Batches: []model.Batch{{Machine: 0, Count: 1}}}, Options{})
	result, err := s.result(s.verify(), 0)
	require.NoError(t, err)
	assert.Equal(t, &model.Plan{Batches: []model.Batch{{Machine: 1, Count: 1}}}, result.Plan)
	assert.True(t, score.Check(s.p, s.objective.RuleSet, result.Plan).Valid())
}

func TestAnInvalidPlanIsNeverReturned(t *testing.T) {
	f := proptest.NewFlat()
	f.Instance(8, 1, f.Machine(10, 10))
	f.Instance(8, 1, f.Machine(10, 10))
	s := ending(t, &f.Problem, &model.Plan{Moves: []model.Move{{Round: 1, To: 1}}}, Options{})
	_, err := s.result(s.verify(), 0)
	assert.ErrorIs(t, err, ErrOwnPlan)
}

func TestTrimStopsAtTheDeadline(t *testing.T) {
	f := proptest.NewFlat()
	f.Instance(1, 1, f.Machine(10, 10))
	f.Machine(10, 10)
	for left, deadline := range []time.Time{time.Now().Add(time.Hour), time.Now()} {
		s := ending(t, &f.Problem, &model.Plan{Moves: []model.Move{{Round: 1, To: 1}}}, Options{Deadline: deadline})
		s.trim()
		assert.Len(t, s.best.plan.Moves, left)
	}
}

func TestAQuickJobPassLeavesTheTimeKeptForASlowOne(t *testing.T) {
	f := proptest.NewFlat()
	f.Instance(1, 1, f.Machine(10, 10))
	f.Task(1, 1, 10)
	s := ending(t, &f.Problem, &model.Plan{}, Options{Deadline: time.Now().Add(time.Hour)})
	require.True(t, s.clock.hasBudget(t.Context()))
	s.clock.passTime = time.Hour
	s.planSeed(t.Context(), t.Context())
	assert.False(t, s.clock.hasBudget(t.Context()))
}
