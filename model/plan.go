package model

import (
	"cmp"
	"encoding/csv"
	"io"
	"slices"
	"strconv"

	"place/internal/table"
)

// Plan is a migration, followed by a schedule for the jobs.
type Plan struct {
	Moves   []Move
	Batches []Batch

	// BadLines are lines of the plan's file that are neither a move nor a batch. Any makes the plan invalid.
	BadLines []*InputError
}

// Move starts an instance on a machine, and stops it where it ran before.
type Move struct {
	Round    int // from 1; 0 in a sequence
	Instance InstanceID
	To       MachineID
	Line     int // in the plan's file, if it came from one
}

// Batch starts Count pieces of a task together on one machine.
type Batch struct {
	Task    TaskID
	Machine MachineID
	Start   int // minute of the day
	Count   int
	Line    int
}

// InOrder lists the moves as they are carried out: by round, and within one as they are listed.
func (plan *Plan) InOrder() []Move {
	return slices.SortedStableFunc(slices.Values(plan.Moves), func(a, b Move) int { return cmp.Compare(a.Round, b.Round) })
}

// Numbered returns the plan with a Line for each move and batch. One that has come from a
// file is returned as it is, and any other is copied, with the lines that Write would give it.
func (plan *Plan) Numbered() *Plan {
	if !slices.ContainsFunc(plan.Moves, func(m Move) bool { return m.Line == 0 }) && !slices.ContainsFunc(plan.Batches, func(b Batch) bool { return b.Line == 0 }) {
		return plan
	}
	numbered := &Plan{Moves: slices.Clone(plan.Moves), Batches: slices.Clone(plan.Batches), BadLines: plan.BadLines}
	for k := range numbered.Moves {
		numbered.Moves[k].Line = 1 + k
	}
	for k := range numbered.Batches {
		numbered.Batches[k].Line = 1 + len(plan.Moves) + k
	}
	return numbered
}

// After is the fleet once a plan's rounds, up to and including lastRound, have been carried out.
func (p *Problem) After(plan *Plan, lastRound int) *Problem {
	after := *p
	after.Instances = slices.Clone(p.Instances)
	for _, move := range plan.InOrder() {
		if move.Round <= lastRound {
			after.Instances[move.Instance].Home = move.To
		}
	}
	return &after
}

// SetSeparator is the line between two sets' plans in one file.
const SetSeparator = "#"

// Write writes the plan in the contest judge's strict form.
func (plan *Plan) Write(w io.Writer, p *Problem, rules RuleSet) error {
	out := csv.NewWriter(w)
	for _, m := range plan.Moves {
		fields := []string{strconv.Itoa(m.Round), table.EscapeFormula(p.Instances[m.Instance].Name), table.EscapeFormula(p.Machines[m.To].Name)}
		if rules.Sequential() {
			fields = fields[1:]
		}
		if err := out.Write(fields); err != nil {
			return err
		}
	}
	for _, b := range plan.Batches {
		fields := []string{table.EscapeFormula(p.Tasks[b.Task].Name), table.EscapeFormula(p.Machines[b.Machine].Name), strconv.Itoa(b.Start), strconv.Itoa(b.Count)}
		if err := out.Write(fields); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}
