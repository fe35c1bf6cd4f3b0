package anneal

import "place/model"

// swapRandom visits random pairs of the block's machines, and tries random shifts and swaps between them.
var swapRandom = operator{"swap-random", func(w *worker, block []model.MachineID) {
	for visit := range w.params.Operators.PairVisits * len(block) {
		a := w.random.Below(len(block))
		b := (a + 1 + w.random.Below(len(block)-1)) % len(block)
		w.visitPair(block[a], block[b])
		if visit%w.params.Operators.AdvanceEvery == 0 && len(w.a.residents) > 0 {
			w.shard.Advance(w.a.residents[w.random.Below(len(w.a.residents))].Instance)
		}
	}
}}
