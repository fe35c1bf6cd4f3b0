package migrate

import "place/model"

// Obstacle is what keeps an instance from ending on a machine.
type Obstacle struct {
	Cause    Cause
	Resource model.Resource     // of a Capacity or a Ceiling
	Rule     *model.Eligibility // if it is Ineligible
	Limit    *model.CountLimit  // on Residents or Restarts
}

// Cause is the kind of an Obstacle.
type Cause uint8

// The causes, in the order in which they are looked for.
const (
	None Cause = iota
	Ineligible
	Capacity
	Ceiling
	Interference
	Residents
	MaxMachines
	MaxMoves
	Restarts // in every round
	NoWay    // there is room at the end, but no route was found
)

// Forbids reports whether an instance is kept off m by a rule that no other instance's move could satisfy.
func (l *Ledger) Forbids(i model.InstanceID, m model.MachineID) bool {
	return l.limited && l.against(i, m) != nil
}

func (l *Ledger) against(i model.InstanceID, m model.MachineID) *model.Eligibility {
	return l.Eligible.Against(l.Eligible.Class(i), l.instances[i].home, m)
}

// Fixed reports whether an instance is pinned to its home.
func (l *Ledger) Fixed(i model.InstanceID) bool {
	return l.instances[i].pinned && l.instances[i].home != model.NoMachine
}

// checkQuotas returns the limit across machines, if any, that keeps a Waiting instance from ending on m.
func (s *Shard) checkQuotas(inst *instance, m model.MachineID) Obstacle {
	if s.l.limited {
		if full := s.fullCell(inst.app, m); full != nil {
			return Obstacle{Cause: Residents, Limit: full}
		}
	}
	switch {
	case !s.mayUse(m):
		return Obstacle{Cause: MaxMachines}
	case m == inst.home:
		return Obstacle{}
	case s.MovesLeft() < 1:
		return Obstacle{Cause: MaxMoves}
	case !s.l.rateLimited(inst):
		return Obstacle{}
	}
	for round := range max(1, s.l.end) {
		if s.HasRestart(inst.app, round) {
			return Obstacle{}
		}
	}
	return Obstacle{Cause: Restarts, Limit: s.fullRound(inst.app, 0)}
}

// Why is what keeps a Waiting instance off m, given that Move has failed.
func (s *Shard) Why(i model.InstanceID, m model.MachineID) Obstacle {
	l, inst := s.l, &s.l.instances[i]
	if rule := l.against(i, m); rule != nil {
		return Obstacle{Cause: Ineligible, Rule: rule}
	}
	if r, lacking := l.lacks(m, l.end, inst.app, l.capacity); lacking {
		return Obstacle{Cause: Capacity, Resource: r}
	}
	if r, lacking := l.lacks(m, l.end, inst.app, l.Most); lacking {
		return Obstacle{Cause: Ceiling, Resource: r}
	}
	if l.conflicting(m, inst.app).Has(l.end) {
		return Obstacle{Cause: Interference}
	}
	if obstacle := s.checkQuotas(inst, m); obstacle.Cause != None {
		return obstacle
	}
	stuck := Obstacle{Cause: NoWay}
	if l.rateLimited(inst) {
		stuck.Limit = l.limits.restarts[inst.app][0].CountLimit
	}
	return stuck
}
