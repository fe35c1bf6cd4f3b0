// Package spare finds what a plan leaves free for work that it does not know of.
package spare

import (
	"place/model"
	"place/score"
)

// Fleet is a problem with a plan whose moves are still to be made.
type Fleet struct {
	*model.Problem
	Rules model.RuleSet
	Plan  *model.Plan
	// Unfit says that the plan is not valid on these tables, or that they look cut short. Such a fleet may only lower an Offer.
	Unfit bool

	trace *score.Trace
}

// Room is CPU and memory, in the tables' units. Memory that they give with suffixes is in megabytes: see model.Bytes.
type Room [model.Memory + 1]model.Amount

// Day is a machine's CPU under the CPU target and its memory, each within its ceiling, and what the plan leaves of them in each minute.
// The rollout may be at any point, so that is the least of what is free at the start, in each round, and at the end
// beside the jobs. A machine that takes no jobs has none.
func (f *Fleet) Day(m model.MachineID) (total Room, free []Room) {
	free = make([]Room, f.Minutes())
	if !f.follow().Eligible().Open(m) {
		return total, free
	}
	target := model.Amount(f.Rules.TargetCPU*float64(f.Machines[m].Capacity[model.CPU]) + 0.5)
	total = Room{min(target, f.Usable(m, model.CPU)), f.Usable(m, model.Memory)}
	peak := f.follow().PeakLoad(m)
	for r, load := range f.follow().Day(m).Total {
		for minute := range free {
			free[minute][r] = max(0, total[r]-max(load[minute], peak[r][minute/f.SlotMinutes]))
		}
	}
	return total, free
}

// CarriedOut is the fleet once all the moves are made.
func (f *Fleet) CarriedOut() *Fleet {
	return &Fleet{Problem: f.After(f.Plan, model.MaxRounds), Rules: f.Rules, Plan: &model.Plan{Batches: f.Plan.Batches}}
}

// InUse reports whether the plan pays for a machine.
func (f *Fleet) InUse(m model.MachineID) bool { return f.follow().InUse(m) }

func (f *Fleet) follow() *score.Trace {
	if f.trace == nil {
		f.trace = score.Follow(f.Problem, f.Rules, f.Plan)
	}
	return f.trace
}
