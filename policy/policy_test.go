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
	assert.Equal(t, textOf(t, settings), textOf(t, back))
	again, err := policy.Parse("p", []byte(textOf(t, settings)))
	require.NoError(t, err)
	assert.Equal(t, settings.Describe(), again.Describe())
}

func textOf(t *testing.T, settings policy.Settings) string {
	text, err := settings.Text()
	require.NoError(t, err)
	return string(text)
}

// The text is what release 0.1.0 wrote. A stored plan has its digest, so no key may change its place.
func TestJSONKeepsItsOrder(t *testing.T) {
	const stored = `{"max-moves":"5%","move-cost":"0.01","min-gain":"1","rounds":"3","max-per-round":"25%","target-cpu":"50%","cpu-ceiling":"80%",` +
		`"memory-ceiling":"90%","max-machines":"7","drain":["a"],"cordon":["b"],"lost":["c"],"pinned-apps":["d"],"pinned-instances":["e"],` +
		`"apps":{"v":{},"w":{"max-per-round":"2","require":{"zone":["x"]},"forbid":{"pool":["y"]},"spread":{"rack":"2"}}},` +
		`"part":{"number":0,"of":2,"fleet":"f","max-per-round":[{"app":"w","rounds":[1,0]}],"spread":[{"app":"w","label":"rack","whole":2,"holder":0,"holders":2}]}}`
	var settings policy.Settings
	require.NoError(t, json.Unmarshal([]byte(stored), &settings))
	saved, err := json.Marshal(settings)
	require.NoError(t, err)
	assert.Equal(t, model.Digest([]byte(stored)), model.Digest(saved), "%s", saved)
}

func TestARuleKnowsItsLineUnlessAFlagChangedIt(t *testing.T) {
	f := proptest.NewFlat()
	f.Instance(1, 1, f.Machine(1, 1))
	settings, err := policy.Parse("p", []byte("# note\nmax-moves = 1\ncordon = [\n'm0']\napps = { a0 = { max-per-round = 1 } }\n"))
	require.NoError(t, err)
	fleet, err := settings.With(policy.MaxMoves.To(policy.Exactly(2))).Apply(&f.Problem)
	require.NoError(t, err)
	assert.Equal(t, []model.Origin{{Key: "max-moves"}, {Key: "cordon", File: "p", Line: 3}, {Key: `apps."a0".max-per-round`, File: "p", Line: 5}},
		[]model.Origin{fleet.Policy.MaxMoves.Origin, fleet.Policy.Eligibility[0].Origin, fleet.Policy.Limits[0].Origin})
}

func TestAPercentageIsOfTheMedianPrice(t *testing.T) {
	f := proptest.NewFlat()
	for _, price := range []model.Amount{0, 0, 100, 300, 9000} {
		m := f.Machine(1, 1)
		f.Machines[m].Price = price * model.One
	}
	p, _ := proptest.Under(t, &f.Problem, model.Semifinal(), "move-cost = '1%'\nmin-gain = 7")
	assert.Equal(t, []float64{3, 7}, []float64{p.Policy.MoveCost, p.Policy.MinGain})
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
	assert.Equal(t, []model.CountLimit{
		{Origin: model.Origin{Key: "max-per-round", File: policy.FileName, Line: 2}, Counts: model.Restarts, Apps: []model.AppID{2}, Most: 1},
		{Origin: model.Origin{Key: `apps."a?".max-per-round`, File: policy.FileName, Line: 5}, Counts: model.Restarts, Apps: []model.AppID{1}, Most: 5},
		{Origin: model.Origin{Key: `apps."a?".max-per-round`, File: policy.FileName, Line: 5}, Counts: model.Restarts, Apps: []model.AppID{0}, Most: 5},
	}, p.Policy.Limits)
	eligible := p.Eligible()
	for app, want := range [][]bool{{false, true, true, true}, {false, true, false, true}, {true, true, true, true}} {
		for m, allowed := range want {
			assert.Equal(t, allowed, eligible.Against(eligible.Class(model.InstanceID(10*app)), model.NoMachine, model.MachineID(m)) == nil)
		}
	}
	assert.Equal(t, []bool{false, true}, []bool{eligible.Pinned(19), eligible.Pinned(20)})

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
		textOf(t, parse("[apps.a]\nmax-per-round = 1\nforbid.zone = ['x', 'y']\nspread = { rack = 3, zone = 2 }\n[apps.b]\nmax-per-round = 2\n[apps.c]\nmax-per-round = 4")),
		textOf(t, settings.With(parse("[apps.a]\nforbid.zone = 'y'\nspread.rack = 3\n[apps.c]\nmax-per-round = 4"))))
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
	assert.Equal(t, []any{true, 2, 720}, []any{fleet.Eligible().Pinned(0), rules.Rounds, fleet.SlotMinutes})

	write(policy.FileName, "pinned-apps = 'DB'")
	_, _, err = policy.LoadFolder(dir, "")
	assert.ErrorAs(t, err, new(*policy.UnmatchedError))
	assert.ErrorContains(t, err, `the nearest is "db"`)
}
