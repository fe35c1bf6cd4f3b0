package anneal

import (
	"slices"

	"place/internal/kernel"
	"place/migrate"
	"place/model"
)

// retarget offers a machine's moved instances to each other machine of the block, where a move has a high
// penalty. Moving those again is free, and the few machines that have room for one are seldom met by chance.
var retarget = operator{"retarget", func(w *worker, block []model.MachineID) {
	if !w.retargets || w.movedOnly || w.movePenalty < w.params.Operators.SimilarPenalty {
		return
	}
	for _, m := range block {
		w.a.residents = slices.DeleteFunc(w.l.Residents(w.a.residents[:0], m), func(r migrate.Resident) bool { return w.l.MovesOf(r.Instance) == 0 })
		w.a.residents = w.a.residents[:min(len(w.a.residents), trialsPerPair)]
		for k := 0; k < len(block) && len(w.a.residents) > 0; k++ {
			if to := block[k]; to != m && w.l.Count(to) > 0 && w.shiftOne(m, to) {
				break
			}
		}
	}
}}

// shiftOne prices a shift of each of side a's residents, and reports whether it has made one.
func (w *worker) shiftOne(from, to model.MachineID) bool {
	a, b := &w.a, &w.b
	b.residents = b.residents[:0]
	w.loadOffers(a, from, to)
	w.loadOffers(b, to, from)
	trials := append(w.trials[:0], kernel.Trial{WeightA: w.weight(from, int(a.count)), WeightB: w.weight(to, int(b.count))})
	for k, o := range a.offers[:len(a.residents)] {
		if o.scarce <= b.scarce {
			trials = append(trials, kernel.Trial{
				Rows: kernel.Exchange{o.row}, WeightA: w.weight(from, int(a.count)-1), WeightB: w.weight(to, int(b.count)+1),
				Cost: o.penalty, Tag: uint32(picks(k) | give1take0),
			})
		}
	}
	w.change.steps += int64(len(trials))
	if len(trials) == 1 {
		return false
	}
	before := w.change.accepted
	w.price(w.fragmentation, from, to, trials)
	w.acceptBest(trials[1:], trials[0].Cost, w.applyTrial)
	return w.change.accepted > before
}
