package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"place/internal/output"
	"place/internal/report"
	"place/solver"
)

type reportFlags struct {
	input  inputFlags
	output string
}

func reportCommand() *cobra.Command {
	var f reportFlags
	cmd := &cobra.Command{
		Use:   "report DIR PLAN -o FILE",
		Short: "Draw a plan as one HTML page, for whoever approves it",
		Long: `Write one page that opens offline: cost and gap, CPU over the day, every machine and
job, the apps most disturbed, the machines that can be switched off, and a search.

A plan that is invalid or out of date gets a page that says so first, and exit code 1.`,
		Example: "  place report demo demo/plan.csv -o demo/report.html",
		RunE:    f.run,
	}
	f.input.register(cmd)
	cmd.Flags().StringVarP(&f.output, "output", "o", "", "the `file` to write the page to")
	return cmd
}

func (f *reportFlags) run(cmd *cobra.Command, args []string) error {
	if f.output == "" || f.output == "-" {
		return usageError(cmd, "-o is missing: name the file to write the page to")
	}
	p, err := f.input.readPlanned(cmd, args, false)
	if err != nil {
		return err
	}
	if err := checkReportOutput(f.output, p.path, f.input.inReach(args[:len(args)-1])); err != nil {
		return err
	}
	in := p.reportInput()
	if p.made != nil {
		in.Made, in.Forgone = p.made.Time, p.made.Forgone
	}
	if p.result.Valid() {
		p.addCosts(cmd.Context(), &in)
	}
	page, err := report.Page(in)
	if err == nil {
		err = output.Write(p.access(p.path), output.File{Path: f.output, Data: page})
	}
	if err != nil {
		return err
	}
	announce(cmd, fmt.Appendf(nil, "wrote %s (%.1f MB)\n", f.output, float64(len(page))/1e6))
	return cmp.Or(p.stale, p.checkValid(cmd))
}

// checkReportOutput also spares a file that is no page, such as another plan: -o names the plan in other commands.
func checkReportOutput(path, plan string, others []string) error {
	if err := checkSideOutput(path, plan, others); err != nil {
		return err
	}
	if info, err := os.Stat(path); err == nil && info.Size() > 0 && !pageName.MatchString(path) {
		return fmt.Errorf("%s exists, and its name does not end in .html: name another file, or remove it", path)
	}
	return nil
}

var pageName = regexp.MustCompile(`(?i)\.html?(\.gz)?$`)

func (p *planned) reportInput() report.Input {
	in := report.Input{
		Problem: p.Problem, Rules: p.rules, Plan: p.plan, Result: p.result, Name: filepath.Base(p.path), Set: p.fleets[0].set,
		Digest: p.digest, Version: version(), Policy: p.policy.Settings.Describe(), Warnings: p.warnings, Notes: p.notes,
	}
	if p.DayUnknown {
		in.Notes = append(slices.Clip(in.Notes), fmt.Sprintf("the length of a slot is not known, so the times of day count %d minutes for each of the %d points: give --slot-minutes", p.SlotMinutes, p.Slots))
	}
	if p.stale != nil {
		in.Stale = p.stale.Error()
	}
	return in
}

// boundTime is how long a plan without a summary waits for a bound, beyond a few times the loading of its tables.
const boundTime = 1500 * time.Millisecond

// addCosts takes the cost before and the bound from the summary, if that was made under the same terms, and else works them out.
func (p *planned) addCosts(ctx context.Context, in *report.Input) {
	if r := p.made; r != nil && r.LowerBound != nil && p.sameTerms(r) {
		in.CostBefore, in.Bound = r.CostBefore, r.LowerBound
		return
	}
	// Both fail only where the solver finds no plan. The page then goes without.
	options := func() solver.Options {
		return solver.Options{Seed: 1, Deadline: time.Now().Add(boundTime + 4*p.fleets[0].loadTime)}
	}
	if len(p.plan.Moves) == 0 {
		in.CostBefore = new(p.result.Cost.Total())
	} else if before, err := solver.Before(ctx, p.Problem, p.rules, options()); err == nil {
		in.CostBefore = &before
	}
	if bound, err := solver.Bound(ctx, p.Problem, p.rules, options()); err == nil {
		in.Bound = &bound
	}
}

// ownReport is the page for a plan that has just been made.
func ownReport(s *summary) ([]byte, error) {
	p := s.fresh
	p.path, p.digest = s.Plan, s.PlanDigest
	in := p.reportInput()
	in.Made, in.Forgone, in.CostBefore, in.Bound = s.Time, s.Forgone, s.CostBefore, s.LowerBound
	return report.Page(in)
}
