package main

import (
	"cmp"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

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

// load takes the policy from the plan's summary, and not from its file, which may be on another machine.
func (s servedPlan) load() (*spare.Fleet, error) {
	made, err := readReceipt(s.plan)
	if err != nil {
		return nil, err
	}
	f, quiet := inputFlags{slotMinutes: model.DefaultSlotMinutes}, &cobra.Command{}
	quiet.SetErr(io.Discard)
	if made != nil && made.Policy.Digest != "" { // a run may fail before it has one
		f = inputFlags{rules: made.Rules, slotMinutes: made.SlotMinutes, policy: policyFlags{path: os.DevNull, over: made.Policy.Settings}}
		s.set = cmp.Or(s.set, made.Set)
	}
	if s.set != "" {
		f.sets = []string{s.set}
	}
	in, err := f.load(quiet, []string{s.fleet})
	if err != nil {
		return nil, err
	}
	p := in.fleets[0].Problem
	file, err := model.ReadPlans(s.plan, []*model.Problem{p}, in.rules)
	if err != nil {
		return nil, err
	}
	if made != nil {
		delete(made.Inputs, "labels") // the limits that need them have no bearing on free capacity
		err = cmp.Or(made.vouches(), made.describes(file.Digest, p.Digests))
	}
	if result := score.Check(p, in.rules, file.Plans[0]); !result.ValidButForGain() {
		return nil, cmp.Or(err, fmt.Errorf("%s is invalid: %v", s.plan, result.Violations[0]))
	}
	return &spare.Fleet{Problem: p, Rules: in.rules, Plan: file.Plans[0]}, err
}
