package migrate

import (
	"maps"
	"slices"

	"place/model"
)

// breaches are what the end state may keep above the policy's ceilings and spreads, because
// it was there before. Ledgers share the slices of loads, so those are never changed in place.
type breaches struct {
	loads  map[model.MachineID][][]model.Amount // nil for a resource that is under its ceiling
	counts map[Quota]int32
}

// tolerate takes the breaches from a state. The ledger must be rebuilt afterwards.
func (l *Ledger) tolerate(where func(*instance) model.MachineID) {
	p := l.Problem
	b := breaches{map[model.MachineID][][]model.Amount{}, map[Quota]int32{}}
	held, counts := make([][]model.AppID, len(p.Machines)), map[Quota]int32{}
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

// lowerToCeilings sets the room under Most from that of the end state.
func (l *Ledger) lowerToCeilings(m model.MachineID) {
	end, top := l.Room(m), l.room(m, l.top)
	for r := range l.Problem.Resources() {
		for slot := 0; slot < l.Problem.Points(r) && l.Problem.Dimensions[r].Ceiling > 0; slot++ {
			lane := l.Table.First(r) + slot
			top[lane] = end[lane] - l.Table.Capacity(m, r) + l.Table.Have(r, l.Most(m, r, slot))
		}
	}
}

// Breach is a machine above its ceilings, or else a cell of a limit on residents.
type Breach struct {
	Machine model.MachineID // NoMachine for a cell
	Quota   Quota
	// Size is Σ over the resources of (peak − ceiling)⁺ / capacity for a machine, and the instances above the limit for a cell.
	Size float64
}

// ListBreaches lists those that are tolerated: the machines and then the cells, each by their ids.
func (l *Ledger) ListBreaches() (list []Breach) {
	p := l.Problem
	for _, m := range slices.Sorted(maps.Keys(l.tolerated.loads)) {
		b := Breach{Machine: m}
		for r, load := range l.tolerated.loads[m] {
			if load != nil {
				b.Size += float64(slices.Max(load)-p.Usable(m, model.Resource(r))) / float64(max(p.Machines[m].Capacity[r], 1))
			}
		}
		list = append(list, b)
	}
	for _, q := range slices.Sorted(maps.Keys(l.tolerated.counts)) {
		list = append(list, Breach{model.NoMachine, q, float64(int(l.tolerated.counts[q]) - p.Policy.Limits[q.Limit()].In(q.cell()))})
	}
	return list
}

// Tighten tolerates only a share of a breach, from 0 up to but not including 1, and rounded down. As after Force,
// the ledger may then be invalid, until the caller has repaired it or called undo.
func (l *Ledger) Tighten(b Breach, share float64) (undo func()) {
	if b.Machine == model.NoMachine {
		was, most := l.tolerated.counts[b.Quota], int32(l.Problem.Policy.Limits[b.Quota.Limit()].In(b.Quota.cell()))
		l.tolerated.counts[b.Quota] = most + int32(share*float64(was-most))
		return func() { l.tolerated.counts[b.Quota] = was }
	}
	allow := func(loads [][]model.Amount) {
		l.tolerated.loads[b.Machine] = loads
		l.lowerToCeilings(b.Machine)
	}
	was := l.tolerated.loads[b.Machine]
	lowered := make([][]model.Amount, len(was))
	for r, load := range was {
		if load == nil {
			continue
		}
		ceiling := l.Problem.Usable(b.Machine, model.Resource(r))
		peak := ceiling + model.Amount(share*float64(slices.Max(load)-ceiling))
		for _, amount := range load {
			lowered[r] = append(lowered[r], min(amount, peak))
		}
	}
	allow(lowered)
	return func() { allow(was) }
}
