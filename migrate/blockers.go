package migrate

import (
	"math"
	"slices"

	"place/internal/kernel"
	"place/model"
)

// Blockers finds the instances whose routes block another's. It reuses its buffers between calls.
type Blockers struct {
	l *Ledger
	// ConflictWeights is, by instance, the cost of unscheduling it.
	ConflictWeights []int

	byLimit map[*model.CountLimit][]model.InstanceID // the instances whose restarts each counts
	lack    []int32                                  // demand less room, by lane
	stays   []stay
	movable []stay
}

// NewBlockers starts every conflict weight at 1.
func NewBlockers(l *Ledger) *Blockers {
	b := &Blockers{
		l: l, ConflictWeights: slices.Repeat([]int{1}, len(l.instances)), lack: kernel.NewVector(l.Table.Width),
		byLimit: map[*model.CountLimit][]model.InstanceID{},
	}
	for i := range l.instances {
		if inst := &l.instances[i]; l.rateLimited(inst) {
			for _, c := range l.limits.restarts[inst.app] {
				b.byLimit[c.CountLimit] = append(b.byLimit[c.CountLimit], model.InstanceID(i))
			}
		}
	}
	return b
}

// Of lists the instances to unschedule so that i, which is Unscheduled, can take a route
// to its destination. possible is false if no such list exists.
func (b *Blockers) Of(i model.InstanceID, route Route) (list []model.InstanceID, possible bool) {
	l, inst := b.l, b.l.instances[i]
	for _, m := range [...]model.MachineID{route.Park, inst.home, route.To} {
		if m == model.NoMachine {
			continue
		}
		needed := l.Holds(i, route, m) &^ l.Holds(i, inst.route, m)
		for round := range l.end {
			if !needed.Has(round) {
				continue
			}
			list, possible = b.on(list, m, round, inst.app)
			if !possible {
				return nil, false
			}
		}
	}
	if l.rateLimited(&inst) {
		for _, c := range l.limits.restarts[inst.app] {
			for _, round := range [...]int8{route.Leave, route.Arrive} {
				list, possible = b.ofRound(list, c, round)
				if !possible {
					return nil, false
				}
			}
		}
	}
	return list, true
}

// ofRound frees one of a limit's restarts in a round. If none is left, it adds to list the instance of least conflict weight
// that uses one. It reports whether it succeeded: a part of a split fleet may have no restarts in that round at all.
func (b *Blockers) ofRound(list []model.InstanceID, c limit, round int8) ([]model.InstanceID, bool) {
	l := b.l
	if int(l.used.counts[c.quota(int(round))]) < c.In(int(round)) {
		return list, true
	}
	least := model.InstanceID(-1)
	for _, j := range b.byLimit[c.CountLimit] {
		if r := l.Route(j); l.MovesOf(j) == 0 || r.Unscheduled() || r.Leave != round && r.Arrive != round {
			continue
		}
		if slices.Contains(list, j) {
			return list, true
		}
		if least < 0 || b.ConflictWeights[j] < b.ConflictWeights[least] {
			least = j
		}
	}
	return append(list, least), least >= 0
}

// on adds instances to list until unscheduling them leaves room for app on m in a round, and reports whether it does.
func (b *Blockers) on(list []model.InstanceID, m model.MachineID, round int, app model.AppID) ([]model.InstanceID, bool) {
	l := b.l
	copy(b.lack, l.Table.Demand(app))
	l.Kernel.Sub(b.lack, l.room(m, round))
	conflicting := l.conflicting(m, app).Has(round)
	b.stays, b.movable = b.stays[:0], b.movable[:0]
	for _, s := range l.machines[m].stays {
		if !s.held().Has(round) {
			continue
		}
		i := s.instance
		switch movable := !l.Holds(i, l.minimalRoute(i, l.Route(i).To), m).Has(round); {
		case !movable:
			b.stays = append(b.stays, s)
		case slices.Contains(list, i):
			l.Kernel.Sub(b.lack, l.Table.Demand(s.app()))
		case conflicting && l.Linked(app, s.app()):
			l.Kernel.Sub(b.lack, l.Table.Demand(s.app()))
			list = append(list, i)
		default:
			b.movable = append(b.movable, s)
		}
	}
	if conflicting && l.conflicts.conflicting(b.stays, app).Has(round) {
		return list, false
	}
	for short := l.Kernel.Shortfall(l.Table.Demands[:len(b.lack)], b.lack); short > 0; {
		k, left := b.mostHelpful(short)
		if k < 0 {
			return list, false
		}
		l.Kernel.Sub(b.lack, l.Table.Demand(b.movable[k].app()))
		list, short = append(list, b.movable[k].instance), left
		b.movable = slices.Delete(b.movable, k, k+1)
	}
	return list, true
}

// mostHelpful is the index of the movable stay with the least conflict weight per unit of shortfall
// that it removes, or −1, and the shortfall that is then left.
func (b *Blockers) mostHelpful(short int32) (best int, left int32) {
	best, least := -1, math.Inf(1)
	for k, s := range b.movable {
		after := max(0, b.l.Kernel.Shortfall(b.l.Table.Demand(s.app()), b.lack))
		if ratio := float64(b.ConflictWeights[s.instance]) / float64(short-after); ratio < least {
			best, least, left = k, ratio, after
		}
	}
	return best, left
}
