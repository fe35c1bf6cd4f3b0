package planstore

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"place/internal/baseline"
	"place/internal/input"
	"place/internal/spare"
	"place/model"
	"place/score"
)

// Served is a plan whose free capacity a service hands out.
type Served struct {
	Dir  string // the folder of tables
	Set  string // empty for the set that the plan was made for
	Plan string
}

// Watch loads the plan again whenever it, its summary or its tables change.
func (s Served) Watch() *spare.Watch {
	return &spare.Watch{Load: s.Load, Files: func() []string {
		return append(input.Options{Dir: &s.Dir}.Paths(), s.Plan, SummaryPath(s.Plan))
	}}
}

// Load gives the fleet as its tables have it, with the moves that are still to be made.
// It returns a fleet and an error together if the plan is stale or invalid.
func (s Served) Load() (*spare.Fleet, error) {
	summary, err := readSummary(s.Plan)
	if err != nil {
		return nil, err
	}
	in, err := s.loadTables(summary)
	if err != nil {
		return nil, err
	}
	p := in.Fleets[0].Problem
	if err := p.RequireDay("to follow " + s.Plan + " through the day"); err != nil {
		return nil, fmt.Errorf("%w to place solve", err)
	}
	file, err := readPlanFile(s.Plan, in)
	if err != nil {
		return nil, err
	}
	whole := file.Plans[0]
	fleet := &spare.Fleet{Problem: p, Rules: in.Rules, Plan: whole}
	if summary == nil || summary.Inputs["instances"] != p.Digests["instances"] {
		fleet.Plan = spare.Unfinished(p, in.Rules, whole)
	}
	var stale error
	if summary != nil {
		if losses := summary.lossesIn(in); len(losses) > 0 {
			fleet.Unfit = true
			return fleet, summary.stale(losses[0])
		}
		stale = summary.checkDuringRollout(file, p)
		if stale == nil {
			return fleet, nil
		}
	}
	if result := score.Check(p, in.Rules, whole); !result.ValidButForGain() && !score.Check(p, in.Rules, fleet.Plan).ValidButForGain() {
		fleet.Unfit = true
		return fleet, cmp.Or(stale, fmt.Errorf("%s is invalid: %v", s.Plan, result.Violations[0]))
	}
	return fleet, stale
}

// loadTables takes the policy from the plan's summary, and not from its file, which may be on another machine.
func (s Served) loadTables(summary *Summary) (*input.Input, error) {
	o, set := input.Options{Dir: &s.Dir}, s.Set
	if summary != nil {
		if stored := cmp.Or(summary.Kept, summary.settings()); stored.Policy.Digest != "" { // a run may fail before it has a policy
			o.Rules, o.SlotMinutes, o.PolicyFile, o.Overrides = stored.Rules, stored.SlotMinutes, os.DevNull, stored.Policy.Settings
			set = cmp.Or(set, stored.Set)
		}
	}
	if set != "" {
		o.Sets = []string{strings.TrimSpace(set)}
	}
	return input.Load(o)
}

// lossesIn compares the tables with those of the last success. One that is cut short would show room that is not there.
func (s *Summary) lossesIn(in *input.Input) []string {
	read := baselineInput(in, in.Fleets[0])
	read.Unread = []string{"labels", baseline.Policy}
	if k := slices.IndexFunc(s.Baselines, func(b baseline.Baseline) bool { return b.Set == read.Set }); k >= 0 {
		return s.Baselines[k].Losses(read)
	}
	return nil
}

// checkDuringRollout is like checkUsable and checkDigests, but lets the instance table change, as it does when the plan is carried out.
func (s *Summary) checkDuringRollout(file *model.PlanFile, p *model.Problem) error {
	tables, plan := maps.Clone(p.Digests), file.Plans[0]
	tables["labels"] = s.Inputs["labels"] // the limits that need them have no bearing on free capacity
	// The moves of instances that are gone are bad lines. After too many, the rest of the plan is not read.
	if len(plan.Moves)+len(plan.Batches)+len(plan.BadLines) == s.Moves+s.Batches {
		tables["instances"] = s.Inputs["instances"]
	}
	return cmp.Or(s.checkUsable(), s.checkDigests(file.Digest, tables))
}
