// Package baseline compares a run's input with what earlier runs read. A table that a failed
// export has cut short, or a misspelt name in a policy, gives a plan that is valid and wrong.
package baseline

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"place/internal/output"
	"place/internal/table"
	"place/model"
)

// The inputs that have rules of their own, by the names of their flags.
const (
	Policy       = "policy"
	apps         = "apps"
	machines     = "machines"
	jobs         = "jobs"
	interference = "interference"
)

// Input is what one run has read for one set.
type Input struct {
	Fleet string // the folder of tables, or without one the table of machines
	Set   string
	Part  string // which part of which split, if the fleet is one

	Files   map[string]model.Source // for the policy, Rows counts its limits
	Digests map[string]string
	Unread  []string // the inputs that the run did without on purpose
}

// Baseline is the input of the last success on one fleet and set.
type Baseline struct {
	Fleet string                  `json:"fleet,omitempty"` // relative to the summary's folder, so that both can be moved together
	Set   string                  `json:"set,omitempty"`
	Part  string                  `json:"part,omitempty"`
	Time  time.Time               `json:"time"`
	Files map[string]model.Source `json:"files,omitempty"`
	// Digests is set instead of Fleet and Files if the baseline comes from a summary of version 0.1.0. It shows whether a file had any text.
	Digests map[string]string `json:"sha256,omitempty"`
}

// Baselines are those of the fleets that one output has served, the latest first.
type Baselines []Baseline

// maxOthers is how many baselines are kept beside those of the current run.
const maxOthers = 16

// isOf reports whether the baseline is of the input's fleet and set. dir is the summary's folder.
func (b *Baseline) isOf(in Input, dir string) bool {
	if b.Fleet == "" { // with only digests to go by, one unchanged table shows that the fleet is the same
		return b.Set == in.Set && slices.ContainsFunc([]string{apps, machines, "instances"}, func(name string) bool { return b.Digests[name] == in.Digests[name] })
	}
	return b.Set == in.Set && output.SameFile(filepath.Join(dir, b.Fleet), in.Fleet)
}

// Losses says what the input has lost since the last success on its fleet. dir is the summary's folder.
func (all Baselines) Losses(in Input, dir string) []string {
	k := slices.IndexFunc(all, func(b Baseline) bool { return b.isOf(in, dir) })
	if k < 0 || in.Part != "" && in.Part != all[k].Part { // a new split makes other parts, and has checked the whole fleet itself
		return nil
	}
	return all[k].Losses(in)
}

// Losses says which inputs have vanished, emptied or shrunk far beyond churn. The jobs may differ freely.
func (b *Baseline) Losses(in Input) (losses []string) {
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(b.Files)), slices.Sorted(maps.Keys(b.Digests))) {
		was, digest := b.Files[name], b.Digests[name]
		hadRows := was.Rows > 0 || digest != "" && digest != model.Digest(nil) && digest != in.Digests[name]
		if !hadRows || name == jobs || slices.Contains(in.Unread, name) {
			continue
		}
		what, since := "the table of "+name, "the run of "+b.Time.Format(time.RFC3339)
		if name == Policy {
			what = "the policy"
		}
		switch now, found := in.Files[name]; {
		case !found:
			losses = append(losses, fmt.Sprintf("%s is gone, though %s read %s", what, since, cmp.Or(was.Path, "one")))
		case now.Rows == 0:
			losses = append(losses, fmt.Sprintf("%s: %s is empty, and was not in %s", now.Path, what, since))
		case name != Policy && isBeyondChurn(name, was.Rows, now.Rows):
			losses = append(losses, fmt.Sprintf("%s: %s has shrunk from %d rows to %d since %s", now.Path, what, was.Rows, now.Rows, since))
		default:
			losses = append(losses, columnLosses(name, was, now, since)...)
		}
	}
	return losses
}

// columnLosses says which columns of a table have lost all their values. A resource or the price may also be gone, which
// nothing else would notice. A label that is gone is no loss, because a policy that uses it fails by itself.
func columnLosses(name string, was, now model.Source, since string) (losses []string) {
	hasAmounts, sameColumn, blank := name == apps || name == machines, func(a, b string) bool { return a == b }, "empty"
	if hasAmounts {
		sameColumn, blank = table.SameName, "0"
	}
	columns := slices.Sorted(maps.Keys(now.Filled))
	for _, column := range slices.Sorted(maps.Keys(was.Filled)) {
		values := was.Filled[column]
		switch k := slices.IndexFunc(columns, func(other string) bool { return sameColumn(column, other) }); {
		case k < 0 && hasAmounts && values > 0:
			losses = append(losses, fmt.Sprintf("%s: the column %s is gone, though %s read it", now.Path, column, since))
		case k >= 0 && now.Filled[columns[k]] == 0 && values > fewValues:
			losses = append(losses, fmt.Sprintf("%s: the column %s is %s for the whole fleet, and had %d values in %s", now.Path, column, blank, values, since))
		}
	}
	return losses
}

// fewValues is the most that a column may have had for its emptying to count as churn.
const fewValues = 3

// isBeyondChurn allows a table to lose a fifth of its rows, and one more so that a small one may change at all.
// Rules do not come and go as instances do, so half of them is always too many.
func isBeyondChurn(name string, was, now int) bool {
	return was-now > was/5+1 || name == interference && 2*now <= was
}

// After returns the baselines once a run on these inputs has succeeded.
func (all Baselines) After(inputs []Input, dir string, when time.Time) (after Baselines) {
	for _, in := range inputs {
		// Links in the fleet's path stay as they are: one may lead to a new folder every night.
		fleet, _ := filepath.Abs(in.Fleet) // these fail only without a working directory
		fleet, _ = filepath.Rel(dir, fleet)
		after = append(after, Baseline{Fleet: fleet, Set: in.Set, Part: in.Part, Time: when, Files: in.Files})
	}
	for _, b := range all {
		replaced := b.Fleet == "" || slices.ContainsFunc(inputs, func(in Input) bool { return b.isOf(in, dir) })
		if !replaced && len(after) < len(inputs)+maxOthers {
			after = append(after, b)
		}
	}
	return after
}
