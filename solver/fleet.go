package solver

import (
	"cmp"
	"math"
	"slices"

	"place/model"
)

// rankMachines orders the machines by how much of the load each can carry,
// since all cost the same. Among equals the fuller come first, to save moves.
func rankMachines(p *model.Problem, rules model.RuleSet) []model.MachineID {
	// focus is how much more the tightest resources count than the others.
	const focus = 4
	worth := make([]float64, len(p.Machines))
	for r := range model.Resources {
		total := p.TotalCapacity(r)
		if total == 0 {
			continue
		}
		use := slices.Max(p.TotalDemand(r)) / total
		if r == model.CPU {
			use /= rules.Line
		}
		weight := math.Pow(use, focus) / total
		for m := range p.Machines {
			worth[m] += weight * p.Machines[m].Capacity[r].Float()
		}
	}
	held := make([]int, len(p.Machines))
	for _, inst := range p.Instances {
		if inst.Home != model.NoMachine {
			held[inst.Home]++
		}
	}
	order := p.MachineIDs()
	slices.SortStableFunc(order, func(a, b model.MachineID) int {
		return cmp.Or(cmp.Compare(worth[b], worth[a]), cmp.Compare(held[b], held[a]))
	})
	return order
}

// estimateOpen is how many of the ranked machines would be cheapest if the
// load were a fluid, spread evenly over them.
func estimateOpen(p *model.Problem, rules model.RuleSet, order []model.MachineID) int {
	var peak, capacity [model.Resources]float64
	for r := range model.Resources {
		peak[r] = slices.Max(p.TotalDemand(r))
	}
	curve := p.TotalDemand(model.CPU)
	jobs := 0.0
	if rules.Jobs {
		jobs, _ = p.JobLoad()
	}
	best, least := len(order), math.Inf(1)
	for k, m := range order {
		open, enough := float64(k+1), true
		if open >= least {
			break
		}
		for r := range model.Resources {
			capacity[r] += p.Machines[m].Capacity[r].Float()
			enough = enough && capacity[r] >= peak[r]
		}
		if !enough {
			continue
		}
		var excess, valley float64
		for _, load := range curve {
			excess += rules.Excess(load/capacity[model.CPU]) / float64(p.Slots)
			valley += max(0, rules.Line*capacity[model.CPU]-load) / float64(p.Slots)
		}
		// Jobs that find no valley run on full machines of their own.
		overflow := max(0, jobs-valley) * rules.FullJobMachine() / p.Machines[m].Capacity[model.CPU].Float()
		penalty := open*rules.Penalty + float64(len(p.Instances))*rules.PerInstance
		if cost := open + penalty*excess + overflow; cost < least {
			best, least = k+1, cost
		}
	}
	return best
}
