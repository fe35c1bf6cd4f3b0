package planstore

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"place/internal/input"
	"place/internal/output"
	"place/internal/split"
	"place/model"
	"place/policy"
)

const partPolicyTitle = `# This part's share of the fleet's policy, from place split. It holds for these tables alone.
# To run the part as a cluster of its own, replace this file.

`

// SplitWriter writes the parts of a fleet into the folders Dir/part-N. Call CheckInput, and then Write.
type SplitWriter struct {
	Dir   string
	Force bool // replace the parts of another split
	Guard Guard
}

// PartDir is the folder of one part.
func (w *SplitWriter) PartDir(part int) string {
	return filepath.Join(w.Dir, fmt.Sprint("part-", part))
}

// summaryStem is the path that SummaryPath turns into Dir/split.summary.json.
func (w *SplitWriter) summaryStem() string { return filepath.Join(w.Dir, "split") }

// CheckInput compares the input with that of the last split into the same folder.
func (w *SplitWriter) CheckInput(in *input.Input) error {
	if err := w.Guard.readHistory(w.summaryStem()); err != nil {
		return err
	}
	return w.Guard.check(in)
}

// Write replaces nothing until every part's folder has passed its checks.
func (w *SplitWriter) Write(in *input.Input, parts []split.Part) error {
	inputs := in.Options.Paths()
	shared, err := parts[0].AppTables()
	if err != nil {
		return err
	}
	var all []output.File
	var oldLabels []string
	for k, part := range parts {
		tables, err := part.ClusterTables()
		if err != nil {
			return err
		}
		limits, err := part.Settings.Text()
		if err != nil {
			return err
		}
		maps.Copy(tables, shared)
		tables = tables.Under(in.Rules)
		tables[policy.FileName] = append([]byte(partPolicyTitle), limits...)
		files, err := output.TableFiles(w.PartDir(k), tables, w.Force, inputs)
		if err != nil {
			return err
		}
		folder, _ := model.ScanFolder(w.PartDir(k)) // TableFiles has just used it
		for _, path := range folder.Paths() {
			switch _, own := tables[filepath.Base(path)]; {
			case own:
			case w.Force && strings.HasSuffix(path, "machine_labels.csv") && output.Check(path, inputs) == nil: // the only table that a split may lack
				oldLabels = append(oldLabels, path)
			default:
				return fmt.Errorf("%s would be read as one of the part's tables: move it away, or choose another folder", path)
			}
		}
		all = append(all, files...)
	}
	header := newHeader()
	summary := struct {
		Header
		History
	}{header, w.Guard.afterSuccess(header.Time)}
	err = output.Write(in.Access(), append(all, summaryFile(w.summaryStem(), summary))...)
	for k := 0; k < len(oldLabels) && err == nil; k++ {
		err = os.Remove(oldLabels[k])
	}
	return err
}

// SplitDigest identifies a fleet with its policy, rules and slot length.
// It leaves out the labels, which merge reads only if the policy needs them.
func SplitDigest(in *input.Input) string {
	tables := maps.Clone(in.Fleets[0].Digests)
	delete(tables, "labels")
	text, _ := json.Marshal([]any{tables, in.Policy.Digest, in.Rules.Name, in.Fleets[0].NominalSlotMinutes()}) // none of these types can fail
	return model.Digest(text)
}
