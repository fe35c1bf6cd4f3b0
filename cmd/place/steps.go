package main

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"place/internal/present"
	"place/model"
	"place/rollout"
)

type stepsFlags struct {
	input             inputFlags
	round             int
	current           string
	json, spreadsheet bool
}

func stepsCommand() *cobra.Command {
	var f stepsFlags
	cmd := &cobra.Command{
		Use:   "steps DIR PLAN --round N",
		Short: "List what to do in one round of a plan",
		Long: `List one round's moves as CSV: app, instance, from, to. A plan that is invalid,
or whose summary is for other inputs, is refused.

With --current, leave out what is done, and check the rest against the fleet as it is now.`,
		Example: `  place steps demo demo/plan.csv --round 1
  place steps demo demo/plan.csv --round 1 --current demo/instance_deploy.csv --json`,
		RunE: f.run,
	}
	f.input.register(cmd)
	cmd.Flags().IntVar(&f.round, "round", 0, "which round, from 1")
	cmd.Flags().StringVar(&f.current, "current", "", "a fresh export of the instances, in this `file`")
	cmd.Flags().BoolVar(&f.json, "json", false, "print the steps as JSON")
	cmd.Flags().BoolVar(&f.spreadsheet, "spreadsheet", false, "put ' before an id that starts with =, +, - or @, so that a spreadsheet shows it as text")
	cmd.MarkFlagsMutuallyExclusive("json", "spreadsheet")
	return cmd
}

func (f *stepsFlags) run(cmd *cobra.Command, args []string) error {
	p, err := f.input.loadValidPlan(cmd, args)
	if err != nil {
		return err
	}
	if err := checkRound(cmd, p.Input.Rules, "round", f.round, 1); err != nil {
		return err
	}
	round := rollout.List(p.Fleet.Problem, p.Plan, f.round)
	if cmd.Flags().Changed("current") {
		export, err := p.Input.ReadExport(f.current)
		if err != nil {
			return err
		}
		round, err = rollout.Remaining(p.Fleet.Problem, p.Input.Rules, p.Plan, f.round, export)
		if err != nil {
			return err
		}
		for _, note := range round.Notes {
			cmd.PrintErrln("warning:", note)
		}
		cmd.PrintErrf("%s done, %d to go\n", present.Plural(round.Done, "step"), len(round.Steps))
	}
	result := steps{f.round, round, f.spreadsheet}
	if !f.json && !f.spreadsheet {
		for _, row := range result.rows() {
			if k := slices.IndexFunc(row, model.CouldRun); k >= 0 {
				return fmt.Errorf("a spreadsheet could run the id %q as a formula: give --json for the exact ids, or --spreadsheet to mark them as text", row[k])
			}
		}
	}
	return present.Write(cmd.OutOrStdout(), result, f.json)
}

// steps is the command's result, and the shape of its --json.
type steps struct {
	Number int `json:"round,omitempty"`
	*rollout.Round

	spreadsheet bool
}

func (s steps) rows() [][]string {
	rows := [][]string{{"app", "instance", "from", "to"}}
	for _, step := range s.Steps {
		rows = append(rows, []string{s.cell(step.App), s.cell(step.Instance), s.cell(step.From), s.cell(step.To)})
	}
	return rows
}

func (s steps) cell(id string) string {
	if s.spreadsheet && model.LooksLikeFormula(id) {
		return "'" + id
	}
	return id
}

func (s steps) Text() string {
	var text strings.Builder
	_ = csv.NewWriter(&text).WriteAll(s.rows()) // a Builder cannot fail
	return text.String()
}
