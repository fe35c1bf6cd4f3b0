package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"place/internal/baseline"
	"place/internal/spare"
	"place/model"
	"place/score"
)

// servedPlan is a plan whose free capacity a service hands out.
type servedPlan struct{ fleet, set, plan string }

func (s servedPlan) watch() *spare.Watch {
	return &spare.Watch{Load: s.load, Files: func() []string {
		return append((&inputFlags{}).inReach([]string{s.fleet}), s.plan, summaryPath(s.plan))
	}}
}

// load gives the fleet as its tables have it, with the moves that are still to be made.
func (s servedPlan) load() (*spare.Fleet, error) {
	made, err := readReceipt(s.plan)
	if err != nil {
		return nil, err
	}
	in, err := s.loadTables(made)
	if err != nil {
		return nil, err
	}
	p := in.fleets[0].Problem
	if err := p.RequireDay("to follow " + s.plan + " through the day"); err != nil {
		return nil, fmt.Errorf("%w to place solve", err)
	}
	file, err := model.ReadPlans(s.plan, []*model.Problem{p}, in.rules)
	if err != nil {
		return nil, err
	}
	whole := file.Plans[0]
	fleet := &spare.Fleet{Problem: p, Rules: in.rules, Plan: whole}
	if made == nil || made.Inputs["instances"] != p.Digests["instances"] {
		fleet.Plan = spare.Unfinished(p, in.rules, whole)
	}
	var stale error
	if made != nil {
		if losses := made.lossesIn(in); len(losses) > 0 {
			fleet.Unfit = true
			return fleet, made.stale(losses[0])
		}
		if stale = made.holdsThroughRollout(file, p); stale == nil {
			return fleet, nil
		}
	}
	if result := score.Check(p, in.rules, whole); !result.ValidButForGain() && !score.Check(p, in.rules, fleet.Plan).ValidButForGain() {
		fleet.Unfit = true
		return fleet, cmp.Or(stale, fmt.Errorf("%s is invalid: %v", s.plan, result.Violations[0]))
	}
	return fleet, stale
}

// loadTables takes the policy from the plan's summary, and not from its file, which may be on another machine.
func (s servedPlan) loadTables(made *receipt) (*input, error) {
	f, quiet := inputFlags{}, &cobra.Command{}
	quiet.SetErr(io.Discard)
	if made != nil {
		if t := cmp.Or(made.Kept, &made.terms); t.Policy.Digest != "" { // a run may fail before it has one
			f = inputFlags{rules: t.Rules, slotMinutes: t.SlotMinutes, policy: policyFlags{path: os.DevNull, over: t.Policy.Settings}}
			s.set = cmp.Or(s.set, t.Set)
		}
	}
	if s.set != "" {
		f.sets = []string{s.set}
	}
	return f.load(quiet, []string{s.fleet})
}

// lossesIn compares the tables with those of the last success. One that is cut short would show room that is not there.
func (r *receipt) lossesIn(in *input) []string {
	read := in.baselineInput(in.fleets[0])
	read.Unread = []string{"labels", baseline.Policy}
	if k := slices.IndexFunc(r.Baselines, func(b baseline.Baseline) bool { return b.Set == read.Set }); k >= 0 {
		return r.Baselines[k].Losses(read)
	}
	return nil
}

// holdsThroughRollout is like vouches and describes, but lets the instance table change, as it does when the plan is carried out.
func (r *receipt) holdsThroughRollout(file *model.PlanFile, p *model.Problem) error {
	tables, plan := maps.Clone(p.Digests), file.Plans[0]
	tables["labels"] = r.Inputs["labels"] // the limits that need them have no bearing on free capacity
	// The moves of instances that are gone are bad lines. After too many, the rest of the plan is not read.
	if len(plan.Moves)+len(plan.Batches)+len(plan.BadLines) == r.Moves+r.Batches {
		tables["instances"] = r.Inputs["instances"]
	}
	return cmp.Or(r.vouches(), r.describes(file.Digest, tables))
}
