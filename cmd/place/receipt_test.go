package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"place/internal/generate"
	"place/model"
)

func FuzzSummary(f *testing.F) {
	f.Add(`{"format": 1, "status": "ok", "time": "2026-01-01T00:00:00Z", "inputs": {"apps": "0"}, "slot_minutes": 15, "rules": "semifinal",
		"policy": {"settings": {"max-moves": "5%", "rounds": "2", "drain": ["machine_1"], "apps": {"*": {"spread": {"rack": "1"}}}}}}`)
	f.Add(`{"format": 1, "status": "no_plan", "sets": [{}]}`)
	plan, p := filepath.Join(f.TempDir(), "plan.csv"), generate.Fleet(3, 1)
	f.Fuzz(func(t *testing.T, text string) {
		require.NoError(t, os.WriteFile(summaryPath(plan), []byte(text), 0o600))
		r, err := readReceipt(plan)
		if err != nil {
			require.ErrorContains(t, err, summaryPath(plan))
			return
		}
		require.Equal(t, summaryFormat, r.Format)
		require.Equal(t, r.Status == statusOK && len(r.Sets) == 0, r.vouches() == nil)
		require.NoError(t, r.describes(r.PlanDigest, r.Inputs))
		require.NotEmpty(t, r.Policy.String())
		rules, _ := r.Policy.Settings.Rules(model.Semifinal())
		require.Positive(t, rules.Rounds)
		if fleet, err := r.Policy.Settings.Apply(p); err == nil {
			require.Len(t, fleet.Machines, len(p.Machines))
		}
	})
}
