package anneal

import (
	"place/migrate"
	"place/model"
)

// tradeHomeward offers an instance that has moved back to its home. That gives
// its moves back to the budget, and random pairs of machines would hardly ever find it.
func (w *worker) tradeHomeward(block []model.MachineID) {
	l := w.l
	for _, m := range block {
		w.a.residents = l.Residents(w.a.residents[:0], m)
		n := len(w.a.residents)
		for k, first := 0, w.random.Below(n); k < n; k++ {
			r := w.a.residents[(first+k)%n]
			home := l.Home(r.Instance)
			if home == m || home == model.NoMachine || !w.shard.Owns(home) || l.Forbids(r.Instance, home) != migrate.None {
				continue
			}
			if !w.replaceTwin(r, m, home) {
				w.a.residents = append(w.a.residents[:0], r)
				w.display(&w.a, m, home)
				w.load(&w.b, home, m)
				w.bargain()
			}
			break
		}
	}
}

// replaceTwin lets another of r's app, which has come to r's home, go to m in its place.
func (w *worker) replaceTwin(r migrate.Resident, m, home model.MachineID) bool {
	w.b.residents = w.l.Residents(w.b.residents[:0], home)
	for _, twin := range w.b.residents {
		if twin.App == r.App && w.l.Home(twin.Instance) != home {
			w.shard.Parks = 0
			return w.shard.Move(migrate.Transfer{Instance: r.Instance, To: home}, migrate.Transfer{Instance: twin.Instance, To: m})
		}
	}
	return false
}

// forbidden is a toll that no trade can pay.
const forbidden = 1e20

// fareTo is what the plan's lines would cost more if an instance ended on m, without parking.
func (w *worker) fareTo(i model.InstanceID, m model.MachineID) float32 {
	if w.l.Forbids(i, m) != migrate.None {
		return forbidden
	}
	lines := -w.l.MovesOf(i)
	if m != w.l.Home(i) {
		lines++
	}
	return w.fare * float32(lines)
}
