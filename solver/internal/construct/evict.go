package construct

import (
	"cmp"
	"math"
	"slices"

	"place/internal/random"
	"place/migrate"
	"place/model"
)

// evictFor makes room for i by sending others to the queue. It prefers those of low
// conflict weight, so instances that are hard to place end up keeping their places.
func (s *seeder) evictFor(i model.InstanceID) {
	s.conflictWeights[i]++
	target, victims, least := model.NoMachine, []model.InstanceID(nil), math.MaxInt
	first := s.random.Below(len(s.order))
	for k, choices := 0, 0; k < len(s.order) && choices < s.params.EvictChoices; k++ {
		m := s.order[(first+k)%len(s.order)]
		if !s.l.Problem.Machines[m].CanHold(&s.l.Problem.Apps[s.app(i)]) || s.l.Forbids(i, m) {
			continue
		}
		choices++
		blockers, possible := s.blockers(s.app(i), m)
		if !possible {
			continue
		}
		weight := 0
		for _, j := range blockers {
			weight += 1 + s.conflictWeights[j]
		}
		// Add noise, or a machine that has no blockers but lacks a route would win every time.
		weight += s.random.Below(2 + s.conflictWeights[i])
		if weight < least {
			target, victims, least = m, blockers, weight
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

// blockers is a minimal set of m's residents without which app would fit there.
// possible is false if there is none.
func (s *seeder) blockers(app model.AppID, m model.MachineID) (blockers []model.InstanceID, possible bool) {
	residents := slices.DeleteFunc(s.l.Residents(nil, m), func(r migrate.Resident) bool { return s.l.Fixed(r.Instance) })
	random.Shuffle(s.random, residents)
	rank := func(r migrate.Resident) int {
		if s.l.Linked(app, r.App) {
			return -1
		}
		return s.conflictWeights[r.Instance]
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
		s.shard.Restore(residents[k].Instance, route)
		if !s.l.Fits(m, app) {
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

// clearWay moves i to a machine that has room for it in the end state. It evicts
// the instances that may block the rounds, one at a time, until there is a route.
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
		s.evict([]model.InstanceID{j})
		if s.shard.Move(move) {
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
