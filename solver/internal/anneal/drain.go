package anneal

import "place/model"

// drain lets each closed machine that still holds instances, and each that is tentatively open, trade with open ones, and with tentative ones that charge less.
var drain = operator{"drain", func(w *worker, block []model.MachineID) {
	for _, m := range block {
		for visit := 0; visit < w.params.Operators.DrainVisits && !w.open[m] && (w.fixedCostRates[m] > 0 || w.l.Count(m) > 0); visit++ {
			if other := block[w.random.Below(len(block))]; w.open[other] || w.fixedCostRates[other] > 0 && w.fixedCostRates[other] < w.fixedCostRates[m] {
				w.visitPair(m, other)
			}
		}
	}
}}

// closedPenalty is what an instance pays for being on m: byWeight · its drain weight + flat.
func (w *worker) closedPenalty(m model.MachineID) (byWeight, flat float32) {
	switch {
	case w.open[m]:
		return 0, 0
	case w.fixedCostRates[m] > 0:
		return w.fixedCostRates[m], 0
	default:
		return w.drainReward, 2 * w.movePenalty // or no move off it would be worth its penalty
	}
}
