package migrate

import "place/model"

// TargetAssignment returns the end state alone: a ledger without rounds, in which an instance
// may go wherever it fits and the policy allows. It has no Moves.
func (l *Ledger) TargetAssignment() *Ledger {
	d := l.blank()
	d.end, d.top, d.targetRounds = 0, l.top-l.end, l.end
	for i, inst := range l.instances {
		d.instances[i].route = direct(inst.route.To, 0)
	}
	d.rebuild()
	return d
}

// Rounds is how many rounds the ledger tracks: 0 in a TargetAssignment.
func (l *Ledger) Rounds() int { return l.end }

// Sequential reports whether the rounds stand for a sequence of moves, so that they may be committed.
func (l *Ledger) Sequential() bool { return l.sequential }

// Aim returns a ledger with l's homes, whose instances end on the machines given. That
// must be a valid end state, and l must have at least two rounds. Those that move are Unscheduled.
func (l *Ledger) Aim(targets []model.MachineID) *Ledger {
	aimed := l.blank()
	for i, to := range targets {
		aimed.instances[i].route = l.minimalRoute(model.InstanceID(i), to)
	}
	aimed.rebuild()
	return aimed
}

// minimalRoute holds only what every route to a machine must: the first round at home, and the last at the destination.
func (l *Ledger) minimalRoute(i model.InstanceID, to model.MachineID) Route {
	switch l.instances[i].home {
	case to:
		return direct(to, 0)
	case model.NoMachine:
		return direct(to, l.end-1)
	default:
		return Route{To: to, Park: model.NoMachine, Arrive: int8(l.end - 1)}
	}
}

// Unschedule frees the rounds of an instance's route, but keeps its place in the end state. Move can schedule it again.
func (s *Shard) Unschedule(i model.InstanceID) { s.setRoute(i, s.l.minimalRoute(i, s.l.Route(i).To)) }

// Unscheduled reports whether the route has a gap, between leaving home and arriving, with nowhere to park.
// A ledger is not a valid plan while it has such routes.
func (r Route) Unscheduled() bool { return r.Leave < r.Arrive && r.Park == model.NoMachine }
