package solver

import (
	"slices"

	"place/model"
	"place/solver/internal/bound"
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
		for m, peak := range bound.PeakLoads(p, r, where) {
			size := p.Machines[m].Capacity[r]
			most[size] = min(size, max(most[size], p.Usable(model.MachineID(m), r), peak))
		}
		for m := range cut.Machines {
			cut.Machines[m].Capacity[r] = most[p.Machines[m].Capacity[r]]
		}
	}
	return &cut
}
