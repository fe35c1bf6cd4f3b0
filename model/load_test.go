package model_test

import (
	"bytes"
	"compress/gzip"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"place/model"
)

const (
	apps      = "app_resources.csv"
	machines  = "machine_resources.csv"
	instances = "instance_deploy.csv"
	rules     = "app_interference.csv"
	jobs      = "job_info.csv"
)

var clean = map[string]string{
	apps:      "web,1.5|2|2.25,8|8|8,60,0,0,0\nдб,4|4|4,16|16|16,100,0,0,0\n",
	machines:  "m1,32,64,1440,0,0,0\nm2,92,288,2457,0,0,0\n",
	instances: "i1,web,m1\ni2,дб,\n",
	rules:     "web,web,1\nweb,дб,0\n",
	jobs:      "7-2,1,0.25,3,10,7-1,7-3\n7-1,0.5,0.25,13,12,\n7-3,1,1,1,1,\n",
}

func write(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return dir
}

func loadDir(t *testing.T, dir string) (*model.Problem, error) {
	folder, err := model.ScanFolder(dir)
	require.NoError(t, err)
	files, err := folder.Files("", model.Files{})
	if err != nil {
		return nil, err
	}
	p, err := model.Load(files, model.DefaultSlotMinutes)
	if err == nil {
		p.Digests = nil // they differ with the form
	}
	return p, err
}

// load reads the clean fleet with one table replaced.
func load(t *testing.T, name, text string) (*model.Problem, error) {
	files := maps.Clone(clean)
	delete(files, strings.TrimSuffix(name, ".gz"))
	files[name] = text
	return loadDir(t, write(t, files))
}

func cleanProblem(t *testing.T) *model.Problem {
	p, err := loadDir(t, write(t, clean))
	require.NoError(t, err)
	return p
}

func gzipped(t *testing.T, text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write([]byte(text))
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return packed.String()
}

func TestLoadsEveryTable(t *testing.T) {
	const one = model.One
	p := cleanProblem(t)
	assert.Equal(t, 45, p.Minutes())
	assert.Equal(t, []model.Amount{1_500_000, 2 * one, 2_250_000}, p.Apps[0].Demand[model.CPU])
	assert.Equal(t, model.Machine{Name: "m2", Capacity: [6]model.Amount{92 * one, 288 * one, 2457 * one}}, p.Machines[1])
	assert.Equal(t, []model.Instance{{Name: "i1"}, {Name: "i2", App: 1, Home: model.NoMachine}}, p.Instances)
	assert.Equal(t, []model.Rule{{K: 1}, {B: 1}}, p.Rules)
	assert.Equal(t, model.Task{Name: "7-2", CPU: one, Memory: one / 4, Count: 3, Minutes: 10, After: []model.TaskID{1, 2}}, p.Tasks[0])
}

func TestWritesWhatItRead(t *testing.T) {
	tables, err := cleanProblem(t).Tables()
	require.NoError(t, err)
	for name, text := range clean {
		assert.Equal(t, text, string(tables[name]))
	}
}

func TestAnyTableReadsTheSameHoweverItWasSaved(t *testing.T) {
	replace := func(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }
	want := cleanProblem(t)
	for form, save := range map[string]func(string) string{
		"byte-order mark":  func(s string) string { return "\ufeff" + s },
		"CRLF":             replace("\n", "\r\n"),
		"CR":               replace("\n", "\r"),
		"no final newline": strings.TrimSpace,
		"empty rows":       replace("\n", "\n\n,,,\n"),
		"spaces":           replace(",", " , ", "|", " | "),
		"padded rows":      replace("\n", ",,\n"),
		"tabs":             replace(",", "\t"),
		"decimal commas":   replace(",", ";", ".", ","),
		"separator hint":   func(s string) string { return "sep=;\n" + strings.ReplaceAll(s, ",", ";") },
		"quotes":           func(s string) string { return strings.TrimSuffix(`"`+replace(",", `","`, "\n", "\"\n\"")(s), `"`) },
		"UTF-16": func(s string) string {
			s, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			require.NoError(t, err)
			return s
		},
	} {
		for name, text := range clean {
			got, err := load(t, name, save(text))
			require.NoError(t, err, "%s in %s", form, name)
			assert.Equal(t, want, got, "%s in %s", form, name)
		}
	}
}

