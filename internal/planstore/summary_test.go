package planstore

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"place/internal/generate"
	"place/internal/output"
	"place/model"
)

func FuzzSummary(f *testing.F) {
	f.Add(`{"format": 1, "status": "ok", "time": "2026-01-01T00:00:00Z", "inputs": {"apps": "0"}, "slot_minutes": 15, "rules": "semifinal",
		"policy": {"settings": {"max-moves": "5%", "rounds": "2", "drain": ["machine_1"], "apps": {"*": {"spread": {"rack": "1"}}}}}}`)
	f.Add(`{"format": 1, "status": "no_plan", "sets": [{}]}`)
	plan, p := filepath.Join(f.TempDir(), "plan.csv"), generate.Fleet(3, 1)
	f.Fuzz(func(t *testing.T, text string) {
		require.NoError(t, os.WriteFile(SummaryPath(plan), []byte(text), 0o600))
		r, err := readSummary(plan)
		if err != nil {
			require.ErrorContains(t, err, SummaryPath(plan))
			return
		}
		require.Equal(t, format, r.Format)
		require.Equal(t, r.Status == StatusOK && len(r.Sets) == 0, r.checkUsable() == nil)
		require.NoError(t, r.checkDigests(r.PlanDigest, r.Inputs))
		require.NotEmpty(t, r.Policy.String())
		rules, _ := r.Policy.Settings.Rules(model.Semifinal())
		require.Positive(t, rules.Rounds)
		if fleet, err := r.Policy.Settings.Apply(p); err == nil {
			require.Len(t, fleet.Machines, len(p.Machines))
		}
	})
}

func TestAWrittenSummaryReadsBack(t *testing.T) {
	plan := filepath.Join(t.TempDir(), "plan.csv")
	written := &Summary{
		Result: Result{Moves: 3, BreachCount: 1, Breaches: Violations{{By: model.One / 2, Message: "above the ceiling"}}},
		Rules:  "semifinal", Run: &Run{Header: newHeader(), PlanDigest: "0a", Search: Search{Seed: 7}},
	}
	require.NoError(t, output.Write(output.Access{}, summaryFile(plan, written)))
	read, err := readSummary(plan)
	require.NoError(t, err)
	require.Equal(t, []any{3, 1, "semifinal", "0a", written.Search}, []any{read.Moves, read.BreachCount, read.Rules, read.PlanDigest, read.Search})
}
