package migrate

import (
	"math"
	"slices"

	"place/internal/kernel"
	"place/model"
)

// Blockers finds who is in an instance's way. It keeps its buffers from one call to the next.
type Blockers struct {
	l *Ledger
	// ConflictWeights is how much it is worth to leave each instance's route alone.
	ConflictWeights []int

	twins   [][]model.InstanceID // by paced app
	lack    []int32
	stays   []stay
	movable []stay
}

// NewBlockers starts with a ConflictWeights of 1 for all.
func NewBlockers(l *Ledger) *Blockers {
	b := &Blockers{
		l: l, ConflictWeights: slices.Repeat([]int{1}, len(l.instances)), lack: kernel.NewVector(l.Table.Width),
		twins: make([][]model.InstanceID, len(l.Problem.Apps)),
	}
	for i := range l.instances {
		if inst := &l.instances[i]; l.paced(inst) {
			b.twins[inst.app] = append(b.twins[inst.app], model.InstanceID(i))
		}
	}
	return b
}

// Of lists instances that, once loosened, leave a route free for one that is
// Unscheduled on the way to the same machine. It reports whether there are such.
func (b *Blockers) Of(i model.InstanceID, route Route) (list []model.InstanceID, possible bool) {
	l, inst := b.l, b.l.instances[i]
	for _, m := range [...]model.MachineID{route.Park, inst.home, route.To} {
		if m == model.NoMachine {
			continue
		}
		needed := l.holds(i, route, m) &^ l.holds(i, inst.route, m)
		for round := range l.end {
			if !needed.has(round) {
				continue
			}
			if list, possible = b.on(list, m, round, inst.app); !possible {
				return nil, false
			}
		}
	}
	if l.paced(&inst) {
		for _, round := range [...]int8{route.Leave, route.Arrive} {
			if list, possible = b.ofRound(list, inst.app, round); !possible {
				return nil, false
			}
		}
	}
	return list, true
}

// ofRound adds to list, if need be, the least harmful of app's instances that use up its restarts in a round.
// It reports whether that frees one: a part of a split fleet may have none to use.
func (b *Blockers) ofRound(list []model.InstanceID, app model.AppID, round int8) ([]model.InstanceID, bool) {
	l := b.l
	if l.Problem.Apps[app].InRound(1 + int(round)).Allows(int(l.used.counts[roundQuota(app, int(round))]) + 1) {
		return list, true
	}
	least := model.InstanceID(-1)
	for _, j := range b.twins[app] {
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

// on adds to list until its instances leave room for app on m in a round.
func (b *Blockers) on(list []model.InstanceID, m model.MachineID, round int, app model.AppID) ([]model.InstanceID, bool) {
	l := b.l
	copy(b.lack, l.Table.Demand(app))
	l.Kernel.Sub(b.lack, l.room(m, round))
	barred := l.barred(m, app).has(round)
	b.stays, b.movable = b.stays[:0], b.movable[:0]
	for _, s := range l.machines[m].stays {
		if !s.held().has(round) {
			continue
		}
		i := s.instance
		switch movable := !l.holds(i, l.loose(i, l.Route(i).To), m).has(round); {
		case !movable:
			b.stays = append(b.stays, s)
		case slices.Contains(list, i):
			l.Kernel.Sub(b.lack, l.Table.Demand(s.app()))
		case barred && l.Linked(app, s.app()):
			l.Kernel.Sub(b.lack, l.Table.Demand(s.app()))
			list = append(list, i)
		default:
			b.movable = append(b.movable, s)
		}
	}
	if barred && l.conflicts.barred(b.stays, app).has(round) {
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

// mostHelpful is the movable stay that lessens the shortfall most for its harm, or −1, and what is then left.
func (b *Blockers) mostHelpful(short int32) (best int, left int32) {
	best, least := -1, math.Inf(1)
	for k, s := range b.movable {
		after := max(0, b.l.Kernel.Shortfall(b.l.Table.Demand(s.app()), b.lack))
		if price := float64(b.ConflictWeights[s.instance]) / float64(short-after); price < least {
			best, least, left = k, price, after
		}
	}
	return best, left
}
