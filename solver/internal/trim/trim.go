// Package trim takes out of a finished plan the moves that do not pay.
package trim

import (
	"context"
	"slices"

	"place/internal/objective"
	"place/migrate"
	"place/model"
	"place/score"
)

// Run leaves at home each instance that can stay there validly, adds to no breach, and costs no more than
// its moves do. It counts exactly, with the jobs where they are. l is the ledger that the plan's moves came from.
//
// It changes the plan, and returns the change in cost. The plan is valid whenever ctx ends.
func Run(ctx context.Context, l *migrate.Ledger, o *objective.Objective, plan *model.Plan) (change float64) {
	const rounding = 1e-9
	if len(plan.Moves) == 0 || ctx.Err() != nil {
		return 0
	}
	t := newTrimmer(l.Problem, o, plan)
	changedIn := make([]int, len(t.p.Machines)) // the last pass that changed each
	for pass, again := 1, true; again && ctx.Err() == nil; pass++ {
		again = false
		for k, inst := range t.p.Instances {
			i := model.InstanceID(k)
			route, home, end := t.trace.Route(i), inst.Home, t.trace.End(i)
			if len(route) == 0 || t.unmoved[i] || home == model.NoMachine || max(changedIn[home], changedIn[end]) < pass-1 {
				continue
			}
			if end != home && changedIn[home] == 0 && !l.Fits(home, inst.App) { // far quicker, and most fail here
				continue
			}
			if ctx.Err() != nil {
				break
			}
			if t.couldStay(i, o.MoveCost*float64(len(route))+rounding) {
				changedIn[home] = pass
				for _, move := range route {
					changedIn[move.To] = pass
				}
				change += t.keepHome(i)
				again = true
			}
		}
	}
	plan.Moves = slices.DeleteFunc(plan.Moves, func(m model.Move) bool { return t.unmoved[m.Instance] })
	return change
}

type trimmer struct {
	*endState
	unmoved []bool // by instance: its moves have been taken out
}

func newTrimmer(p *model.Problem, o *objective.Objective, plan *model.Plan) *trimmer {
	return &trimmer{newEndState(p, o, score.Follow(p, o.RuleSet, plan)), make([]bool, len(p.Instances))}
}

// couldStay reports whether an instance may stay home, and the cost would rise by at most maxRise.
// The tests go from quick to slow.
func (t *trimmer) couldStay(i model.InstanceID, maxRise float64) bool {
	inst, end := &t.p.Instances[i], t.trace.End(i)
	home := inst.Home
	if !t.trace.Eligible().MayStay(i) {
		return false
	}
	if end == home {
		return t.hasRoomAtHome(i)
	}
	if !t.limitsAllow(inst.App, end, home) {
		return false
	}
	// The end machine can save no more than its excess, or all of its cost if it empties.
	maxSaving := t.cost(end) - t.fixedCost(end, -1)
	if t.fixedCost(home, 1)-t.fixedCost(home, 0)-maxSaving > maxRise {
		return false
	}
	rise := t.costWith(home, inst.App, 1) - t.cost(home)
	return rise-maxSaving <= maxRise && rise+t.costWith(end, inst.App, -1)-t.cost(end) <= maxRise && t.hasRoomAtHome(i)
}

// hasRoomAtHome asks the checker, since staying must also leave room for every arrival in the rounds.
func (t *trimmer) hasRoomAtHome(i model.InstanceID) bool {
	home := t.p.Instances[i].Home
	valid, breach := t.trace.CheckUnmoved(home, func(other model.InstanceID) bool { return other == i || t.unmoved[other] })
	if !valid || breach == 0 {
		return valid
	}
	_, before := t.trace.CheckUnmoved(home, func(other model.InstanceID) bool { return t.unmoved[other] })
	return breach <= before
}

// keepHome returns the change in cost.
func (t *trimmer) keepHome(i model.InstanceID) float64 {
	inst, end := &t.p.Instances[i], t.trace.End(i)
	before := t.cost(inst.Home) + t.cost(end)
	t.add(inst.App, end, -1)
	t.add(inst.App, inst.Home, 1)
	t.unmoved[i] = true
	return t.cost(inst.Home) + t.cost(end) - before
}
