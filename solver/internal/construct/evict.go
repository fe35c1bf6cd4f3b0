package construct

import (
	"cmp"
	"math"
	"slices"

	"place/internal/random"
	"place/migrate"
	"place/model"
)

// evictChoices is how many machines are compared. More evict fewer instances, at more time for each.
const evictChoices = 24

// evictFor makes room for i by sending others to the queue. It prefers those
// that have had few setbacks, so the hard ones settle and the easy ones make way.
func (s *seeder) evictFor(i model.InstanceID) {
	s.setbacks[i]++
	target, victims, least := model.NoMachine, []model.InstanceID(nil), math.MaxInt
	first := s.random.Below(len(s.order))
	for k, choices := 0, 0; k < len(s.order) && choices < evictChoices; k++ {
		m := s.order[(first+k)%len(s.order)]
		if !s.l.Problem.Machines[m].CanHold(&s.l.Problem.Apps[s.app(i)]) || s.l.Forbids(i, m) != migrate.None {
			continue
		}
		choices++
		blockers, possible := s.blockers(s.app(i), m)
		if !possible {
			continue
		}
		harm := 0
		for _, j := range blockers {
			harm += 1 + s.setbacks[j]
		}
		// A machine without blockers lacks a route instead, and must not win every time.
		if harm += s.random.Below(2 + s.setbacks[i]); harm < least {
			target, victims, least = m, blockers, harm
		}
	}
	if target == model.NoMachine {
		s.queue = slices.Insert(s.queue, 0, i)
		return
	}
	s.evict(victims)
	if !s.clearWay(i, target) {
		s.queue = slices.Insert(s.queue, s.random.Below(len(s.queue)+1), i)
	}
}

// blockers is a set of m's residents, none of them needless, without which app would fit there.
// It reports whether there is one.
func (s *seeder) blockers(app model.AppID, m model.MachineID) (blockers []model.InstanceID, possible bool) {
	residents := slices.DeleteFunc(s.l.Residents(nil, m), func(r migrate.Resident) bool { return s.l.Fixed(r.Instance) })
	random.Shuffle(s.random, residents)
	rank := func(r migrate.Resident) int {
		if s.l.Linked(app, r.App) {
			return -1
		}
		return s.setbacks[r.Instance]
	}
	slices.SortStableFunc(residents, func(a, b migrate.Resident) int { return cmp.Compare(rank(a), rank(b)) })

	var routes []migrate.Route
	for _, r := range residents {
		if s.l.Fits(m, app) {
			break
		}
		routes = append(routes, s.l.Route(r.Instance))
		s.shard.Evict(r.Instance)
	}
	possible = s.l.Fits(m, app)
	var needed []int
	for k, route := range slices.Backward(routes) {
		if s.shard.Restore(residents[k].Instance, route); !s.l.Fits(m, app) {
			s.shard.Evict(residents[k].Instance)
			needed = append(needed, k)
		}
	}
	for _, k := range needed {
		s.shard.Restore(residents[k].Instance, routes[k])
		blockers = append(blockers, residents[k].Instance)
	}
	return blockers, possible
}

// clearWay moves i to a machine that has room for it at the end, evicting ever
// more of those that are in its way during the rounds.
func (s *seeder) clearWay(i model.InstanceID, to model.MachineID) bool {
	move := migrate.Transfer{Instance: i, To: to}
	if s.shard.Move(move) {
		return true
	}
	inTheWay := s.l.Transients(nil, to)
	if home := s.l.Home(i); home != model.NoMachine {
		inTheWay = s.l.Transients(inTheWay, home)
		for _, r := range s.l.Residents(nil, home) {
			if s.l.Home(r.Instance) != home { // its arrival keeps i from waiting at home
				inTheWay = append(inTheWay, r.Instance)
			}
		}
	}
	random.Shuffle(s.random, inTheWay)
	for _, j := range inTheWay {
		if s.evict([]model.InstanceID{j}); s.shard.Move(move) {
			return true
		}
	}
	return false
}

func (s *seeder) evict(instances []model.InstanceID) {
	for _, i := range instances {
		if s.l.Route(i).To != model.NoMachine {
			s.freed = append(s.freed, s.l.Route(i).To)
			s.shard.Evict(i)
			s.queue = append(s.queue, i)
		}
	}
}