func TestOtherFormsOfOneTable(t *testing.T) {
	want := cleanProblem(t)
	for _, form := range [][2]string{
		{apps + ".gz", gzipped(t, clean[apps])},
		{apps, "web,1.5|2|2.25,8,6e1,0,0,0\nдб,4,16,0100.0,0,0,0\n"},
		{machines, "Our fleet\n\nMem,Machine ID,DISK,cpu\n64,m1,1440,32\n288,m2,2457,92\n"},
		{instances, "instance,app,machine\n" + clean[instances]},
		{rules, "app A,app B,k\nweb,web,1.0\nweb,дб,0\n"},
		{jobs, "task,cpu,memory,count,minutes,predecessors\n" + clean[jobs]},
	} {
		got, err := load(t, form[0], form[1])
		require.NoError(t, err, form[1])
		assert.Equal(t, want, got, form[1])
	}
}

func TestABadRowGivesFileLineFieldAndCause(t *testing.T) {
	const app = "web,1|1,8|8,60,0,0,0\n"
	for _, c := range [][3]string{
		{apps, app + "x,1|NaN,8|8,60,0,0,0\n", `:2: field cpu: point 2: "NaN" is not a number`},
		{apps, "x,1|1|1,8|8,60,0,0,0\n" + app, ":1: field cpu: the curve has 3 points and others have 2"},
		{apps, app + "\n" + app, `:3: field app: "web" is on line 1 too`},
		{apps, clean[machines][:20] + "m2,92,288\n", ":2: the row has 3 of 7 fields"},
		{apps + ".gz", gzipped(t, clean[apps])[:40], ": cannot be read: the gzip data is cut short"},
		{apps, gzipped(t, clean[apps]), ": cannot be read: it is not plain text"},
		{machines, "m1,3z,64,1440,0,0,0\n", `:1: field cpu: "3z" is not a number`},
		{machines, "m1,32,-64,1440,0,0,0\n", ":1: field memory: -64 is negative"},
		{machines, "m1,32,64,,0,0,0\n", ":1: field disk: it is empty"},
		{machines, "m1,0,64,1440,0,0,0\n", ":1: field cpu: the machine has no CPU"},
		{machines, "m1,32,64,1,440,0,0,0\n", ":1: the row has 8 fields, not 7"},
		{machines, "m1;32;64;1,440;0;0;0\n", ":1: field disk: 1,440 could be a decimal or thousands"},
		{machines, "m1;32,5;64;1.440;0;0;0\n", ":1: field disk: 1.440 could be a decimal or thousands"},
		{machines, "machine,cpu,memory,dsk\nm1,32,64,1\n", `:1: the header has the unknown column "dsk"`},
		{machines, clean[machines] + "Total,124,352,3897,0,0,0\n", `:3: field machine: the last row, "Total", looks like`},
		{machines, "Our fleet,,,,,,\n" + clean[machines], `:1: the row holds only "Our fleet"`},
		{machines, "", ": it lists no machines"},
		{instances, "i1,wbe,m1\n", `:1: field app: unknown app "wbe"`},
		{instances, "i1,web,m9\n", `:1: field machine: unknown machine "m9"`},
		{instances, "i1,web,m1\ni2,web", ":2: the row has 2 of 3 fields"},
		{instances, ",web,m1\n", ":1: field instance: it is empty"},
		{instances, "i\x1b[2J,web,m1\n", `:1: field instance: "i\x1b[2J" holds a control character`},
		{instances, "i1,web,m1\ni2,\"web,m1\n", ":2: a quotation mark is out of place"},
		{rules, "web,дб,0\nweb,дб,1\n", ":2: field app_b: the pair web,дб is on line 1 too"},
		{rules, "web,дб,3.9\n", ":1: field k: 3.9 has a fraction"},
		{jobs, "t,1,1,0,5,\n", ":1: field count: it is 0"},
		{jobs, "t,1,1,1,5,u\n", `:1: field predecessors: unknown task "u"`},
		{jobs, "s,1,1,1,5,t\nt,1,1,1,5,u\nu,1,1,1,5,t\n", ":2: field predecessors: a cycle (t waits for u waits for t)"},
		{jobs, "t,1e9,1,1e9,5,\n", ": field cpu: the tasks' use adds up to more than the limit"},
	} {
		_, err := load(t, c[0], c[1])
		assert.ErrorContains(t, err, c[0]+c[2])
	}
}

func TestReportsTwentyProblemsAtOnce(t *testing.T) {
	_, err := load(t, instances, strings.Repeat("i,nope,\n", 100))
	require.ErrorContains(t, err, "stopped at 20 problems")
	assert.Len(t, strings.Split(err.Error(), "\n"), 21)
}
