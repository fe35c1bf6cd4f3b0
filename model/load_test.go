package model_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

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

func write(t testing.TB, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return dir
}

func writeTables(t testing.TB, tables model.Tables) string {
	files := map[string]string{}
	for name, text := range tables {
		files[name] = string(text)
	}
	return write(t, files)
}

func loadDir(t testing.TB, dir string) (*model.Problem, error) {
	folder, err := model.ScanFolder(dir)
	require.NoError(t, err)
	files, err := folder.Files("", model.Files{})
	if err != nil {
		return nil, err
	}
	p, err := model.Load(files, model.DefaultSlotMinutes)
	if err == nil {
		p.Digests, p.Sources = nil, nil // they differ with the form
	}
	return p, err
}

func cleanProblem(t testing.TB) *model.Problem {
	p, err := loadDir(t, write(t, clean))
	require.NoError(t, err)
	return p
}

func TestLoadsEveryTable(t *testing.T) {
	const one = model.One
	p := cleanProblem(t)
	assert.Equal(t, 45, p.Minutes())
	assert.Equal(t, []model.Amount{1_500_000, 2 * one, 2_250_000}, p.Apps[0].Demand[model.CPU])
	assert.Equal(t, model.Machine{Name: "m2", Capacity: []model.Amount{92 * one, 288 * one, 2457 * one, 0, 0, 0}, Price: one}, p.Machines[1])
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
