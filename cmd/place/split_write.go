package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"place/internal/output"
	"place/internal/split"
	"place/model"
	"place/policy"
)

const partPolicyTitle = `# This part's share of the fleet's policy, from place split. It holds for these tables alone.
# To run the part as a cluster of its own, replace this file.

`

// splitSummary is what the next split into the same folder compares its input with.
type splitSummary struct {
	Format int       `json:"format"`
	Status string    `json:"status"`
	Time   time.Time `json:"time"`
	history
}

// summaryStem is the path that summaryPath turns into OUT/split.summary.json.
func (f *splitFlags) summaryStem() string { return filepath.Join(f.dir, "split") }

// write replaces nothing until every part's folder has passed its checks.
func (f *splitFlags) write(in *input, parts []split.Part, inputs []string) error {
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
		tables = tables.Under(in.rules)
		tables[policy.FileName] = append([]byte(partPolicyTitle), limits...)
		files, err := tableFiles(f.folder(k), tables, f.force, inputs)
		if err != nil {
			return err
		}
		folder, _ := model.ScanFolder(f.folder(k)) // tableFiles has just used it
		for _, path := range folder.Paths() {
			switch _, own := tables[filepath.Base(path)]; {
			case own:
			case f.force && strings.HasSuffix(path, "machine_labels.csv") && output.Check(path, inputs) == nil: // the only table that a split may lack
				oldLabels = append(oldLabels, path)
			default:
				return fmt.Errorf("%s would be read as one of the part's tables: move it away, or choose another folder", path)
			}
		}
		all = append(all, files...)
	}
	now := time.Now().UTC().Truncate(time.Second)
	record, _ := json.MarshalIndent(splitSummary{summaryFormat, statusOK, now, f.guard.afterSuccess(now)}, "", "  ") // none of these types can fail
	err = output.Write(in.access(), append(all, output.File{Path: summaryPath(f.summaryStem()), Data: append(record, '\n')})...)
	for k := 0; k < len(oldLabels) && err == nil; k++ {
		err = os.Remove(oldLabels[k])
	}
	return err
}
