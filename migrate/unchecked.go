package migrate

import (
	"slices"

	"place/internal/random"
	"place/model"
)

// Force gives an instance a route without any check. A search that uses it finds what it has
// broken with Overloaded, Interfering, Exceeded and MovesLeft, and must repair that or put the routes back.
func (s *Shard) Force(i model.InstanceID, route Route) { s.setRoute(i, route) }

// Redirect is an instance's route with another destination, and as far as it can in the same rounds. One that has not moved yet does so in this round.
func (l *Ledger) Redirect(i model.InstanceID, to model.MachineID, round int) Route {
	inst := &l.instances[i]
	switch route := inst.route; {
	case to == inst.home:
		return direct(to, 0)
	case inst.moves() == 0:
		return direct(to, round)
	case to == route.Park:
		return direct(to, int(route.Leave))
	default:
		route.To = to
		return route
	}
}

// Checked is the stages in which m must be within its capacity: those from its first arrival on, and the end state.
func (l *Ledger) Checked(m model.MachineID) Stages {
	first := 0
	for first < l.end && l.machines[m].arrivals[first] == 0 {
		first++
	}
	return span(first, l.end)
}

// Overloaded is, exactly, the Checked stages in which m holds more than it may.
func (l *Ledger) Overloaded(m model.MachineID) (overloaded Stages) {
	checked := l.Checked(m)
	for stage := range l.end + 1 {
		if checked.Has(stage) && !l.hasRoom(m, stage, noApp) {
			overloaded |= 1 << stage
		}
	}
	return overloaded
}

// Interfering appends the instances whose interference rules are broken on m, at the end or in the round of their arrival.
func (l *Ledger) Interfering(list []model.InstanceID, m model.MachineID) []model.InstanceID {
	for k, s := range l.machines[m].stays {
		arrival := s.held() & -s.held()
		if l.Home(s.instance) == m {
			arrival = 0
		}
		if l.brokenStages(m, k)&(arrival|1<<l.end) != 0 {
			list = append(list, s.instance)
		}
	}
	return list
}

// MayInterfere is false if an instance breaks no rule on m in any stage. It takes far less time than Interfering.
func (l *Ledger) MayInterfere(i model.InstanceID, m model.MachineID) bool {
	k := slices.IndexFunc(l.machines[m].stays, func(s stay) bool { return s.instance == i })
	return k >= 0 && l.brokenStages(m, k) != 0
}

// brokenStages is those in which m's stay k breaks a rule with the others.
func (l *Ledger) brokenStages(m model.MachineID, k int) Stages {
	stays := l.machines[m].stays
	own, last := stays[k], len(stays)-1
	if !l.conflicts.hasRules(own.app()) {
		return 0
	}
	stays[k] = stays[last]
	broken := l.conflicts.conflicting(stays[:last], own.app())
	stays[k] = own
	return broken & own.held()
}

// Exceeded appends the cells in which an instance's route counts, and which are above their limits.
func (s *Shard) Exceeded(list []Quota, i model.InstanceID) []Quota {
	s.l.eachCell(&s.l.instances[i], func(c limit, cell int) {
		if s.free(c, cell) < 0 {
			list = append(list, c.quota(cell))
		}
	})
	return list
}

// Exchanged is the stages that an instance would claim if it were redirected to a third machine, and those that it would free where it ends now.
func (l *Ledger) Exchanged(i model.InstanceID, round int) (claimed, freed Stages) {
	inst := &l.instances[i]
	if inst.moves() > 0 || l.end == 0 {
		held := span(int(inst.route.Arrive), l.end)
		return held, held
	}
	return span(round, l.end), span(round+1, l.end)
}

// DrawParking draws a route to an instance's destination that parks on a random machine. There must be two rounds or more.
func (l *Ledger) DrawParking(i model.InstanceID, stream *random.Stream) (route Route, possible bool) {
	to, park := l.Route(i).To, model.MachineID(stream.Below(len(l.machines)))
	leave := stream.Below(l.end - 1)
	arrive := leave + 1 + stream.Below(l.end-1-leave)
	return Route{To: to, Park: park, Leave: int8(leave), Arrive: int8(arrive)}, park != to && park != l.Home(i) && !l.Forbids(i, park)
}

// Blocked reports whether an interference rule or a limit on residents keeps one more instance like i off m in the end state.
func (s *Shard) Blocked(i model.InstanceID, m model.MachineID) bool {
	app := s.l.instances[i].app
	return s.l.conflicts.hasRules(app) && s.l.conflicting(m, app).Has(s.l.end) || s.fullCell(app, m) != nil
}
