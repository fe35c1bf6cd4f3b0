package route

import (
	"cmp"
	"iter"
	"slices"

	"place/migrate"
	"place/model"
)

// A draft's machines of one kind are interchangeable, and so are an app's instances.
// The matching uses both freedoms, so that much stays home and the rest has room to move.

// homesAsked is how many of an app's homes are considered for one machine's contents. More keep more at home.
const homesAsked = 64

// crowding is what it costs, in machines' worth of instances kept home, to give full contents to a full machine.
const crowding = 1

type matcher struct {
	sizes []float64           // by app
	homes [][]model.MachineID // by app: one for each instance, sorted, less some that are taken
	start []float64           // by machine: how full it is at first
	kinds []int               // by machine
	taken []bool
	kept  []float64 // by machine, for the contents in hand
}

// match is the machine that each instance should end on, for an end state that costs what the draft does.
func match(l, draft *migrate.Ledger) []model.MachineID {
	p := l.Problem
	if l.MoveLimited { // the draft has paid for leaving its homes, so it is near them as it is
		places := make([][]model.MachineID, len(p.Apps))
		for i, inst := range p.Instances {
			places[inst.App] = append(places[inst.App], draft.Route(model.InstanceID(i)).To)
		}
		return deal(l, places)
	}
	m := &matcher{
		sizes: p.AppShares(), homes: make([][]model.MachineID, len(p.Apps)),
		kinds: kinds(l), taken: make([]bool, len(p.Machines)), kept: make([]float64, len(p.Machines)),
	}
	first, last := make([][]model.AppID, len(p.Machines)), make([][]model.AppID, len(p.Machines))
	for k, inst := range p.Instances {
		i := model.InstanceID(k)
		if home := l.Home(i); home != model.NoMachine {
			first[home] = append(first[home], inst.App)
		}
		last[draft.Route(i).To] = append(last[draft.Route(i).To], inst.App)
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
	places, end := make([][]model.MachineID, len(p.Apps)), fullness(p, last)
	for _, drafted := range slices.Backward(byFullness(end)) {
		kind := m.kinds[drafted]
		for m.taken[emptiest[kind][0]] {
			emptiest[kind] = emptiest[kind][1:]
		}
		machine := m.choose(last[drafted], end[drafted], emptiest[kind][0])
		m.taken[machine] = true
		for _, app := range last[drafted] {
			places[app] = append(places[app], machine)
		}
	}
	return deal(l, places)
}

// choose finds the best free machine like `best` for some contents.
func (m *matcher) choose(apps []model.AppID, full float64, best model.MachineID) model.MachineID {
	var asked []model.MachineID
	slices.Sort(apps)
	for app, wanted := range runs(apps) {
		homes := m.homes[app]
		near := homes[:min(len(homes), homesAsked)]
		free := slices.DeleteFunc(slices.Clone(near), func(home model.MachineID) bool { return m.taken[home] })
		m.homes[app] = homes[len(near)-len(free):]
		copy(m.homes[app], free)
		for home, held := range runs(free) {
			m.kept[home] += float64(min(wanted, held)) * m.sizes[app]
			asked = append(asked, home)
		}
	}
	worth := func(home model.MachineID) float64 { return m.kept[home] - crowding*full*m.start[home] }
	for _, home := range asked {
		if worth(home) > worth(best) && m.kinds[home] == m.kinds[best] {
			best = home
		}
	}
	for _, home := range asked {
		m.kept[home] = 0
	}
	return best
}

// deal gives each app's places to its instances, first to those that are there already.
func deal(l *migrate.Ledger, places [][]model.MachineID) []model.MachineID {
	type place struct {
		app     model.AppID
		machine model.MachineID
	}
	free := map[place]int{}
	for app, machines := range places {
		for _, m := range machines {
			free[place{model.AppID(app), m}]++
		}
	}
	targets := slices.Repeat([]model.MachineID{model.NoMachine}, len(l.Problem.Instances))
	for _, pinned := range []bool{true, false} {
		for i, inst := range l.Problem.Instances {
			if home := (place{inst.App, l.Home(model.InstanceID(i))}); inst.Pinned == pinned && free[home] > 0 {
				targets[i] = home.machine
				free[home]--
			}
		}
	}
	for i, inst := range l.Problem.Instances {
		for ; targets[i] == model.NoMachine; places[inst.App] = places[inst.App][1:] {
			if next := (place{inst.App, places[inst.App][0]}); free[next] > 0 {
				targets[i] = next.machine
				free[next]--
			}
		}
	}
	return targets
}

// fullness is, for each machine with these apps, its largest use of any resource, by the day's mean.
func fullness(p *model.Problem, contents [][]model.AppID) []float64 {
	means := make([][model.Resources]float64, len(p.Apps))
	for app := range p.Apps {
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
