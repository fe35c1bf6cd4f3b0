package anneal

import (
	"place/migrate"
	"place/model"
)

// returnHome offers one moved instance of each machine back to its home, if moves have a penalty.
// That frees its move for a better use, and random pairs of machines would hardly ever find it.
var returnHome = operator{"return-home", func(w *worker, block []model.MachineID) {
	if w.movePenalty == 0 {
		return
	}
	for _, m := range block {
		if r, found := w.pickMoved(m); found && !w.swapWithSameApp(r, m) {
			home := w.l.Home(r.Instance)
			w.a.residents = append(w.a.residents[:0], r)
			w.loadOffers(&w.a, m, home)
			w.loadSide(&w.b, home, m)
			w.evaluateSwaps()
		}
	}
}}

// pickMoved finds a random instance on m that may return to a home in this shard.
func (w *worker) pickMoved(m model.MachineID) (migrate.Resident, bool) {
	w.a.residents = w.l.Residents(w.a.residents[:0], m)
	n := len(w.a.residents)
	for k, first := 0, w.random.Below(n); k < n; k++ {
		r := w.a.residents[(first+k)%n]
		if home := w.l.Home(r.Instance); home != m && home != model.NoMachine && w.shard.Owns(home) && !w.l.Forbids(r.Instance, home) {
			return r, true
		}
	}
	return migrate.Resident{}, false
}

// swapWithSameApp sends r home, and to m another instance of its app that has moved there. The cost stays the same.
func (w *worker) swapWithSameApp(r migrate.Resident, m model.MachineID) bool {
	home := w.l.Home(r.Instance)
	w.b.residents = w.l.Residents(w.b.residents[:0], home)
	for _, other := range w.b.residents {
		if other.App == r.App && w.l.Home(other.Instance) != home {
			w.shard.Parks = 0
			return w.shard.Move(migrate.Transfer{Instance: r.Instance, To: home}, migrate.Transfer{Instance: other.Instance, To: m})
		}
	}
	return false
}
