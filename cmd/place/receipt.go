package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"time"

	"place/internal/output"
)

// summaryFormat changes whenever an older place would misread a summary.
const summaryFormat = 1

// The statuses of a run.
const (
	statusOK     = "ok"
	statusNoPlan = "no_plan"
	statusError  = "error"
)

func summaryPath(plan string) string { return output.Resolve(plan) + ".summary.json" }

// receipt is what later commands need of the summary beside a plan.
type receipt struct {
	Format      int               `json:"format"`
	Status      string            `json:"status"`
	Time        time.Time         `json:"time"`
	LastSuccess time.Time         `json:"last_success"`
	PlanDigest  string            `json:"plan_sha256"`
	Moves       int               `json:"moves"`
	Batches     int               `json:"batches"`
	Warnings    []string          `json:"warnings"`
	Forgone     *float64          `json:"forgone_gain"`
	CostBefore  *float64          `json:"cost_before"`
	LowerBound  *float64          `json:"lower_bound"`
	Sets        []receiptSet      `json:"sets"`
	Inputs      map[string]string `json:"inputs"`
	terms
	history

	plan string
}

// terms are what a run was made under.
type terms struct {
	Policy      policyInForce `json:"policy"`
	Rules       string        `json:"rules"`
	SlotMinutes int           `json:"slot_minutes,omitempty"`
	Set         string        `json:"set,omitempty"`
}

type receiptSet struct {
	Set    string            `json:"set"`
	Inputs map[string]string `json:"inputs"`
}

// readReceipt returns nil if the plan has no summary.
func readReceipt(plan string) (*receipt, error) {
	path := summaryPath(plan)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("the plan's summary cannot be read: %w: check its owner and mode", err)
	}
	r := &receipt{plan: plan}
	switch err := json.Unmarshal(text, r); {
	case r.Format > summaryFormat:
		return nil, fmt.Errorf("%s has format %d, and this place reads up to %d: upgrade it", path, r.Format, summaryFormat)
	case err != nil:
		return nil, fmt.Errorf("%s cannot be read as a summary: solve again: %w", path, err)
	case r.Format == 0:
		return nil, fmt.Errorf("%s is not a summary of place's: solve again", path)
	}
	r.deriveHistory()
	return r, nil
}

var errStale = errors.New("is out of date")

func (r *receipt) stale(why string) error {
	return fmt.Errorf("%s %w: %s (%s, of %s): solve again", r.plan, errStale, why, summaryPath(r.plan), r.Time.Format(time.RFC3339))
}

// vouches fails unless the last run wrote this plan, for one set.
func (r *receipt) vouches() error {
	if r.Status != statusOK {
		return r.stale("the last run failed, and left an earlier plan in place")
	}
	if len(r.Sets) > 0 {
		return fmt.Errorf("%s holds the plans of several sets: solve each into a file of its own", r.plan)
	}
	return nil
}

const otherTerms = "the plan's summary shows that it was made under another policy, rule set or slot length"

func (in *input) sameTerms(r *receipt) bool {
	return r.Policy.Digest == in.policy.Digest && r.Rules == in.rules.Name && r.hasSlotsOf(in)
}

func (r *receipt) hasSlotsOf(in *input) bool {
	return cmp.Or(r.SlotMinutes, in.fleets[0].SlotMinutes) == in.fleets[0].SlotMinutes
}

// describes fails unless the summary is of this plan and these tables.
func (r *receipt) describes(planDigest string, inputs map[string]string) error {
	if planDigest != r.PlanDigest {
		return r.stale("it is not the file that its summary describes")
	}
	for _, table := range slices.Concat(slices.Sorted(maps.Keys(inputs)), slices.Sorted(maps.Keys(r.Inputs))) {
		if inputs[table] != r.Inputs[table] {
			return r.stale("it was made for other inputs: the table of " + table + " differs")
		}
	}
	return nil
}
