package generate_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"place/internal/generate"
	"place/model"
	"place/score"
	"place/solver"
)

func TestTheStartIsValidAndTheJobsFit(t *testing.T) {
	for _, size := range []int{1, 2, 3, 7, 30, 200} {
		for seed := range uint64(4) {
			p := generate.Fleet(size, seed)
			require.Len(t, p.Machines, size)
			require.NotEmpty(t, p.Instances)
			require.NotEmpty(t, p.Tasks)
			require.Empty(t, score.Check(p, model.Preliminary(), &model.Plan{}).Violations)
			_, err := solver.Solve(t.Context(), p, model.Semifinal(), solver.Options{})
			require.NoError(t, err, "size %d, seed %d", size, seed)
		}
	}
}

func TestTheSeedDecidesTheFleet(t *testing.T) {
	first := generate.Fleet(20, 1)
	assert.Equal(t, first, generate.Fleet(20, 1))
	assert.NotEqual(t, first, generate.Fleet(20, 2))
}
