package repair

import (
	"cmp"
	"math"
	"slices"

	"place/internal/kernel"
	"place/migrate"
	"place/model"
)

// insertAll puts each instance on the partner where it violates least, the largest first. It reports whether each had a partner that could hold it alone.
func (w *worker) insertAll(instances []model.InstanceID) bool {
	slices.SortStableFunc(instances, func(a, b model.InstanceID) int { return cmp.Compare(w.sizes[w.app(b)], w.sizes[w.app(a)]) })
	for _, i := range instances {
		if !w.hasBudget() {
			return false
		}
		w.best, w.bestGain = w.best[:0], float32(math.Inf(-1))
		w.tryInserting(i)
		if len(w.best) == 0 {
			return false
		}
		w.apply(w.best)
		w.noteReceiver(w.best[0].route.To)
	}
	return true
}

// tryInserting looks for a machine for an instance that is Waiting, or on one that is no partner.
func (w *worker) tryInserting(i model.InstanceID) {
	if w.mayReturn(i) && w.l.Problem.Machines[w.l.Home(i)].CanHold(&w.l.Problem.Apps[w.app(i)]) {
		w.consider(change{i, w.l.Redirect(i, w.l.Home(i), 0)})
	}
	round := w.drawRound(i)
	for _, c := range w.findInsertions(i, round, false) {
		w.consider(change{i, w.l.Redirect(i, c.machine, round)})
	}
}

type insertion struct {
	machine model.MachineID
	added   float32 // an estimate
}

// findInsertions returns the best few partners for an instance: among those with room, the fullest. For a
// shift it looks at a limited number, and takes only those on which nothing is violated. The next call reuses the list.
func (w *worker) findInsertions(i model.InstanceID, round int, forShift bool) []insertion {
	p, app := w.l.Problem, w.app(i)
	claimed, _ := w.l.Exchanged(i, round)
	demand, best := w.rows.demand(w.claims, app, claimed), w.insertions[:0]
	harmless, seen := 0, 0
	for m := range w.receiversFirst {
		if harmless >= maxCandidates && seen >= w.Params.InsertPartners || forShift && seen >= w.Params.MaxShiftPartners {
			break
		}
		seen++
		s := w.machine(m)
		fits := w.fits(s, demand)
		if forShift && !fits || m == w.l.Route(i).To {
			continue
		}
		c := insertion{m, w.overloadWith(s, demand) - s.overload + w.Params.BestFit*s.spare}
		if w.openingPenalty(m) > 0 { // by rank and not by price, since more instances are likely to follow
			c.added += 1 + float32(s.rank)/float32(len(w.partners))
		}
		if len(best) == maxCandidates && c.added >= best[maxCandidates-1].added || w.l.Forbids(i, m) || !fits && !p.Machines[m].CanHold(&p.Apps[app]) {
			continue
		}
		switch blocked := w.shard.Blocked(i, m); {
		case blocked && forShift:
			continue
		case blocked:
			c.added += w.Params.CountWeight
		case fits && w.openingPenalty(m) == 0:
			harmless++
		}
		best = append(best, c)
		slices.SortStableFunc(best, func(a, b insertion) int { return cmp.Compare(a.added, b.added) })
		best = best[:min(len(best), maxCandidates)]
	}
	w.insertions = best
	return best
}

// fits tests the tightest rows first, which settles it for most machines that are too full.
func (w *worker) fits(s *machine, demand []int32) bool {
	x := w.rows
	overloads := func(rows int) bool {
		w.steps += 1 + int64(rows)/64
		return w.l.Kernel.WeightedOverload(s.room[:rows], demand, x.flat, x.weights) > 0
	}
	return !overloads(kernel.Lanes) && (x.hard <= kernel.Lanes || !overloads(kernel.Pad(x.hard)))
}

// receiversFirst yields the partners, from a random one on. If they are many, it starts with the last ones that
// have received an instance: where few machines have room, or one has just been opened, chance would seldom find them.
func (w *worker) receiversFirst(yield func(model.MachineID) bool) {
	for _, m := range w.receivers {
		if w.machines[m].partner && len(w.partners) > w.Params.InsertPartners && !yield(m) {
			return
		}
	}
	for k, first := 0, w.random.Below(len(w.partners)); k < len(w.partners); k++ {
		if !yield(w.partners[(first+k)%len(w.partners)]) {
			return
		}
	}
}

func (w *worker) noteReceiver(m model.MachineID) {
	w.receivers = slices.Insert(slices.DeleteFunc(w.receivers, func(other model.MachineID) bool { return other == m }), 0, m)
	w.receivers = w.receivers[:min(len(w.receivers), w.Params.Receivers)]
}

// overloadWith is what a machine's overload would be with a further demand.
func (w *worker) overloadWith(s *machine, demand []int32) float32 {
	w.steps += 1 + int64(w.rows.total)/64
	return w.l.Kernel.WeightedOverload(s.room, demand, w.rows.flat, s.weights)
}

// residentsOf lists the instances that end on some machines.
func residentsOf(l *migrate.Ledger, machines []model.MachineID) (instances []model.InstanceID) {
	for _, m := range machines {
		for _, r := range l.Residents(nil, m) {
			instances = append(instances, r.Instance)
		}
	}
	return instances
}
