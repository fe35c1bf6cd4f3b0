// Package rollout turns a valid plan into the steps that an operator carries out, one round at a time.
package rollout

import (
	"fmt"
	"slices"
	"strings"

	"place/model"
	"place/score"
)

// Step starts an instance on a machine, and then stops it where it ran.
type Step struct {
	App      string `json:"app"`
	Instance string `json:"instance"`
	From     string `json:"from"` // empty if it ran nowhere
	To       string `json:"to"`
}

// Round is what there is to do in one round.
type Round struct {
	Steps []Step   `json:"steps"`
	Done  int      `json:"done"` // steps that are left out because they are done already
	Notes []string `json:"notes,omitempty"`
}

// List gives a round's steps. Under sequential rules all steps are in round 0, and their order matters.
func List(p *model.Problem, plan *model.Plan, round int) *Round {
	r, where := &Round{Steps: []Step{}}, p.After(plan, round-1).Instances
	for _, move := range plan.Moves {
		if inst := &where[move.Instance]; move.Round == round {
			step := Step{App: p.Apps[inst.App].Name, Instance: inst.Name, To: p.Machines[move.To].Name}
			if inst.Home != model.NoMachine {
				step.From = p.Machines[inst.Home].Name
			}
			r.Steps, inst.Home = append(r.Steps, step), move.To
		}
	}
	return r
}

// UnsafeError says why a round must not go on.
type UnsafeError struct {
	Cause   string
	Details []string
}

func (e *UnsafeError) Error() string {
	const shown = 20
	lines := slices.Concat([]string{e.Cause + ":"}, e.Details[:min(len(e.Details), shown)])
	if len(e.Details) > shown {
		lines = append(lines, fmt.Sprintf("and %d more", len(e.Details)-shown))
	}
	return strings.Join(lines, "\n  ")
}

// If more than one in missingOneIn instances is missing from an export, a truncated export is likelier than churn.
const missingOneIn = 10

// Remaining is like List, but starts from the current export of the fleet. It leaves out the steps that are done, and checks
// that the rest of the plan is still valid. The error is an *UnsafeError, unless the problem is invalid or the plan has
// unknown ids.
func Remaining(p *model.Problem, rules model.RuleSet, plan *model.Plan, round int, current *model.Export) (*Round, error) {
	if err := plan.CheckIDs(p); err != nil {
		return nil, err
	}
	// Line numbers keep the moves in order, and tell a move's violations from those of the end state.
	plan = plan.Numbered()
	now := p.WithInstances(current.Instances)
	now.Policy = now.Policy.Unbudgeted()
	// score.Check would report an invalid problem as a violation with no line number, which below is only a note.
	if _, err := now.Validated(rules); err != nil {
		return nil, err
	}
	t := &tracker{p: p, now: now, round: round, rest: model.Plan{Batches: plan.Batches}}
	if gone := t.follow(plan); len(gone) > min(1+len(p.Instances)/missingOneIn, max(len(p.Instances)-1, 0)) {
		return nil, &UnsafeError{fmt.Sprintf("the export lacks %d of the %d instances, so it may be cut short; export again", len(gone), len(p.Instances)), gone}
	}
	if len(t.late) > 0 {
		return nil, &UnsafeError{fmt.Sprintf("round %d cannot start before the earlier ones are done", round), t.late}
	}
	moveLines, arrivals := map[int]bool{}, map[model.MachineID]bool{}
	for _, move := range t.rest.Moves {
		moveLines[move.Line], arrivals[move.To] = true, true
	}
	var unsafe []string
	for _, s := range current.Strangers {
		if arrivals[s.Machine] {
			unsafe = append(unsafe, fmt.Sprintf("%v, so the moves to %s cannot be checked", s, p.Machines[s.Machine].Name))
		} else {
			t.notes = append(t.notes, fmt.Sprintf("%v, so the row is left out", s))
		}
	}
	for _, v := range score.Check(now, rules, &t.rest).Violations {
		if moveLines[v.Line] {
			unsafe = append(unsafe, v.String())
		} else {
			t.notes = append(t.notes, "after the plan: "+v.String())
		}
	}
	if len(unsafe) > 0 {
		return nil, &UnsafeError{"the fleet has changed so that the remaining moves are not valid; export and solve again", unsafe}
	}
	r := List(now, &t.rest, round)
	r.Done, r.Notes = t.done, t.notes
	return r, nil
}
