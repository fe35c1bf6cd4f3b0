package route

import (
	"cmp"
	"iter"
	"slices"

	"place/internal/params"
	"place/migrate"
	"place/model"
)

// In a target assignment, machines of one kind are interchangeable, and so are the instances of one app and class.
// The matching permutes both, so that many instances stay home and the rest have room to move.

type matcher struct {
	params *params.Route
	sizes  []float64           // by app
	homes  [][]model.MachineID // by app: one for each instance, sorted; taken machines are dropped lazily
	start  []float64           // by machine: how full it is at first
	kinds  []int               // by machine
	taken  []bool              // by machine: whether it has been given contents
	kept   []float64           // by machine: the size of the instances that would stay home if it got the current contents
}

// Match is the machine that each instance should end on, in an end state that costs the same as target.
func Match(l, target *migrate.Ledger, tunables *params.Route) []model.MachineID {
	p := l.Problem
	m := &matcher{
		params: tunables, sizes: p.AppShares(), homes: make([][]model.MachineID, len(p.Apps)),
		kinds: kinds(l), taken: make([]bool, len(p.Machines)), kept: make([]float64, len(p.Machines)),
	}
	first, last := make([][]model.AppID, len(p.Machines)), make([][]model.AppID, len(p.Machines))
	for k, inst := range p.Instances {
		i := model.InstanceID(k)
		if home := l.Home(i); home != model.NoMachine {
			first[home] = append(first[home], inst.App)
		}
		last[target.Route(i).To] = append(last[target.Route(i).To], inst.App)
	}
	m.start = fullness(p, first)
	for home, apps := range first {
		for _, app := range apps {
			m.homes[app] = append(m.homes[app], model.MachineID(home))
		}
	}

	emptiest := map[int][]model.MachineID{}
	for _, machine := range byFullness(m.start) {
		emptiest[m.kinds[machine]] = append(emptiest[m.kinds[machine]], machine)
	}
	places, end := newPlaces(l), fullness(p, last)
	for _, source := range slices.Backward(byFullness(end)) {
		kind := m.kinds[source]
		for m.taken[emptiest[kind][0]] {
			emptiest[kind] = emptiest[kind][1:]
		}
		machine := m.choose(last[source], end[source], emptiest[kind][0])
		m.taken[machine] = true
		for _, resident := range target.Residents(nil, source) {
			places.add(resident.Instance, machine)
		}
	}
	return places.assign()
}

// choose returns the free machine, of the same kind as best, that scores highest for contents with these apps and this fullness.
func (m *matcher) choose(apps []model.AppID, full float64, best model.MachineID) model.MachineID {
	var candidates []model.MachineID
	slices.Sort(apps)
	for app, wanted := range runs(apps) {
		homes := m.homes[app]
		near := homes[:min(len(homes), m.params.HomesConsidered)]
		free := slices.DeleteFunc(slices.Clone(near), func(home model.MachineID) bool { return m.taken[home] })
		m.homes[app] = homes[len(near)-len(free):]
		copy(m.homes[app], free)
		for home, held := range runs(free) {
			m.kept[home] += float64(min(wanted, held)) * m.sizes[app]
			candidates = append(candidates, home)
		}
	}
	score := func(home model.MachineID) float64 { return m.kept[home] - m.params.Crowding*full*m.start[home] }
	for _, home := range candidates {
		if score(home) > score(best) && m.kinds[home] == m.kinds[best] {
			best = home
		}
	}
	for _, home := range candidates {
		m.kept[home] = 0
	}
	return best
}

// fullness is, by machine, the highest mean utilization of any resource when it holds the given apps.
func fullness(p *model.Problem, contents [][]model.AppID) []float64 {
	means := make([][]float64, len(p.Apps))
	for app := range p.Apps {
		means[app] = make([]float64, p.Resources())
		for r, demand := range p.Apps[app].Demand {
			for _, amount := range demand {
				means[app][r] += amount.Float() / float64(len(demand))
			}
		}
	}
	full := make([]float64, len(contents))
	for m, apps := range contents {
		for r, capacity := range p.Machines[m].Capacity {
			load := 0.0
			for _, app := range apps {
				load += means[app][r]
			}
			full[m] = max(full[m], load/max(capacity, 1).Float())
		}
	}
	return full
}

func byFullness(full []float64) []model.MachineID {
	machines := make([]model.MachineID, len(full))
	for m := range machines {
		machines[m] = model.MachineID(m)
	}
	slices.SortStableFunc(machines, func(a, b model.MachineID) int { return cmp.Compare(full[a], full[b]) })
	return machines
}

// runs yields each value of a sorted list, and how often it is there.
func runs[T comparable](sorted []T) iter.Seq2[T, int] {
	return func(yield func(T, int) bool) {
		for first, k := 0, 1; k <= len(sorted); k++ {
			if k == len(sorted) || sorted[k] != sorted[first] {
				if !yield(sorted[first], k-first) {
					return
				}
				first = k
			}
		}
	}
}
