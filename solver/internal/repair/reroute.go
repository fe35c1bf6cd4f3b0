package repair

import (
	"place/internal/random"
	"place/migrate"
	"place/model"
)

// tryRerouting considers other routes for some of the instances that move to, from or through m.
func (w *worker) tryRerouting(m model.MachineID) {
	if w.l.Rounds() == 0 {
		return
	}
	visitors, left := w.visitors(m), w.Params.Reroutes
	random.Shuffle(&w.random, visitors)
	for _, i := range visitors {
		if left > 0 && w.l.MovesOf(i) > 0 && w.l.Home(i) != model.NoMachine && !w.resting(i) {
			w.tryRoutes(i)
			left--
		}
	}
}

// tryRoutes considers that a moved instance stays home, that it moves in each round, and that it parks on a random machine.
func (w *worker) tryRoutes(i model.InstanceID) {
	now, rounds := w.l.Route(i), w.l.Rounds()
	if w.mayReturn(i) {
		w.consider(change{i, w.l.Redirect(i, w.l.Home(i), 0)})
	}
	for round := range int8(rounds) {
		if route := (migrate.Route{To: now.To, Park: model.NoMachine, Leave: round, Arrive: round}); route != now {
			w.consider(change{i, route})
		}
	}
	if rounds < 2 {
		return
	}
	if route, possible := w.l.DrawParking(i, &w.random); possible {
		w.consider(change{i, route})
	}
}
