package planstore

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"place/internal/generate"
	"place/internal/input"
	"place/model"
	"place/policy"
	"place/solver"
)

func TestOperatorsRepeatAtFixedSteps(t *testing.T) {
	fleet := input.Fleet{Fleet: &policy.Fleet{Problem: generate.Fleet(300, 1)}}
	run := func() string {
		solved, err := solver.Solve(t.Context(), fleet.Problem, model.Preliminary(), solver.Options{Seed: 1, Steps: 300_000, Threads: 3})
		require.NoError(t, err)
		result := SolvedResult(fleet, solved)
		result.PhaseSeconds = nil
		text, err := json.Marshal(result)
		require.NoError(t, err)
		return string(text)
	}
	first := run()
	assert.Regexp(t, `"operators":\[.*{"name":"[^"]+","trials":[1-9]\d*,"accepted":[1-9]\d*,"gain":-?\d`, first)
	assert.Equal(t, first, run())
}
