package planstore

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"place/internal/report"
	"place/solver"
)

// Report draws the plan as an HTML page. version is that of the program.
func (p *Plan) Report(ctx context.Context, version string) ([]byte, error) {
	in := p.reportInput(version)
	if p.summary != nil {
		in.Made, in.Forgone = p.summary.Time, p.summary.Forgone
	}
	if p.Checked.Valid() {
		p.addCosts(ctx, &in)
	}
	return report.Page(in)
}

func (p *Plan) reportInput(version string) report.Input {
	in := report.Input{
		Problem: p.Fleet.Problem, Rules: p.Input.Rules, Plan: p.Plan, Result: p.Checked, Name: filepath.Base(p.Path), Set: p.Fleet.Set,
		Digest: p.digest, Version: version, Policy: p.Input.Policy.Limits(), Warnings: p.Input.Warnings, Notes: p.notes,
	}
	if p.Fleet.DayUnknown {
		in.Notes = append(slices.Clip(in.Notes), fmt.Sprintf("the length of a slot is not known, so the times of day count %d minutes for each of the %d points: give --slot-minutes", p.Fleet.SlotMinutes, p.Fleet.Slots))
	}
	if p.Stale != nil {
		in.Stale = p.Stale.Error()
	}
	return in
}

// boundTime is the time to compute a bound that the summary lacks. A large fleet gets more, in proportion to its load time.
const boundTime = 1500 * time.Millisecond

// addCosts takes the cost before and the bound from the summary, if that was made under the same settings, and else works them out.
func (p *Plan) addCosts(ctx context.Context, in *report.Input) {
	if s := p.summary; s != nil && s.LowerBound != nil && s.SameSettings(p.Input) {
		in.CostBefore, in.Bound = s.CostBefore, s.LowerBound
		return
	}
	// Both fail only where the solver finds no plan. The page then leaves the figure out.
	options := func() solver.Options {
		return solver.Options{Seed: 1, Deadline: time.Now().Add(boundTime + 4*p.Fleet.LoadTime)}
	}
	if len(p.Plan.Moves) == 0 {
		in.CostBefore = new(p.Checked.Cost.Total())
	} else if before, err := solver.Before(ctx, p.Fleet.Problem, p.Input.Rules, options()); err == nil {
		in.CostBefore = &before
	}
	if bound, err := solver.Bound(ctx, p.Fleet.Problem, p.Input.Rules, options()); err == nil {
		in.Bound = &bound
	}
}
