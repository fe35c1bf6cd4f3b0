package anneal

import (
	"place/internal/kernel"
	"place/migrate"
	"place/model"
)

// neighbours is how many of the next larger bundles each is priced against. It sizes the worker's array of trials.
const neighbours = 24

// swapSimilar swaps bundles of about the same size, whichever machines of the block hold them. Once the
// machines are near the CPU target, nearly all gains come from such swaps, and few random ones are such.
var swapSimilar = operator{"swap-similar", func(w *worker, block []model.MachineID) {
	if w.movePenalty > 0 && !w.movedOnly && w.movePenalty*float32(w.random.Float()) >= w.params.Operators.SimilarPenalty {
		return
	}
	w.listCandidates(block)
	c, l := &w.candidates, w.l
	for k := range c.bundles {
		x := &c.bundles[k]
		a, others := &c.members[x.member], c.bundles[k+1:min(k+1+neighbours, len(c.bundles))]
		trials := w.bundleTrials(x, others)
		pair := w.pair(w.fragmentation, c.rooms[a.Room:][:l.Table.CPUWidth], a.Partner, c.rooms)
		l.Kernel.Price(&pair, l.Table.Demands, trials)
		w.acceptBest(trials, 0, func(t *kernel.Trial) outcome { return w.swapBundles(x, &others[t.Tag], t) })
		w.change.steps += int64(len(others))
	}
}}

// bundleTrials leaves out those that plainly do not fit or change nothing.
// Each starts at minus the two machines' present cost, so that once priced it is a change.
func (w *worker) bundleTrials(x *bundle, others []bundle) []kernel.Trial {
	a, n := &w.candidates.members[x.member], 0
	for k := range others {
		y, t := &others[k], &w.trials[n]
		b := &w.candidates.members[y.member]
		moved := float32(x.count - y.count)
		t.Rows, t.B, t.Tag = kernel.Exchange{x.rows[0], x.rows[1], y.rows[0], y.rows[1]}, b.Partner, uint32(k)
		t.WeightA, t.WeightB = a.weight-moved*a.weightStep, b.weight+moved*b.weightStep
		t.Cost = x.movePenalty + y.movePenalty - a.cost - b.cost
		if w.guidanceWeight > 0 {
			t.Cost += w.guidanceWeight * (w.classes.regret(x, a.class, b.class) + w.classes.regret(y, b.class, a.class))
		}
		// The sign bits say whether to keep the trial, as in drawTrials.
		scarce := x.scarce - y.scarce
		fits := ^((b.scarce - scarce) | (a.scarce + scarce))
		differs := -(x.rows[0] ^ y.rows[0]) & -(x.member ^ y.member)
		n += int(uint32(fits&differs) >> 31)
	}
	return w.trials[:n]
}

func (w *worker) swapBundles(x, y *bundle, t *kernel.Trial) outcome {
	a, b := w.candidates.members[x.member].machine, w.candidates.members[y.member].machine
	if !w.stillHolds(a, x) || !w.stillHolds(b, y) {
		return refused
	}
	var list [len(t.Rows)]migrate.Transfer
	transfers := list[:0]
	for _, r := range x.residents[:x.count] {
		transfers = append(transfers, migrate.Transfer{Instance: r.Instance, To: b})
	}
	for _, r := range y.residents[:y.count] {
		transfers = append(transfers, migrate.Transfer{Instance: r.Instance, To: a})
	}
	result := w.exchange(a, b, t, transfers)
	if result == accepted {
		w.refreshMember(x.member)
		w.refreshMember(y.member)
		x.member, y.member, x.movePenalty, y.movePenalty = y.member, x.member, 0, 0
	}
	return result
}

// stillHolds is false if part of a bundle has left with another, or if m has emptied and a move onto it would have to pay for it.
func (w *worker) stillHolds(m model.MachineID, x *bundle) bool {
	for _, r := range x.residents[:x.count] {
		if w.l.Route(r.Instance).To != m {
			return false
		}
	}
	return !w.paysFixedCosts || w.l.Count(m) > 0
}
