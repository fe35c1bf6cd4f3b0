package migrate

import "place/model"

// admit checks the end state first, because most transfers that fail do so there.
func (s *Shard) admit(t Transfer, from model.MachineID) (Route, bool) {
	l, app := s.l, s.l.instances[t.Instance].app
	if l.Forbids(t.Instance, t.To) != None || s.rations(&l.instances[t.Instance], t.To) != None {
		return Route{}, false
	}
	barred := l.barred(t.To, app)
	if barred.has(l.end) || !l.hasRoom(t.To, l.end, app) {
		return Route{}, false
	}
	if l.end == 0 {
		return direct(t.To, 0), true
	}
	route, found := s.findRoute(t.Instance, from, t.To, barred)
	if !found {
		s.Unrouted++
	}
	return route, found
}

// findRoute looks for a way to a machine of this shard, for an instance that
// has given up ending on `from` but may still hold the first part of that route.
func (s *Shard) findRoute(i model.InstanceID, from, to model.MachineID, barred stages) (Route, bool) {
	l, inst := s.l, s.l.instances[i]
	last, leave := l.end-1, int(inst.route.Leave)
	if to == inst.home {
		return direct(to, 0), s.stayUntil(inst, last) == last
	}
	if l.paced(&inst) {
		return s.findPacedRoute(i, from, to, barred)
	}
	if inst.home == model.NoMachine {
		leave = last // it can wait for free
	}

	arrive := l.earliestArrival(i, to, barred, leave)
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

// findPacedRoute uses only the rounds in which the instance's app has a restart left.
func (s *Shard) findPacedRoute(i model.InstanceID, from, to model.MachineID, barred stages) (Route, bool) {
	l, inst := s.l, s.l.instances[i]
	earliest, latest := l.earliestArrival(i, to, barred, 0), s.stayUntil(inst, l.end-1)
	for arrive := earliest; arrive < l.end; arrive++ {
		if !s.hasRestart(inst.app, arrive) {
			continue
		}
		for leave := min(arrive, latest); leave >= 0; leave-- {
			if leave == arrive {
				return direct(to, arrive), true
			}
			if s.hasRestart(inst.app, leave) {
				return s.park(i, from, to, leave, arrive)
			}
		}
	}
	return Route{}, false
}

func (s *Shard) park(i model.InstanceID, from, to model.MachineID, leave, arrive int) (Route, bool) {
	if s.parked++; s.parked > s.Parks || !s.mayAddLines(2) {
		return Route{}, false
	}
	park := s.findPark(i, from, to, span(leave, arrive))
	return Route{To: to, Park: park, Leave: int8(leave), Arrive: int8(arrive)}, park != model.NoMachine
}

// earliestArrival is the first round, but none before `first`, from which an
// instance can hold m up to the end. It is l.end if there is none.
func (l *Ledger) earliestArrival(i model.InstanceID, m model.MachineID, barred stages, first int) int {
	inst := &l.instances[i]
	held, round := l.holds(i, inst.route, m), l.end
	for round > first && (held.has(round-1) || !barred.has(round-1) && l.hasRoom(m, round-1, inst.app)) {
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
		// Staying is unchecked, but it must not spoil an arrival.
		next := round + 1
		if l.machines[inst.home].arrivals[next] > 0 &&
			(!l.hasRoom(inst.home, next, inst.app) || l.barred(inst.home, inst.app).has(next)) {
			break
		}
	}
	return round
}

func (s *Shard) findPark(i model.InstanceID, from, to model.MachineID, needed stages) model.MachineID {
	for _, m := range [...]model.MachineID{s.l.instances[i].route.Park, s.lastPark, from} {
		if m != model.NoMachine && m != to && s.canPark(i, m, needed) {
			return m
		}
	}
	all := len(s.machines)
	first := s.random.Below(all)
	for try := range min(s.ParkTries, all) {
		m := s.machines[(first+try)%all]
		if try%2 == 0 && len(s.lots) > 0 && s.ParkTries < all {
			m = s.lots[s.random.Below(len(s.lots))]
		}
		if m != to && s.canPark(i, m, needed) {
			s.lastPark = m
			return m
		}
	}
	return model.NoMachine
}

func (s *Shard) canPark(i model.InstanceID, m model.MachineID, needed stages) bool {
	l, inst := s.l, &s.l.instances[i]
	if m == inst.home || l.Forbids(i, m) != None {
		return false
	}
	if needed &^= l.holds(i, inst.route, m); needed == 0 {
		return true
	}
	if !s.Owns(m) {
		return false
	}
	for round := range l.end {
		if needed.has(round) && !l.hasRoom(m, round, inst.app) {
			return false
		}
	}
	return l.barred(m, inst.app)&needed == 0
}

// Advance lets an instance leave home as early as its last machine allows,
// which frees its home for others. Its route ends where it did.
func (s *Shard) Advance(i model.InstanceID) {
	l, inst := s.l, s.l.instances[i]
	route := inst.route
	if route.To == inst.home || route.Arrive == 0 {
		return
	}
	arrive := l.earliestArrival(i, route.To, l.barred(route.To, inst.app), 0)
	for l.paced(&inst) && arrive != int(route.Leave) && arrive != int(route.Arrive) && !s.hasRestart(inst.app, arrive) {
		arrive++
	}
	if route.Arrive = int8(arrive); route.Arrive <= route.Leave {
		route = direct(route.To, arrive)
	}
	s.setRoute(i, route)
}
