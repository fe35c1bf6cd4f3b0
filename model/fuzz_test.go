package model_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"place/model"
	"place/score"
)

// addForms seeds a fuzz target with a file as it is, and as a spreadsheet might save it.
func addForms(add func(text string), header, text string) {
	add(text)
	add("\ufeffTitle\r\n" + header + "\r\n" + strings.ReplaceAll(text, "\n", ",,\r\n"))
	add("sep=;\n" + strings.NewReplacer(",", ";", ".", ",").Replace(header+"\n"+text))
	add(`"` + strings.NewReplacer(",", "\"\t\"", "\n", "\"\n\"").Replace(text) + `"`)
}

// scratch returns a function that saves a text under the same name each time.
func scratch(f *testing.F) func(t *testing.T, name, text string) string {
	dir := f.TempDir()
	return func(t *testing.T, name, text string) string {
		path := filepath.Join(dir, name)
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		return path
	}
}

// refused reports whether there is an error, which must name the file.
func refused(t *testing.T, err error) bool {
	if err != nil {
		fault, ok := errors.AsType[*model.InputError](err)
		require.True(t, ok, err)
		require.NotEmpty(t, fault.File)
	}
	return err != nil
}

func FuzzTables(f *testing.F) {
	names := []string{apps, machines, instances, rules, jobs}
	for k, header := range []string{"app,cpu,mem,disk", "machine,cpu,memory,disk,p,m,pm", "instance,app,machine", "a,b,k", "task,cpu,mem,count,minutes,after"} {
		addForms(func(text string) { f.Add(uint8(k), text) }, header, clean[names[k]])
	}
	addForms(func(text string) { f.Add(uint8(1), text) }, "node,cpu,memory,disk,example.com/ssd,price", "m1,7920m,64,1k,1.5Ti,0.4\nm2,92,288,2457,0,0\n")
	dir, save := write(f, clean), scratch(f)
	f.Fuzz(func(t *testing.T, table uint8, text string) {
		var paths []string
		for _, name := range names {
			paths = append(paths, filepath.Join(dir, name))
		}
		k := int(table) % len(names)
		paths[k] = save(t, names[k], text)
		p, err := model.Load(model.Files{Apps: paths[0], Machines: paths[1], Instances: paths[2], Interference: paths[3], Jobs: paths[4]}, model.DefaultSlotMinutes)
		if refused(t, err) {
			return
		}
		score.Start(p, model.Semifinal())
		tables, err := p.Tables()
		require.NoError(t, err)
		// What was read must read the same from its clean form, unless that is refused, as when its first ids are a header's names.
		if again, err := loadDir(t, writeTables(t, tables)); !refused(t, err) {
			p.Digests, p.Sources = nil, nil
			require.Equal(t, p, again)
		}
	})
}

func FuzzPlan(f *testing.F) {
	addForms(func(text string) { f.Add(text, false) }, "round,instance,machine", strict+"#\n"+strict)
	addForms(func(text string) { f.Add(text, true) }, "instance,machine", "i1,m2\ni2,m1\n")
	p, save := cleanProblem(f), scratch(f)
	f.Fuzz(func(t *testing.T, text string, sequence bool) {
		rules := model.Semifinal()
		if sequence {
			rules = model.Preliminary()
		}
		file, err := model.ReadPlans(save(t, "plan.csv", text), []*model.Problem{p, p}, rules)
		if refused(t, err) {
			return
		}
		for _, plan := range file.Plans {
			var written strings.Builder
			require.NoError(t, plan.Write(&written, p, rules))
			again, err := model.ReadPlans(save(t, "plan.csv", written.String()), []*model.Problem{p}, rules)
			require.NoError(t, err)
			require.Nil(t, again.Irregular)
			require.Empty(t, again.Plans[0].BadLines)
			require.Equal(t, score.Check(p, rules, plan).Cost, score.Check(p, rules, again.Plans[0]).Cost)
		}
	})
}

func FuzzLabels(f *testing.F) {
	addForms(func(text string) { f.Add(text) }, "machine,rack,zone", "m1,r1,\nm2,R1,z\nm9,r2,z\n")
	p, save := cleanProblem(f), scratch(f)
	f.Fuzz(func(t *testing.T, text string) {
		file, err := model.ReadLabels(save(t, "labels.csv", text), p)
		if refused(t, err) {
			return
		}
		for _, label := range file.Labels {
			require.Len(t, label.Of, len(p.Machines))
			for _, value := range label.Of {
				require.Less(t, int(value), len(label.Values))
			}
		}
	})
}

func FuzzExport(f *testing.F) {
	addForms(func(text string) { f.Add(text) }, "instance,app,machine", "i1,web,m2\ni2,дб,m1\n")
	p, save := cleanProblem(f), scratch(f)
	f.Fuzz(func(t *testing.T, text string) {
		export, err := model.ReadExport(save(t, "export.csv", text), p, func(id string) bool { return id == "m3" })
		if refused(t, err) {
			return
		}
		if targets, err := export.Targets(p); !refused(t, err) {
			require.Len(t, targets, len(p.Instances))
			require.NotContains(t, targets, model.NoMachine)
		}
	})
}
