package planstore

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"place/internal/baseline"
	"place/internal/input"
	"place/internal/output"
	"place/policy"
)

// Guard refuses an input that looks wrong when compared with the history in the last summary.
type Guard struct {
	AcceptInputs    bool // go on although a table or the policy has vanished or shrunk
	AcceptUnmatched bool // go on although a name in the policy has never matched

	history     History
	lastSuccess time.Time
	dir         string // the summary's folder
	inputs      []baseline.Input
}

// readHistory reads the summary beside an output, if there is one. An unreadable
// summary is an error, because without its history the run would accept any input.
func (g *Guard) readHistory(path string) error {
	g.dir = filepath.Dir(output.Absolute(SummaryPath(path)))
	last, err := readSummary(path)
	if err != nil && !g.AcceptInputs {
		return fmt.Errorf("%w\nWithout it a failed export would go unnoticed. Restore the file, or check the input and run once with --accept-inputs", err)
	}
	if last != nil {
		g.history, g.lastSuccess = last.History, last.LastSuccess
		if last.Status == StatusOK && last.Rules != "" {
			g.history.Kept = last.settings()
		}
	}
	return nil
}

func (g *Guard) check(in *input.Input) error {
	var losses []string
	var fleets []*policy.Fleet
	for _, f := range in.Fleets {
		read := baselineInput(in, f)
		g.inputs, fleets = append(g.inputs, read), append(fleets, f.Fleet)
		for _, loss := range g.history.Baselines.Losses(read, g.dir) {
			if !slices.Contains(losses, loss) { // sets share files
				losses = append(losses, loss)
			}
		}
	}
	var lost, misspelt error
	if len(losses) > 0 && !g.AcceptInputs {
		lost = fmt.Errorf("the input looks like a failed export, so a plan could break rules that it no longer shows:\n  %s\n"+
			"Restore each file, or if the change is meant, run once with --accept-inputs", strings.Join(losses, "\n  "))
	}
	matched, unknown := g.history.Matched.Review(fleets, g.AcceptUnmatched)
	g.history.Matched = matched
	if len(unknown) > 0 {
		misspelt = fmt.Errorf("%w\nCorrect or remove each name, or if it is meant, run once with --accept-unmatched", &policy.UnmatchedError{Names: unknown})
	}
	return errors.Join(lost, misspelt)
}

// afterSuccess is the history with the checked input as its baseline.
func (g *Guard) afterSuccess(when time.Time) History {
	return History{Baselines: g.history.Baselines.After(g.inputs, g.dir, when), Matched: g.history.Matched}
}

func baselineInput(in *input.Input, f input.Fleet) baseline.Input {
	read := baseline.Input{Fleet: f.Files.Machines, Set: f.Set, Files: f.InputFiles, Digests: maps.Clone(f.Digests)}
	if dir := in.Options.Dir; dir != nil {
		read.Fleet = *dir
	}
	read.Digests[baseline.Policy] = in.Policy.FileDigest
	if part := in.Policy.Part(); part != nil {
		read.Part = fmt.Sprintf("%d of %d of %s", part.Number, part.Of, part.Fleet)
	}
	if in.Policy.File == os.DevNull {
		read.Unread = append(read.Unread, baseline.Policy)
	}
	if f.Files.Labels != "" && f.Digests["labels"] == "" {
		read.Unread = append(read.Unread, "labels")
	}
	return read
}
