package migrate

import "place/model"

// Obstacle is what keeps an instance from ending on a machine.
type Obstacle uint8

// The obstacles, in the order in which they are looked for.
const (
	None        Obstacle = iota
	Pinned               // the instance
	Unavailable          // the machine's status
	Label
	Capacity
	Ceiling
	Interference
	Spread
	MaxMachines
	MaxMoves
	PerRound // in every round
	NoWay    // there is room at the end, but no route was found
)

// Forbids is the obstacle, if any, that no other instance's move could clear.
func (l *Ledger) Forbids(i model.InstanceID, m model.MachineID) Obstacle {
	if !l.limited {
		return None
	}
	inst, status := &l.instances[i], l.Problem.Machines[m].Status
	switch {
	case m != inst.home && l.Fixed(i):
		return Pinned
	case status > model.Cordoned || status == model.Cordoned && m != inst.home:
		return Unavailable
	case !l.Problem.Apps[inst.app].Suits(m):
		return Label
	}
	return None
}

// Fixed reports whether an instance is pinned to its home.
func (l *Ledger) Fixed(i model.InstanceID) bool {
	return l.instances[i].pinned && l.instances[i].home != model.NoMachine
}

// checkQuotas returns the limit across machines, if any, that keeps a Waiting instance from ending on m.
func (s *Shard) checkQuotas(inst *instance, m model.MachineID) Obstacle {
	switch {
	case s.l.limited && !s.maySpread(inst.app, m):
		return Spread
	case !s.mayUse(m):
		return MaxMachines
	case m == inst.home:
		return None
	case !s.mayAddMoves(1):
		return MaxMoves
	case !s.l.rateLimited(inst):
		return None
	}
	for round := range max(1, s.l.end) {
		if s.hasRestart(inst.app, round) {
			return None
		}
	}
	return PerRound
}

// Why is what keeps a Waiting instance off m, given that Move has failed. The resource is that of a Capacity or a Ceiling.
func (s *Shard) Why(i model.InstanceID, m model.MachineID) (Obstacle, model.Resource) {
	l, inst := s.l, &s.l.instances[i]
	if obstacle := l.Forbids(i, m); obstacle != None {
		return obstacle, 0
	}
	if r, lacking := l.lacks(m, l.end, inst.app, l.capacity); lacking {
		return Capacity, r
	}
	if r, lacking := l.lacks(m, l.end, inst.app, l.Most); lacking {
		return Ceiling, r
	}
	if l.conflicting(m, inst.app).has(l.end) {
		return Interference, 0
	}
	if obstacle := s.checkQuotas(inst, m); obstacle != None {
		return obstacle, 0
	}
	return NoWay, 0
}
