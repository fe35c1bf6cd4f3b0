package migrate

import (
	"slices"

	"place/model"
)

// Moves lists the migration in order. Rounds in which nothing moves are left out of the numbering, unless limits differ by round.
func (l *Ledger) Moves() []model.Move {
	moves := slices.Clone(l.done)
	number, shared := 1, slices.ContainsFunc(l.Problem.Policy.Limits, func(c model.CountLimit) bool { return c.Counts == model.Restarts && c.Share != nil })
	for round := range l.end {
		before := len(moves)
		for i, inst := range l.instances {
			if to := inst.after(round); to != inst.after(round-1) {
				moves = append(moves, model.Move{Round: number, Instance: model.InstanceID(i), To: to})
			}
		}
		if len(moves) > before || shared {
			number++
		}
	}
	if l.sequential {
		for k := range moves {
			moves[k].Round = 0
		}
	}
	return moves
}

// after is where an instance is once a round has ended.
func (inst instance) after(round int) model.MachineID {
	switch r := inst.route; {
	case r.To == model.NoMachine || round < int(r.Leave):
		return inst.home
	case round < int(r.Arrive):
		return r.Park
	default:
		return r.To
	}
}

// Commit treats the migration as carried out, and starts new rounds from its end state.
// It requires sequential rules, and that no instance is Waiting.
func (l *Ledger) Commit() {
	l.done = l.Moves()
	for i := range l.instances {
		inst := &l.instances[i]
		inst.home, inst.route = inst.route.To, direct(inst.route.To, 0)
	}
	l.rebuild()
}

// CommitFirstRound treats only the first round as carried out, which is valid even while instances
// are Waiting, and leaves all instances Waiting. It requires sequential rules.
func (l *Ledger) CommitFirstRound() {
	for i := range l.instances {
		inst := &l.instances[i]
		if to := inst.after(0); to != inst.home {
			l.done = append(l.done, model.Move{Instance: model.InstanceID(i), To: to})
			inst.home = to
		}
		inst.route = waiting
	}
	l.rebuild()
}
