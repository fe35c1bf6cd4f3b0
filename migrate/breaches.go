package migrate

import (
	"slices"

	"place/model"
)

// breaches are what the end state may keep above the policy's ceilings and spreads, because
// it was there before. They are never changed in place, so that ledgers can share them.
type breaches struct {
	loads  map[model.MachineID][][]model.Amount // nil for a resource that is under its ceiling
	counts map[quota]int32
}

// tolerate takes the breaches from a state. The ledger must be rebuilt afterwards.
func (l *Ledger) tolerate(where func(*instance) model.MachineID) {
	p := l.Problem
	b := breaches{map[model.MachineID][][]model.Amount{}, map[quota]int32{}}
	held, counts := make([][]model.AppID, len(p.Machines)), map[quota]int32{}
	for i := range l.instances {
		app, m := l.instances[i].app, where(&l.instances[i])
		if m == model.NoMachine {
			continue
		}
		held[m] = append(held[m], app)
		for _, c := range l.limits.residents[app] {
			q := c.quota(c.Cell(m))
			counts[q]++
			if int(counts[q]) > c.In(c.Cell(m)) {
				b.counts[q] = counts[q]
			}
		}
	}
	for r := range p.Resources() {
		for k := 0; k < len(held) && p.Dimensions[r].Ceiling > 0; k++ {
			m := model.MachineID(k)
			if load := sum(p, held[m], r); slices.Max(load) > p.Usable(m, r) {
				if b.loads[m] == nil {
					b.loads[m] = make([][]model.Amount, p.Resources())
				}
				b.loads[m][r] = load
			}
		}
	}
	l.tolerated = b
}

func sum(p *model.Problem, apps []model.AppID, r model.Resource) []model.Amount {
	load := make([]model.Amount, p.Points(r))
	for _, app := range apps {
		for slot, amount := range p.Apps[app].Demand[r] {
			load[slot] += amount
		}
	}
	return load
}

// Load is the exact use of r, in each slot, by the instances that end on m.
func (l *Ledger) Load(m model.MachineID, r model.Resource) []model.Amount {
	var apps []model.AppID
	for _, resident := range l.Residents(nil, m) {
		apps = append(apps, resident.App)
	}
	return sum(l.Problem, apps, r)
}

// Ratchet tolerates from now on only what the end state has left of the start's breaches. No instance may be Waiting.
func (l *Ledger) Ratchet() {
	l.tolerate(func(inst *instance) model.MachineID { return inst.route.To })
	l.rebuild()
}

// Breaches is how many machines, and values of labels, are allowed more than the policy says.
func (l *Ledger) Breaches() int { return len(l.tolerated.loads) + len(l.tolerated.counts) }

// Tolerates reports whether m is allowed more than its ceilings.
func (l *Ledger) Tolerates(m model.MachineID) bool { return l.tolerated.loads[m] != nil }

// Most is how much of r the instances that end on m may use in a slot.
func (l *Ledger) Most(m model.MachineID, r model.Resource, slot int) model.Amount {
	most := l.Problem.Usable(m, r)
	if loads := l.tolerated.loads[m]; loads != nil && loads[r] != nil {
		most = min(max(most, loads[r][slot]), l.Problem.Machines[m].Capacity[r])
	}
	return most
}

// lowerToCeilings turns the room of an empty machine into that under Most.
func (l *Ledger) lowerToCeilings(room []int32, m model.MachineID) {
	for r := range l.Problem.Resources() {
		for slot := 0; slot < l.Problem.Points(r) && l.Problem.Dimensions[r].Ceiling > 0; slot++ {
			room[l.Table.First(r)+slot] = l.Table.Have(r, l.Most(m, r, slot))
		}
	}
}

// Crowding is by how many instances an app would be over its spreads where m is, if this one of them ended there.
func (l *Ledger) Crowding(i model.InstanceID, m model.MachineID) (over int) {
	inst := &l.instances[i]
	for _, c := range l.limits.residents[inst.app] {
		n := int(l.used.counts[c.quota(c.Cell(m))])
		if c.Cell(m) != c.Cell(inst.route.To) {
			n++
		}
		over += max(0, n-c.In(c.Cell(m)))
	}
	return over
}
