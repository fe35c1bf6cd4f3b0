package anneal

import (
	"place/internal/kernel"
	"place/migrate"
	"place/model"
)

// neighbours is how many of the next larger lots each is priced against. More find better trades, for fewer lots.
const neighbours = 24

// tradeAlike swaps lots of about the same size, whichever machines of the block hold them. Once
// the machines are near the line, nearly all gains come from such trades, and few random ones are such.
func (w *worker) tradeAlike(block []model.MachineID) {
	w.gather(block)
	f, l := &w.fair, w.l
	for k := range f.lots {
		x := &f.lots[k]
		a, others := &f.members[x.member], f.lots[k+1:min(k+1+neighbours, len(f.lots))]
		trials := w.proposeSwaps(x, others)
		pair := w.shallows.pair(w.rules, f.rooms[a.Room:][:l.Table.CPUWidth], a.Partner, f.rooms)
		l.Kernel.Price(&pair, l.Table.Demands, trials)
		w.makeBest(trials, 0, func(t *kernel.Trial) outcome { return w.swap(x, &others[t.Tag], t) })
		w.change.Steps += int64(len(others))
	}
}

// proposeSwaps leaves out those that plainly fail or change nothing. Once priced, a trial's cost is a change.
func (w *worker) proposeSwaps(x *lot, others []lot) []kernel.Trial {
	perInstance := float32(w.rules.PerInstance) / float32(w.l.Problem.Slots)
	a, n := &w.fair.members[x.member], 0
	for k := range others {
		y, t := &others[k], &w.trials[n]
		b := &w.fair.members[y.member]
		moved := float32(x.count-y.count) * perInstance
		t.Rows, t.B = kernel.Exchange{x.rows[0], x.rows[1], y.rows[0], y.rows[1]}, b.Partner
		t.WeightA, t.WeightB, t.Cost, t.Tag = a.weight-moved, b.weight+moved, x.fare+y.fare-a.cost-b.cost, uint32(k)
		if w.pull > 0 {
			t.Cost += w.pull * (w.classes.regret(x, a.class, b.class) + w.classes.regret(y, b.class, a.class))
		}
		scarce := x.scarce - y.scarce
		fits := ^((b.scarce - scarce) | (a.scarce + scarce))
		differs := -(x.rows[0] ^ y.rows[0]) & -(x.member ^ y.member)
		n += int(uint32(fits&differs) >> 31) // a branch here would be a coin toss
	}
	return w.trials[:n]
}

func (w *worker) swap(x, y *lot, t *kernel.Trial) outcome {
	a, b := w.fair.members[x.member].machine, w.fair.members[y.member].machine
	if !w.holds(a, x) || !w.holds(b, y) {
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
	if result == made {
		w.refresh(x.member)
		w.refresh(y.member)
		x.member, y.member, x.fare, y.fare = y.member, x.member, 0, 0
	}
	return result
}

// holds is false if part of a lot has left with another, or the machine has emptied and should stay so.
func (w *worker) holds(m model.MachineID, x *lot) bool {
	for _, r := range x.residents[:x.count] {
		if w.l.Route(r.Instance).To != m {
			return false
		}
	}
	return !w.trueRent || w.l.Count(m) > 0
}
