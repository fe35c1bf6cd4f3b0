package migrate

import "place/model"

// admit finds a valid route for a transfer, given the machine that the instance was to end on before.
// It checks the end state first, because most transfers that fail do so there.
func (s *Shard) admit(t Transfer, from model.MachineID) (Route, bool) {
	l, app := s.l, s.l.instances[t.Instance].app
	if l.Forbids(t.Instance, t.To) || s.checkQuotas(&l.instances[t.Instance], t.To).Cause != None {
		return Route{}, false
	}
	conflicting := l.conflicting(t.To, app)
	if conflicting.Has(l.end) || !l.hasRoom(t.To, l.end, app) {
		return Route{}, false
	}
	if l.end == 0 {
		return direct(t.To, 0), true
	}
	route, found := s.findRoute(t.Instance, from, t.To, conflicting)
	if !found {
		s.Unrouted++
	}
	return route, found
}

// findRoute looks for a route to a machine of this shard. The instance no longer ends on `from`, but may still hold
// the first part of its route there. conflicting is the stages in which an interference rule keeps it off `to`.
func (s *Shard) findRoute(i model.InstanceID, from, to model.MachineID, conflicting Stages) (Route, bool) {
	l, inst := s.l, s.l.instances[i]
	last, leave := l.end-1, int(inst.route.Leave)
	if to == inst.home {
		return direct(to, 0), s.stayUntil(inst, last) == last
	}
	if l.rateLimited(&inst) {
		return s.findRateLimitedRoute(i, from, to, conflicting)
	}
	if inst.home == model.NoMachine {
		leave = last // an unplaced instance holds no machine while it waits
	}

	arrive := l.earliestArrival(i, to, conflicting, leave)
	if arrive > last {
		return Route{}, false
	}
	if arrive > leave {
		leave = s.stayUntil(inst, arrive)
	}
	if arrive == leave {
		return direct(to, arrive), true
	}
	return s.park(i, from, to, leave, arrive)
}

// findRateLimitedRoute is findRoute over only the rounds in which the instance's app has a restart left.
func (s *Shard) findRateLimitedRoute(i model.InstanceID, from, to model.MachineID, conflicting Stages) (Route, bool) {
	l, inst := s.l, s.l.instances[i]
	earliest, latest := l.earliestArrival(i, to, conflicting, 0), s.stayUntil(inst, l.end-1)
	for arrive := earliest; arrive < l.end; arrive++ {
		if !s.HasRestart(inst.app, arrive) {
			continue
		}
		for leave := min(arrive, latest); leave >= 0; leave-- {
			if leave == arrive {
				return direct(to, arrive), true
			}
			if s.HasRestart(inst.app, leave) {
				return s.park(i, from, to, leave, arrive)
			}
		}
	}
	return Route{}, false
}

// park completes a route with a third machine, which holds the instance from round leave to round arrive.
func (s *Shard) park(i model.InstanceID, from, to model.MachineID, leave, arrive int) (Route, bool) {
	s.parked++
	if s.parked > s.Parks || s.MovesLeft() < 2 {
		return Route{}, false
	}
	park := s.findPark(i, from, to, span(leave, arrive))
	return Route{To: to, Park: park, Leave: int8(leave), Arrive: int8(arrive)}, park != model.NoMachine
}

// earliestArrival is the first round, but none before `first`, from which an
// instance can hold m up to the end. It is l.end if there is none.
func (l *Ledger) earliestArrival(i model.InstanceID, m model.MachineID, conflicting Stages, first int) int {
	inst := &l.instances[i]
	held, round := l.Holds(i, inst.route, m), l.end
	for round > first && (held.Has(round-1) || !conflicting.Has(round-1) && l.hasRoom(m, round-1, inst.app)) {
		round--
	}
	return round
}

// stayUntil is the latest round, up to the one wanted, that an instance can spend at home.
func (s *Shard) stayUntil(inst instance, wanted int) int {
	l, round := s.l, int(inst.route.Leave)
	if round >= wanted || !s.Owns(inst.home) {
		return round
	}
	for ; round < wanted; round++ {
		// A machine may stay overloaded from the start, but not in a round in which something arrives on it.
		next := round + 1
		if l.machines[inst.home].arrivals[next] > 0 &&
			(!l.hasRoom(inst.home, next, inst.app) || l.conflicting(inst.home, inst.app).Has(next)) {
			break
		}
	}
	return round
}

// findPark returns a machine that can hold an instance in the needed stages, or NoMachine.
// It tries the likeliest three first, and then up to ParkTries of the shard's own.
func (s *Shard) findPark(i model.InstanceID, from, to model.MachineID, needed Stages) model.MachineID {
	for _, m := range [...]model.MachineID{s.l.instances[i].route.Park, s.lastPark, from} {
		if m != model.NoMachine && m != to && s.canPark(i, m, needed) {
			return m
		}
	}
	all := len(s.machines)
	first := s.random.Below(all)
	for try := range min(s.ParkTries, all) {
		m := s.machines[(first+try)%all]
		if try%2 == 0 && len(s.empty) > 0 && s.ParkTries < all {
			m = s.empty[s.random.Below(len(s.empty))]
		}
		if m != to && s.canPark(i, m, needed) {
			s.lastPark = m
			return m
		}
	}
	return model.NoMachine
}

func (s *Shard) canPark(i model.InstanceID, m model.MachineID, needed Stages) bool {
	l, inst := s.l, &s.l.instances[i]
	if m == inst.home || l.Forbids(i, m) {
		return false
	}
	needed &^= l.Holds(i, inst.route, m)
	if needed == 0 {
		return true
	}
	if !s.Owns(m) {
		return false
	}
	for round := range l.end {
		if needed.Has(round) && !l.hasRoom(m, round, inst.app) {
			return false
		}
	}
	return l.conflicting(m, inst.app)&needed == 0
}

// Advance moves an instance in the earliest round that its destination allows,
// which frees its home for others. The destination stays the same.
func (s *Shard) Advance(i model.InstanceID) {
	l, inst := s.l, s.l.instances[i]
	route := inst.route
	if route.To == inst.home || route.Arrive == 0 {
		return
	}
	arrive := l.earliestArrival(i, route.To, l.conflicting(route.To, inst.app), 0)
	for l.rateLimited(&inst) && arrive != int(route.Leave) && arrive != int(route.Arrive) && !s.HasRestart(inst.app, arrive) {
		arrive++
	}
	route.Arrive = int8(arrive)
	if route.Arrive <= route.Leave {
		route = direct(route.To, arrive)
	}
	s.setRoute(i, route)
}
