// Package spare finds what a plan leaves free for work that it does not know of.
package spare

import (
	"time"

	"place/model"
	"place/score"
)

// Fleet is a problem with a valid plan.
type Fleet struct {
	*model.Problem
	Rules model.RuleSet
	Plan  *model.Plan

	trace *score.Trace
}

// Room is CPU and memory, in the tables' units.
type Room [model.Memory + 1]model.Amount

// Day is a machine's CPU under the line and its memory, each within its ceiling, and what the plan leaves of them in each minute.
// One that takes no jobs has none.
func (f *Fleet) Day(m model.MachineID) (total Room, free []Room) {
	free = make([]Room, f.Minutes())
	if f.Machines[m].Status != model.Available {
		return total, free
	}
	line := model.Amount(f.Rules.Line*float64(f.Machines[m].Capacity[model.CPU]) + 0.5)
	total = Room{min(line, f.Usable(m, model.CPU)), f.Usable(m, model.Memory)}
	for r, load := range f.follow().Day(m).Total {
		for minute := range free {
			free[minute][r] = max(0, total[r]-load[minute])
		}
	}
	return total, free
}

// InUse reports whether the plan pays for a machine.
func (f *Fleet) InUse(m model.MachineID) bool { return f.follow().InUse(m) }

func (f *Fleet) follow() *score.Trace {
	if f.trace == nil {
		f.trace = score.Follow(f.Problem, f.Rules, f.Plan)
	}
	return f.trace
}

// At picks the minute of a plan's day, which starts at local midnight.
func At[T any](day []T, now time.Time) T { return day[(60*now.Hour()+now.Minute())%len(day)] }
