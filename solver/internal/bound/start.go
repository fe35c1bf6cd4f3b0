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
	room := make([][]model.Amount, p.Resources())
	for r := range p.Resources() {
		room[r] = make([]model.Amount, len(p.Machines))
		if p.Dimensions[r].Ceiling > 0 {
			room[r] = PeakLoads(p, r, AtHome(p))
		}
		for _, m := range p.MachineIDs() {
			room[r][m] = min(p.Machines[m].Capacity[r], max(p.Usable(m, r), room[r][m]))
		}
	}
	return room
}

// PeakLoads is the most of r that each machine holds at any point, with the instances where they are.
func PeakLoads(p *model.Problem, r model.Resource, where func(model.InstanceID) model.MachineID) []model.Amount {
	points := p.Points(r)
	loads, peaks := make([]model.Amount, len(p.Machines)*points), make([]model.Amount, len(p.Machines))
	for i, inst := range p.Instances {
		if m := where(model.InstanceID(i)); m != model.NoMachine {
			for point, amount := range p.Apps[inst.App].Demand[r] {
				loads[int(m)*points+point] += amount
			}
		}
	}
	for m := range peaks {
		peaks[m] = slices.Max(loads[m*points:][:points])
	}
	return peaks
}

// AtHome says where the instances start.
func AtHome(p *model.Problem) func(model.InstanceID) model.MachineID {
	return func(i model.InstanceID) model.MachineID { return p.Instances[i].Home }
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
