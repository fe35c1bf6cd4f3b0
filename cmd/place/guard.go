package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"place/internal/baseline"
	"place/internal/output"
	"place/policy"
)

// history is what a summary carries on from run to run, through failures too.
type history struct {
	Baselines baseline.Baselines `json:"baselines,omitempty"`
	Matched   baseline.Names     `json:"matched_names,omitempty"`
	// Kept has the terms of the last successful run, whose plan a failed run leaves in place.
	Kept *terms `json:"kept_plan,omitempty"`
}

// guard stops a command that plans if its input looks wrong beside the history of its output.
type guard struct {
	acceptInputs, acceptUnmatched bool

	history
	lastSuccess time.Time
	dir         string // the summary's
	inputs      []baseline.Input
}

func (g *guard) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&g.acceptInputs, "accept-inputs", false, "go on although a table or the policy has vanished, emptied or shrunk since the last success")
	flags.BoolVar(&g.acceptUnmatched, "accept-unmatched", false, "go on although the policy has a name that has never matched; later runs accept it too")
}

// readHistory reads the summary beside an output, if there is one. An unreadable
// summary is an error, because without its history the run would accept any input.
func (g *guard) readHistory(path string) error {
	g.dir = filepath.Dir(output.Absolute(summaryPath(path)))
	last, err := readReceipt(path)
	if err != nil && !g.acceptInputs {
		return fmt.Errorf("%w\nWithout it a failed export would go unnoticed. Restore the file, or check the input and run once with --accept-inputs", err)
	}
	if last != nil {
		g.history, g.lastSuccess = last.history, last.LastSuccess
		if last.Status == statusOK && last.Rules != "" {
			g.Kept = &last.terms
		}
	}
	return nil
}

func (g *guard) check(in *input) error {
	var losses []string
	var fleets []*policy.Fleet
	for _, f := range in.fleets {
		read := in.baselineInput(f)
		g.inputs, fleets = append(g.inputs, read), append(fleets, f.Fleet)
		for _, loss := range g.Baselines.Losses(read, g.dir) {
			if !slices.Contains(losses, loss) { // sets share files
				losses = append(losses, loss)
			}
		}
	}
	var lost, misspelt error
	if len(losses) > 0 && !g.acceptInputs {
		lost = fmt.Errorf("the input looks like a failed export, so a plan could break rules that it no longer shows:\n  %s\n"+
			"Restore each file, or if the change is meant, run once with --accept-inputs", strings.Join(losses, "\n  "))
	}
	var unknown []policy.Unmatched
	if g.Matched, unknown = g.Matched.Review(fleets, g.acceptUnmatched); len(unknown) > 0 {
		misspelt = fmt.Errorf("%w\nCorrect or remove each name, or if it is meant, run once with --accept-unmatched", &policy.UnmatchedError{Names: unknown})
	}
	return errors.Join(lost, misspelt)
}

// afterSuccess is the history with the checked input as its baseline.
func (g *guard) afterSuccess(when time.Time) history {
	return history{Baselines: g.Baselines.After(g.inputs, g.dir, when), Matched: g.Matched}
}

func (in *input) baselineInput(f fleet) baseline.Input {
	read := baseline.Input{Fleet: f.origin, Set: f.set, Files: f.inputFiles, Digests: maps.Clone(f.Digests)}
	read.Digests[baseline.Policy] = in.policy.FileDigest
	if part := in.policy.Settings.Part; part != nil {
		read.Part = fmt.Sprintf("%d of %d of %s", part.Number, part.Of, part.Fleet)
	}
	if in.policy.File == os.DevNull {
		read.Unread = append(read.Unread, baseline.Policy)
	}
	if f.files.Labels != "" && f.Digests["labels"] == "" {
		read.Unread = append(read.Unread, "labels")
	}
	return read
}

// deriveHistory migrates a summary of version 0.1.0, which has no history. Its digests
// show which files had any text, and its warnings which names matched nothing.
func (r *receipt) deriveHistory() {
	if r.Status != statusOK || len(r.Baselines) > 0 {
		return
	}
	r.Matched = baseline.Names{}
	for _, name := range r.Policy.Settings.MatchedUnder(r.Warnings) {
		r.Matched[name.Kind] = append(r.Matched[name.Kind], name.Word)
	}
	for _, set := range append(r.Sets, receiptSet{r.Set, r.Inputs}) {
		if len(set.Inputs) == 0 {
			continue
		}
		b := baseline.Baseline{Set: set.Set, Time: r.Time, Digests: maps.Clone(set.Inputs)}
		if r.Policy.File != os.DevNull && len(r.Policy.Settings.Describe()) > 0 {
			b.Digests[baseline.Policy] = r.Policy.FileDigest
		}
		r.Baselines = append(r.Baselines, b)
	}
}
