package repair

import (
	"cmp"
	"slices"

	"place/model"
)

// tryShifts considers moving the instances that would relieve m most, to machines where they violate nothing.
func (w *worker) tryShifts(m model.MachineID) {
	s := w.machine(m)
	w.listInterfering(m)
	w.shifts = w.shifts[:0]
	for _, kind := range w.kindsOn(m) {
		i := kind[0].Instance
		if w.resting(i) {
			continue
		}
		round := w.drawRound(i)
		_, freed := w.l.Exchanged(i, round)
		clear(w.claims)
		w.l.Kernel.Sub(w.claims, w.rows.demand(w.frees, kind[0].App, freed))
		relief := s.overload - w.overloadWith(s, w.claims) + w.ruleRelief(i, s) - w.nextMovePenalty()*float32(1-min(1, w.l.MovesOf(i)))
		if relief > 0 {
			w.shifts = append(w.shifts, shift{i, round, relief})
		}
	}
	slices.SortStableFunc(w.shifts, func(a, b shift) int { return cmp.Compare(b.relief, a.relief) })
	for _, shift := range w.shifts[:min(len(w.shifts), w.Params.Shifts)] {
		for _, c := range w.findInsertions(shift.instance, shift.round, true) {
			w.consider(change{shift.instance, w.l.Redirect(shift.instance, c.machine, shift.round)})
		}
		if len(w.best) > 0 {
			w.noteReceiver(w.best[0].route.To)
			return
		}
	}
}

type shift struct {
	instance model.InstanceID
	round    int
	relief   float32
}
