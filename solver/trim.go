package solver

import (
	"context"
	"slices"

	"place/internal/budget"
	"place/model"
	"place/score"
)

// trim takes out of the best plan the moves of each instance that could stay
// home at no more than their cost. It counts exactly, and with the jobs where they are.
// The plan is valid after each instance, so it stops when the deadline leaves only the time for the check.
func (s *search) trim() {
	const rounding = 1e-9
	c := s.best
	ctx, cancel := until(context.Background(), budget.Budget{Deadline: s.Deadline}.Sooner(s.checkTime()).Deadline)
	defer cancel()
	if len(c.plan.Moves) == 0 || ctx.Err() != nil {
		return
	}
	whatIf := score.NewWhatIf(s.p, s.rules, c.plan)
	changed := make([]int, len(s.p.Machines)) // the last pass in which each was
	for pass, again := 1, true; again && ctx.Err() == nil; pass++ {
		again = false
		for k, inst := range s.p.Instances {
			i, home := model.InstanceID(k), inst.Home
			stops, end := whatIf.Stops(i), whatIf.End(i)
			if len(stops) == 0 || home == model.NoMachine || max(changed[home], changed[end]) < pass-1 {
				continue
			}
			if end != home && changed[home] == 0 && !c.ledger.Fits(home, inst.App) { // far quicker, and most fail here
				continue
			}
			if ctx.Err() != nil {
				break
			}
			if whatIf.SavesAtMost(i, s.p.Policy.MoveCost*float64(len(stops))+rounding) {
				for _, m := range append(stops, home) {
					changed[m] = pass
				}
				c.cost += whatIf.Stay(i)
				again = true
			}
		}
	}
	c.plan.Moves = slices.DeleteFunc(c.plan.Moves, func(m model.Move) bool { return len(whatIf.Stops(m.Instance)) == 0 })
}
