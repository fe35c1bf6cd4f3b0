package solver

import (
	"slices"

	"place/model"
)

// underCeilings is p with the capacities of the resources from `first` on cut to their ceilings. A breach may stay, so a
// capacity is cut no lower than the highest peak on any machine of that size, with the instances where they are.
// Equal machines stay equal, which keeps the bound quick.
func underCeilings(p *model.Problem, first model.Resource, where func(model.InstanceID) model.MachineID) *model.Problem {
	if !p.HasCeiling() {
		return p
	}
	cut := *p
	cut.Machines = slices.Clone(p.Machines)
	for m := range cut.Machines {
		cut.Machines[m].Capacity = slices.Clone(p.Machines[m].Capacity)
	}
	for r := first; r < p.Resources(); r++ {
		if p.Dimensions[r].Ceiling == 0 {
			continue
		}
		most := map[model.Amount]model.Amount{} // by capacity
		for m, peak := range peakLoads(p, r, where) {
			size := p.Machines[m].Capacity[r]
			most[size] = min(size, max(most[size], p.Usable(model.MachineID(m), r), peak))
		}
		for m := range cut.Machines {
			cut.Machines[m].Capacity[r] = most[p.Machines[m].Capacity[r]]
		}
	}
	return &cut
}

// peakLoads is by machine.
func peakLoads(p *model.Problem, r model.Resource, where func(model.InstanceID) model.MachineID) []model.Amount {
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

func atHome(p *model.Problem) func(model.InstanceID) model.MachineID {
	return func(i model.InstanceID) model.MachineID { return p.Instances[i].Home }
}
