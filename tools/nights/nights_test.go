package nights_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"place/internal/generate"
	"place/model"
	"place/solver"
	"place/tools/nights"
)

func TestThirtyNightsStayValidAndNearAFreshSolve(t *testing.T) {
	p := generate.Fleet(300, 1)
	p.Tasks = nil
	s, err := nights.New(p, model.Semifinal(), 1)
	require.NoError(t, err)
	thorough, nightly := solver.Options{Steps: 10_000_000, Threads: 2}, solver.Options{Steps: 3_000_000, Threads: 2}

	night, err := s.Plan(t.Context(), s.Unbudgeted(), thorough)
	require.NoError(t, err)
	for range 30 {
		s.CarryOut(night)
		s.PassDay()
		night, err = s.Plan(t.Context(), s.Settings(), nightly)
		require.NoError(t, err)
		assert.Positive(t, night.Moves)
	}
	fresh, err := s.Plan(t.Context(), s.Unbudgeted(), thorough)
	require.NoError(t, err)
	t.Log(night.Cost, fresh.Cost)
	assert.Less(t, night.Cost.Total(), 1.03*fresh.Cost.Total())
}
