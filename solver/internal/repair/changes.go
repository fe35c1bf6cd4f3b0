package repair

import (
	"slices"

	"place/migrate"
	"place/model"
)

// change is a route for an instance.
type change struct {
	instance model.InstanceID
	route    migrate.Route
}

// journal is what it takes to judge an attempt, and to undo it.
type journal struct {
	before   map[model.InstanceID]bool // the instances in routes
	routes   []change                  // as they were before the attempt
	machines []model.MachineID         // that it has touched
	cost     float64                   // of those, before
}

// affected lists the machines on which the changes book or free something. The next call reuses the list.
func (w *worker) affected(changes []change) []model.MachineID {
	list := w.affectedMachines[:0]
	for _, c := range changes {
		old := w.l.Route(c.instance)
		for _, m := range [...]model.MachineID{old.To, c.route.To, old.Park, c.route.Park, w.l.Home(c.instance)} {
			if m != model.NoMachine && !slices.Contains(list, m) && w.l.Holds(c.instance, old, m) != w.l.Holds(c.instance, c.route, m) {
				list = append(list, m)
			}
		}
	}
	w.affectedMachines = list
	return list
}

// evaluate is, exactly, what the changes would add to what the search minimizes.
func (w *worker) evaluate(changes []change) (added float32) {
	machines := w.affected(changes)
	for _, m := range machines {
		s := w.machine(m)
		added -= w.penalty(m, s.overload, s.interfering)
	}
	added -= w.budgetPenalty()
	w.undo = w.undo[:0]
	for _, c := range changes {
		w.undo = append(w.undo, change{c.instance, w.l.Route(c.instance)})
		added -= w.countPenalty(c.instance) + w.movePenalty*float32(w.l.MovesOf(c.instance))
		w.force(c)
		added += w.countPenalty(c.instance) + w.movePenalty*float32(w.l.MovesOf(c.instance))
	}
	added += w.budgetPenalty()
	for _, m := range machines {
		w.rows.room(w.room, w.l, w.Objective, m)
		added += w.penalty(m, w.overload(w.room, w.machines[m].weights), w.countInterfering(m, changes))
	}
	for _, c := range w.undo {
		w.force(c)
	}
	return added
}

func (w *worker) force(c change) {
	w.steps += 6 + int64(w.rows.total)/32
	w.shard.Force(c.instance, c.route)
}

// apply makes the changes, and notes them in the journal.
func (w *worker) apply(changes []change) {
	machines, j := w.affected(changes), &w.journal
	for _, m := range machines {
		if s := &w.machines[m]; !s.touched {
			s.touched, j.machines, j.cost = true, append(j.machines, m), j.cost+w.cost(m)
		}
	}
	for _, c := range changes {
		if !j.before[c.instance] {
			j.before[c.instance], j.routes = true, append(j.routes, change{c.instance, w.l.Route(c.instance)})
		}
		w.force(c)
		w.restsTo[c.instance] = w.iterations + int64(1+w.random.Below(w.maxRest))
	}
	for _, m := range machines {
		w.machines[m].interfering = w.countInterfering(m, changes)
		w.changed(m)
		w.suspect(m)
	}
}

// changed drops what was derived from m's contents.
func (w *worker) changed(m model.MachineID) {
	s := &w.machines[m]
	s.current = false
	if s.bundles != nil {
		s.bundles.current = false
	}
}

func (w *worker) cost(m model.MachineID) float64 { return w.l.Cost(w.Objective, m) }

// added is what the attempt has added to the cost and to the moves.
func (w *worker) added() (cost float64, moves int) {
	for _, m := range w.journal.machines {
		cost += w.cost(m)
	}
	return cost - w.journal.cost, w.movesLeftBefore - w.shard.MovesLeft()
}

// end keeps the attempt or undoes it. Either way the ledger must then be valid.
func (w *worker) end(keep bool) {
	j := &w.journal
	for _, c := range j.routes {
		if !keep {
			w.force(c)
		}
		delete(j.before, c.instance)
		w.restsTo[c.instance] = 0
	}
	for _, m := range j.machines {
		w.machines[m].touched, w.machines[m].interfering = false, 0
		if !keep {
			w.changed(m)
		}
	}
	for _, m := range w.suspects {
		w.machines[m].suspect = false
	}
	j.routes, j.machines, j.cost, w.suspects = j.routes[:0], j.machines[:0], 0, w.suspects[:0]
	w.movesWithheld, w.movesLeftBefore = 0, w.shard.MovesLeft()
	w.fadeWeights(0)
}
