package policy_test

import (
	"encoding/json"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"place/internal/generate"
	"place/policy"
)

func FuzzPolicy(f *testing.F) {
	f.Add(regexp.MustCompile(`(?m)^# (([a-z-]+ = |\[).*\n)|^#.*\n`).ReplaceAllString(string(policy.Cautious), "$1"))
	f.Add("max-moves = 1_000\nlost = \"machine_?\"\n[apps.\"app_*\"]\nspread.rack = \"50%\"\nrequire = {rack = [\"rack_1\"]}\n")
	p := generate.Fleet(3, 1)
	f.Fuzz(func(t *testing.T, text string) {
		settings, err := policy.Parse("p", []byte(text))
		if err != nil {
			return
		}
		if fleet, err := settings.Apply(p); err == nil {
			require.Len(t, fleet.Instances, len(p.Instances))
		}
		// A summary must give back the policy that it was made under.
		saved, err := json.Marshal(settings)
		require.NoError(t, err)
		var back policy.Settings
		require.NoError(t, json.Unmarshal(saved, &back))
		require.Equal(t, settings.Describe(), back.Describe())
	})
}
