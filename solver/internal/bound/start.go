package bound

import (
	"slices"

	"place/model"
)

// residents lists by machine the instances that start there.
func residents(p *model.Problem) [][]model.InstanceID {
	on := make([][]model.InstanceID, len(p.Machines))
	for i, inst := range p.Instances {
		if inst.Home != model.NoMachine {
			on[inst.Home] = append(on[inst.Home], model.InstanceID(i))
		}
	}
	return on
}

// peakOf is the highest total of a resource over some instances, and its point. It overwrites load.
func peakOf(p *model.Problem, instances []model.InstanceID, r model.Resource, load []model.Amount) (peak model.Amount, point int) {
	load = load[:p.Points(r)]
	clear(load)
	for _, i := range instances {
		for point, amount := range p.Apps[p.Instances[i].App].Demand[r] {
			load[point] += amount
		}
	}
	peak = slices.Max(load)
	return peak, slices.Index(load, peak)
}

// roomUnderCeilings is, by resource and then by machine, the most that a plan may put there: up to the ceiling, or up to the start's breach of it.
func roomUnderCeilings(p *model.Problem) [][]model.Amount {
	room, on, load := make([][]model.Amount, p.Resources()), residents(p), make([]model.Amount, p.Slots)
	for r := range p.Resources() {
		for _, m := range p.MachineIDs() {
			most := p.Usable(m, r)
			if capacity := p.Machines[m].Capacity[r]; most < capacity {
				peak, _ := peakOf(p, on[m], r, load)
				most = min(capacity, max(most, peak))
			}
			room[r] = append(room[r], most)
		}
	}
	return room
}

// mostKept bounds for each machine how many of its instances can end there: those that may stay,
// less the fewest that must leave to end an overload, or a breach of their apps' rules against themselves.
func mostKept(p *model.Problem, eligible *model.Eligible, room [][]model.Amount) []int64 {
	allowed := slices.Repeat([]int{len(p.Instances)}, len(p.Apps))
	for _, rule := range p.Rules {
		if rule.A == rule.B {
			allowed[rule.A] = min(allowed[rule.A], rule.Allowed())
		}
	}
	kept, copies, load := make([]int64, len(p.Machines)), make([]int, len(p.Apps)), make([]model.Amount, p.Slots)
	for m, all := range residents(p) {
		var staying []model.InstanceID
		for _, i := range all {
			if app := p.Instances[i].App; eligible.MayStay(i) && copies[app] < allowed[app] {
				copies[app]++
				staying = append(staying, i)
			}
		}
		kept[m] = int64(len(staying))
		for r := range p.Resources() {
			kept[m] = min(kept[m], int64(mostThatFit(p, staying, r, room[r][m], load)))
		}
		for _, i := range staying {
			copies[p.Instances[i].App] = 0
		}
	}
	return kept
}

// mostThatFit leaves out the largest instances at their peak, until the others fit there.
func mostThatFit(p *model.Problem, instances []model.InstanceID, r model.Resource, room model.Amount, load []model.Amount) int {
	peak, point := peakOf(p, instances, r, load)
	if peak <= room {
		return len(instances)
	}
	sizes := make([]model.Amount, len(instances))
	for k, i := range instances {
		sizes[k] = p.Apps[p.Instances[i].App].Demand[r][point]
	}
	slices.Sort(sizes)
	n := len(sizes)
	for ; peak > room; n-- {
		peak -= sizes[n-1]
	}
	return n
}
