package solver

import (
	"cmp"
	"math"
	"slices"

	"place/model"
	"place/solver/internal/bound"
)

// rankMachines orders the machines by how much of the load each can carry,
// since all cost the same. Among equals those that hold more come first, to save moves.
// Cordoned ones come last, and those that are out of service not at all.
func rankMachines(p *model.Problem, rules model.RuleSet, held func(model.MachineID) int) []model.MachineID {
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
			use /= rules.TargetCPU
		}
		weight := math.Pow(use, focus) / total
		for m := range p.Machines {
			worth[m] += weight * p.Machines[m].Capacity[r].Float()
		}
	}
	order := p.InService()
	slices.SortStableFunc(order, func(a, b model.MachineID) int {
		return cmp.Or(cmp.Compare(p.Machines[a].Status, p.Machines[b].Status), cmp.Compare(worth[b], worth[a]), cmp.Compare(held(b), held(a)))
	})
	return order
}

// heldAtStart counts the instances whose home a machine is.
func heldAtStart(p *model.Problem) func(model.MachineID) int {
	held := make([]int, len(p.Machines))
	for _, inst := range p.Instances {
		if inst.Home != model.NoMachine {
			held[inst.Home]++
		}
	}
	return func(m model.MachineID) int { return held[m] }
}

// chooseOpen ranks machines for holding instances, and says how many should: of each shape, as many as
// the guide uses. Those of a shape with a low rent come next to that line, to be closed or opened first.
// Those with pinned instances are open in any case.
func chooseOpen(p *model.Problem, guide *bound.Guide, machines []model.MachineID) (order []model.MachineID, open int) {
	shapeOf, wanted := guide.ShapeOf, make([]float64, len(guide.Shapes))
	for _, class := range guide.Classes {
		wanted[class.Shape] += class.Machines
	}
	pinned := make([]int, len(p.Machines))
	for _, inst := range p.Instances {
		if inst.Pinned && inst.Home != model.NoMachine {
			pinned[inst.Home] = 1
		}
	}
	pinnedFirst := func(a, b model.MachineID) int { return pinned[b] - pinned[a] }
	slices.SortStableFunc(machines, pinnedFirst)
	var closed []model.MachineID
	for _, m := range machines {
		if wanted[shapeOf[m]]--; wanted[shapeOf[m]] > -0.5 || len(order) == 0 || pinned[m] > 0 {
			order = append(order, m)
		} else {
			closed = append(closed, m)
		}
	}
	rent := func(m model.MachineID) float64 { return math.Round(10 * guide.SupplyDuals[shapeOf[m]]) } // finer differences are noise
	byRent := func(a, b model.MachineID) int { return cmp.Compare(rent(a), rent(b)) }
	slices.SortStableFunc(order, func(a, b model.MachineID) int { return cmp.Or(pinnedFirst(a, b), byRent(b, a)) })
	slices.SortStableFunc(closed, byRent)
	return append(order, closed...), len(order)
}
