package split

import (
	"cmp"
	"slices"

	"place/model"
)

// RackLabel is the label whose machines are divided evenly among the parts, value by value.
const RackLabel = "rack"

// partition returns each machine's part. Any two parts differ by at most one machine: in total, of each shape, and of each
// rack.
//
// The machines are sorted once by shape and once by rack, and each order is cut into groups no larger than the number of
// parts. The groups are the nodes of a bipartite graph, in which a machine is the edge between its two groups. An edge
// colouring, with one colour for each part, then gives no part two machines of one group.
func partition(p *model.Problem, parts int) []int {
	loads := make([]float64, len(p.Machines))
	shares := p.AppShares()
	for _, inst := range p.Instances {
		if inst.Home != model.NoMachine {
			loads[inst.Home] += shares[inst.App]
		}
	}
	byShape := func(a, b model.MachineID) int {
		return slices.Compare(p.Machines[a].Capacity, p.Machines[b].Capacity)
	}
	byRack := byShape
	if k := slices.IndexFunc(p.Labels, func(l *model.Label) bool { return l.Name == RackLabel }); k >= 0 {
		byRack = func(a, b model.MachineID) int { return cmp.Compare(p.Labels[k].Of[a], p.Labels[k].Of[b]) }
	}
	// Sorting puts similar machines in one group. The parts then also get about the same prices and load, and about as many machines that
	// are drained or that some apps require.
	eligible := p.Eligible()
	statuses, classes := eligible.Statuses, eligible.MachineClasses()
	sorted := slices.SortedStableFunc(slices.Values(p.MachineIDs()), func(a, b model.MachineID) int {
		return cmp.Or(byShape(a, b), cmp.Compare(p.Machines[a].Price, p.Machines[b].Price),
			cmp.Compare(statuses[a], statuses[b]), cmp.Compare(classes[a], classes[b]), cmp.Compare(loads[a], loads[b]))
	})
	edges, groups := make([]edge, len(sorted)), int32(0)
	for side, kind := range []func(a, b model.MachineID) int{byShape, byRack} {
		slices.SortStableFunc(sorted, kind)
		for _, group := range cut(sorted, kind, parts) {
			for _, m := range group {
				edges[m][side] = groups
			}
			groups++
		}
	}
	return colourEdges(edges, int(groups), parts)
}

// cut divides sorted machines into groups of size machines of one kind. The remainder of a kind stays together, and shares a
// group with other remainders where it fits.
func cut(sorted []model.MachineID, kind func(a, b model.MachineID) int, size int) (groups [][]model.MachineID) {
	var mixed []model.MachineID
	for len(sorted) > 0 {
		n := 1
		for n < min(size, len(sorted)) && kind(sorted[0], sorted[n]) == 0 {
			n++
		}
		switch {
		case n == size:
			groups = append(groups, sorted[:n])
		case len(mixed)+n > size:
			groups, mixed = append(groups, mixed), slices.Clone(sorted[:n])
		default:
			mixed = append(mixed, sorted[:n]...)
		}
		sorted = sorted[n:]
	}
	return append(groups, mixed)
}
