package policy_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"place/internal/proptest"
	"place/model"
	"place/policy"
)

func TestEveryExampleInTheCautiousPolicyReadsAndSurvivesJSON(t *testing.T) {
	text := regexp.MustCompile(`(?m)^# ([a-z-]+ = |\[)`).ReplaceAll(policy.Cautious, []byte("$1"))
	settings, err := policy.Parse("p", text)
	require.NoError(t, err)
	assert.Len(t, settings.Describe(), 15)

	saved, err := json.Marshal(settings)
	require.NoError(t, err)
	var back policy.Settings
	require.NoError(t, json.Unmarshal(saved, &back))
	assert.Equal(t, settings, back)
}

func TestSaysWhereAPolicyIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		"\nmax-move = 1":                   "p:2: field max-move: unknown key: the nearest is max-moves",
		"[apps.a]\nrounds = 1":             "p:2: field apps.a.rounds: unknown key for an app: move it above",
		"[apps.web.eu]\nmax-per-round = 1": "quote an id that has a dot",
		"\nmax-moves = 0.05":               `p:2: field max-moves: "0.05" is neither a whole number nor a percentage`,
		"\nmax-moves = '-3'":               `p:2: field max-moves: "-3" is neither`,
		"max-moves = 5%":                   `in "max-moves = 5%": write TOML`,
		"memory-ceiling = 90":              `"90" is no share`,
		"move-cost = nan":                  "is no cost",
		"rounds = 4":                       "write 1 to 3",
		"max-per-round = 0":                "allows none",
		"[apps.a]\nspread = { rack = 0 }":  "p:2: ",
		"[apps.a]\nspread = 2":             "p:2: ",
		"max-moves = 1\nmax-moves = 2":     "p:2: ",
		"drain = [['m1']]":                 "p:1: ",
		"[max-moves]":                      "max-moves",
		"rounds = {}":                      "rounds",
		"[apps.a]\nspread = { rack = {} }": "spread",
		"drain = ['m1']\nDrain = ['m2']":   "Drain",
	} {
		_, err := policy.Parse("p", []byte(text))
		assert.ErrorContains(t, err, want, text)
	}
}

func TestAppsGetTheStrictestOfTheirTablesAndElseTheDefault(t *testing.T) {
	f := proptest.NewFlat()
	for range 4 {
		f.Machine(10, 10)
	}
	for app := range model.AppID(3) {
		f.Instance(1, 1, 0)
		for range 9 {
			f.Instances = append(f.Instances, model.Instance{App: app})
		}
	}
	f.Apps[2].Name = "ns/db[1]"
	f.Labels = []*model.Label{{Name: "rack", Values: []string{"", "1", "2"}, Of: []int32{1, 2, 0, 2}}}
	p, _ := proptest.Under(t, &f.Problem, model.Semifinal(), `
max-per-round = "5%"
pinned-apps = ["*b[1]"]
[apps."a?"]
max-per-round = "59%"
forbid.rack = 1
[apps.a1]
max-per-round = 7
require.Rack = [1, 2]
`)
	assert.Equal(t, []model.Limit{model.AtMost(5), model.AtMost(5), model.AtMost(1)}, []model.Limit{p.Apps[0].PerRound, p.Apps[1].PerRound, p.Apps[2].PerRound})
	assert.Equal(t, [][]bool{{false, true, true, true}, {false, true, false, true}, nil}, [][]bool{p.Apps[0].Allowed, p.Apps[1].Allowed, p.Apps[2].Allowed})
	assert.Equal(t, []bool{false, true}, []bool{p.Instances[19].Pinned, p.Instances[20].Pinned})

	settings, err := policy.Parse("p", []byte("[apps.gone]\nspread.zone = 1"))
	require.NoError(t, err)
	_, err = settings.Apply(&f.Problem)
	assert.ErrorContains(t, err, `names the label "zone", and the machines have only: rack`)
}

func TestWithMergesTheTablesOfOneApp(t *testing.T) {
	parse := func(text string) policy.Settings {
		settings, err := policy.Parse("p", []byte(text))
		require.NoError(t, err)
		return settings
	}
	const base = "[apps.a]\nmax-per-round = 1\nforbid.zone = 'x'\nspread = { rack = 1, zone = 2 }\n[apps.b]\nmax-per-round = 2"
	settings := parse(base)
	assert.Equal(t,
		parse("[apps.a]\nmax-per-round = 1\nforbid.zone = ['x', 'y']\nspread = { rack = 3, zone = 2 }\n[apps.b]\nmax-per-round = 2\n[apps.c]\nmax-per-round = 4"),
		settings.With(parse("[apps.a]\nforbid.zone = 'y'\nspread.rack = 3\n[apps.c]\nmax-per-round = 4")))
	assert.Equal(t, parse(base), settings)
}

func TestLoadsAFolderUnderItsPolicy(t *testing.T) {
	dir := t.TempDir()
	write := func(name, text string) {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	write("app_resources.csv", "db,1|2,1,0,0,0,0\n")
	write("machine_resources.csv", "m1,8,8,0,0,0,0\n")
	write("instance_deploy.csv", "d1,db,m1\n")
	write(policy.FileName, "rounds = 2\npinned-apps = 'db'")
	fleet, rules, err := policy.LoadFolder(dir, "")
	require.NoError(t, err)
	assert.Equal(t, []any{true, 2, 720}, []any{fleet.Instances[0].Pinned, rules.Rounds, fleet.SlotMinutes})

	write(policy.FileName, "pinned-apps = 'DB'")
	_, _, err = policy.LoadFolder(dir, "")
	assert.ErrorAs(t, err, new(*policy.UnmatchedError))
	assert.ErrorContains(t, err, `the nearest is "db"`)
}
