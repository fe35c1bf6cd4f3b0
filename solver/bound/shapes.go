package bound

import (
	"math"
	"slices"

	"place/model"
)

// mostShapes bounds the work. More keep the bound tight on a fleet with many kinds of machine.
const mostShapes = 12

// Shape is machines that the relaxation takes as equal. Its capacity is their
// largest in each resource, and a larger machine never costs more, so the bound stays true.
type Shape struct {
	model.Machine
	Machines []model.MachineID
}

// groupShapes starts from one shape, and keeps splitting the one whose capacity overstates its machines most.
func groupShapes(p *model.Problem) []Shape {
	var use [model.Resources]float64 // a resource that is plentiful hardly matters
	for r := range model.Resources {
		use[r] = 1e-3 + slices.Max(p.TotalDemand(r))/max(p.TotalCapacity(r), 1e-9)
	}
	shapes := []Shape{newShape(p, p.InService())}
	for len(shapes) < mostShapes {
		var best split
		for s := range shapes {
			for r := range model.Resources {
				next := bestSplit(p, shapes[s].Machines, r)
				next.shape, next.gain = s, next.gain*use[r]*use[r]/math.Max(p.TotalCapacity(r), 1e-9)
				if next.gain > best.gain {
					best = next
				}
			}
		}
		if best.gain == 0 {
			break
		}
		var small, large []model.MachineID
		for _, m := range shapes[best.shape].Machines {
			if p.Machines[m].Capacity[best.resource] <= best.upTo {
				small = append(small, m)
			} else {
				large = append(large, m)
			}
		}
		shapes[best.shape] = newShape(p, small)
		shapes = append(shapes, newShape(p, large))
	}
	return shapes
}

func newShape(p *model.Problem, machines []model.MachineID) Shape {
	s := Shape{Machines: machines}
	for _, m := range machines {
		for r, capacity := range p.Machines[m].Capacity {
			s.Capacity[r] = max(s.Capacity[r], capacity)
		}
	}
	return s
}

// split parts a shape's machines by whether they have up to so much of a resource.
type split struct {
	shape    int
	resource model.Resource
	upTo     model.Amount
	gain     float64 // capacity that is no longer overstated
}

func bestSplit(p *model.Problem, machines []model.MachineID, r model.Resource) split {
	sizes := make([]model.Amount, len(machines))
	for k, m := range machines {
		sizes[k] = p.Machines[m].Capacity[r]
	}
	slices.Sort(sizes)
	best := split{resource: r}
	for k, size := range sizes {
		if gain := float64(k+1) * (sizes[len(sizes)-1] - size).Float(); gain > best.gain {
			best.upTo, best.gain = size, gain
		}
	}
	return best
}
