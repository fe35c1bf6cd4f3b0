package solver

import (
	"slices"

	"place/model"
	"place/score"
)

// trim takes out of the best plan the moves of each instance that could stay
// home at no more than their cost. It counts exactly, and with the jobs where they are.
func (s *search) trim() {
	const rounding = 1e-9
	c := s.best
	if len(c.plan.Moves) == 0 {
		return
	}
	whatIf := score.NewWhatIf(s.p, s.rules, c.plan)
	changed := make([]int, len(s.p.Machines)) // the last pass in which each was
	for pass, again := 1, true; again; pass++ {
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
