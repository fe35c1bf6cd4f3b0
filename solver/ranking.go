package solver

import (
	"cmp"
	"math"
	"slices"

	"place/internal/objective"
	"place/internal/params"
	"place/model"
	"place/solver/internal/bound"
)

// rankMachines orders the machines by how much of the load each can carry
// for its price. Among equals those that hold more come first, to save moves.
// Cordoned ones come last, and those that are out of service not at all.
func rankMachines(p *model.Problem, o *objective.Objective, tunables *params.Search, held func(model.MachineID) int) []model.MachineID {
	worth := make([]float64, len(p.Machines))
	for r := range p.Resources() {
		total := p.TotalCapacity(r)
		if total == 0 {
			continue
		}
		use := slices.Max(p.TotalDemand(r)) / total
		if r == model.CPU {
			use /= o.TargetCPU
		}
		weight := math.Pow(use, tunables.RankingFocus) / total
		for m := range p.Machines {
			worth[m] += weight * p.Machines[m].Capacity[r].Float()
		}
	}
	const nearlyFree = 1e-9 // so that free machines are still ranked by their size
	for _, m := range p.MachineIDs() {
		worth[m] /= max(o.Price(m), nearlyFree)
	}
	order, statuses := p.InService(), p.Statuses()
	slices.SortStableFunc(order, func(a, b model.MachineID) int {
		return cmp.Or(cmp.Compare(statuses[a], statuses[b]), cmp.Compare(worth[b], worth[a]), cmp.Compare(held(b), held(a)))
	})
	return order
}

// usedFirst sorts the machines that hold instances before the others, and keeps the order within each kind.
func usedFirst(held func(model.MachineID) int, machines []model.MachineID) []model.MachineID {
	slices.SortStableFunc(machines, func(a, b model.MachineID) int { return min(held(b), 1) - min(held(a), 1) })
	return machines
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
// the guide uses. Those with a supply dual near 0 are the marginal ones, so they come last of the open and first of the closed.
// Those with pinned instances are open in any case.
func chooseOpen(p *model.Problem, eligible *model.Eligible, guide *bound.Guide, machines []model.MachineID) (order []model.MachineID, open int) {
	shapeOf, wanted := guide.ShapeOf, make([]float64, len(guide.Shapes))
	for _, class := range guide.Classes {
		wanted[class.Shape] += class.Machines
	}
	pinned := make([]int, len(p.Machines))
	for i, inst := range p.Instances {
		if eligible.Pinned(model.InstanceID(i)) && inst.Home != model.NoMachine {
			pinned[inst.Home] = 1
		}
	}
	pinnedFirst := func(a, b model.MachineID) int { return pinned[b] - pinned[a] }
	slices.SortStableFunc(machines, pinnedFirst)
	var closed []model.MachineID
	for _, m := range machines {
		wanted[shapeOf[m]]--
		if math.Round(wanted[shapeOf[m]]) >= 0 || len(order) == 0 || pinned[m] > 0 {
			order = append(order, m)
		} else {
			closed = append(closed, m)
		}
	}
	dual := func(m model.MachineID) float64 { return math.Round(10 * guide.SupplyDuals[m]) } // finer differences are noise
	byDual := func(a, b model.MachineID) int { return cmp.Compare(dual(a), dual(b)) }
	slices.SortStableFunc(order, func(a, b model.MachineID) int { return cmp.Or(pinnedFirst(a, b), byDual(b, a)) })
	slices.SortStableFunc(closed, func(a, b model.MachineID) int { return cmp.Compare(math.Abs(dual(a)), math.Abs(dual(b))) })
	return append(order, closed...), len(order)
}
