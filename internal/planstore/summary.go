// Package planstore keeps a plan together with its summary, which records the inputs and the policy that the plan
// was made for. It publishes the two under a lock, loads them again, and tells when a plan is out of date.
package planstore

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"time"

	"place/internal/baseline"
	"place/internal/input"
	"place/internal/output"
)

// format changes whenever an older place would misread a summary.
const format = 1

// Status says how a run ended.
type Status string

// The statuses of a run.
const (
	StatusOK     Status = "ok"
	StatusNoPlan Status = "no_plan"
	StatusError  Status = "error"
)

// Summary is the file beside a plan, and the --json of the commands that make or score one.
// For several sets, its Result has the means of their costs and the sums of their counts.
type Summary struct {
	Result
	JudgeValid bool         `json:"judge_valid"`
	Rules      string       `json:"rules"`
	Sets       []Result     `json:"sets,omitempty"`
	Version    string       `json:"version"`
	Policy     input.Policy `json:"policy,omitzero"` // zero if the run failed before it had loaded its input
	Warnings   []string     `json:"warnings,omitempty"`
	*Run                    // nil if the plan was only scored

	planPath string // set in a summary that was read back
}

// Run records how a plan was made, or why none was.
type Run struct {
	Header
	LastSuccess time.Time `json:"last_success,omitzero"`
	PlanDigest  string    `json:"plan_sha256,omitempty"`
	Plan        string    `json:"plan,omitempty"`
	Report      string    `json:"report,omitempty"`
	Search
	Seconds     float64 `json:"seconds"`
	Interrupted bool    `json:"interrupted"`
	History
}

// Header is in every stored summary. A split's summary has only this and a History.
type Header struct {
	Format int       `json:"format"`
	Status Status    `json:"status"`
	Error  string    `json:"error,omitempty"`
	Time   time.Time `json:"time"`
}

func newHeader() Header {
	return Header{Format: format, Status: StatusOK, Time: time.Now().UTC().Truncate(time.Second)}
}

// Search is the settings that repeat a search.
type Search struct {
	Seed      uint64  `json:"seed"`
	Steps     *int64  `json:"steps"` // null if the budget was a time
	TimeLimit float64 `json:"time_limit_seconds,omitempty"`
	Threads   int     `json:"threads"`
	Kernel    string  `json:"kernel"`
}

// History is what each summary passes on to the next, even if its own run failed.
type History struct {
	Baselines baseline.Baselines `json:"baselines,omitempty"`
	Matched   baseline.Names     `json:"matched_names,omitempty"`
	// Kept has the settings of the last successful run, whose plan a failed run leaves in place.
	Kept *Settings `json:"kept_plan,omitempty"`
}

// Settings are what is needed to load a plan's fleet the way that its run did.
type Settings struct {
	Policy      input.Policy `json:"policy"`
	Rules       string       `json:"rules"`
	SlotMinutes int          `json:"slot_minutes,omitempty"`
	Set         string       `json:"set,omitempty"`
}

func (s *Summary) settings() *Settings { return &Settings{s.Policy, s.Rules, s.SlotMinutes, s.Set} }

// Summarize joins the results of an input's sets. version is that of the program.
func Summarize(in *input.Input, version string, sets ...Result) *Summary {
	s := &Summary{Result: sets[0], Rules: in.Rules.Name, Version: version, Policy: in.Policy, Warnings: in.Warnings}
	if len(sets) > 1 {
		s.Result, s.Sets = combine(sets), sets
	}
	s.JudgeValid = s.Valid
	return s
}

// SummaryPath is the summary's file for a plan.
func SummaryPath(plan string) string { return output.Resolve(plan) + ".summary.json" }

// summaryFile encodes a Summary, or the subset of one that a split stores.
func summaryFile(plan string, summary any) output.File {
	text, _ := json.MarshalIndent(summary, "", "  ") // none of its types can fail
	return output.File{Path: SummaryPath(plan), Data: append(text, '\n')}
}

// readSummary returns nil if the plan has no summary.
func readSummary(plan string) (*Summary, error) {
	path := SummaryPath(plan)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("the plan's summary cannot be read: %w: check its owner and mode", err)
	}
	s := &Summary{Run: &Run{}, planPath: plan}
	switch err := json.Unmarshal(text, s); {
	case s.Format > format:
		return nil, fmt.Errorf("%s has format %d, and this place reads up to %d: upgrade it", path, s.Format, format)
	case err != nil:
		return nil, fmt.Errorf("%s cannot be read as a summary: solve again: %w", path, err)
	case s.Format == 0:
		return nil, fmt.Errorf("%s is not a summary of place's: solve again", path)
	}
	s.deriveHistory()
	return s, nil
}

// deriveHistory migrates a summary of version 0.1.0, which has no history. Its digests
// show which files had any text, and its warnings which names matched nothing.
func (s *Summary) deriveHistory() {
	if s.Status != StatusOK || len(s.Baselines) > 0 {
		return
	}
	s.Matched = baseline.Names{}
	for _, name := range s.Policy.Settings.MatchedUnder(s.Warnings) {
		s.Matched[name.Kind] = append(s.Matched[name.Kind], name.Word)
	}
	for _, set := range append(s.Sets, s.Result) {
		if len(set.Inputs) == 0 {
			continue
		}
		b := baseline.Baseline{Set: set.Set, Time: s.Time, Digests: maps.Clone(set.Inputs)}
		if s.Policy.File != os.DevNull && len(s.Policy.Limits()) > 0 {
			b.Digests[baseline.Policy] = s.Policy.FileDigest
		}
		s.Baselines = append(s.Baselines, b)
	}
}
