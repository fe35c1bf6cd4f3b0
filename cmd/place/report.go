package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"place/internal/output"
	"place/internal/planstore"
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
	p, err := f.input.loadPlan(cmd, args, planstore.LoadEvenIfStale)
	if err != nil {
		return err
	}
	if err := planstore.CheckReportPath(f.output, p.Path, p.Input.Options.Paths()); err != nil {
		return err
	}
	page, err := p.Report(cmd.Context(), version())
	if err == nil {
		err = output.Write(p.Input.Access(p.Path), output.File{Path: f.output, Data: page})
	}
	if err != nil {
		return err
	}
	announce(cmd, fmt.Appendf(nil, "wrote %s (%.1f MB)\n", f.output, float64(len(page))/1e6))
	return cmp.Or(p.Stale, checkValid(cmd, p))
}
