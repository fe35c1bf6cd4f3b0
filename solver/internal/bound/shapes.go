package bound

import (
	"math"
	"slices"

	"place/model"
)

const (
	// mostShapes bounds the work. More keep the bound tight on a fleet with many kinds of machine.
	mostShapes = 64
	// On a fleet of more than fewShapes shapes, a split must remove at least leastGain of overstated
	// capacity, as a share of the scarcest resource, to be worth its extra duals.
	fewShapes, leastGain = 12, 0.002
)

// Shape is machines that the relaxation takes as equal. Its capacity is their
// largest in each resource, and a larger machine never costs more, so the bound stays true.
type Shape struct {
	model.Machine
	Machines []model.MachineID
	split    split // the best way to split it
}

// groupShapes starts from one shape, and keeps splitting the one whose capacity overstates its machines most.
func groupShapes(p *model.Problem, rules model.RuleSet) []Shape {
	var weights [model.Resources]float64 // a resource that is plentiful hardly matters
	uses := p.Uses(rules)
	for r, u := range uses {
		weights[r] = math.Pow(1e-3+u.Tightness/max(model.Binding(uses).Tightness, 1e-9), 2) / max(u.Capacity, 1e-9)
	}
	shapes, least := []Shape{newShape(p, p.InService(), &weights)}, 0.0
	if len(p.Shapes()) > fewShapes {
		least = leastGain
	}
	for len(shapes) < mostShapes {
		k := 0
		for s := range shapes {
			if shapes[s].split.gain > shapes[k].split.gain {
				k = s
			}
		}
		best := shapes[k].split
		if best.gain <= least {
			break
		}
		var small, large []model.MachineID
		for _, m := range shapes[k].Machines {
			if p.Machines[m].Capacity[best.resource] <= best.upTo {
				small = append(small, m)
			} else {
				large = append(large, m)
			}
		}
		shapes[k] = newShape(p, small, &weights)
		shapes = append(shapes, newShape(p, large, &weights))
	}
	return shapes
}

func newShape(p *model.Problem, machines []model.MachineID, weights *[model.Resources]float64) Shape {
	s, sizes := Shape{Machines: machines}, make([]model.Amount, len(machines))
	for r := range model.Resources {
		for k, m := range machines {
			sizes[k] = p.Machines[m].Capacity[r]
		}
		slices.Sort(sizes)
		s.Capacity[r] = sizes[len(sizes)-1]
		for k, size := range sizes {
			if gain := float64(k+1) * (s.Capacity[r] - size).Float() * weights[r]; gain > s.split.gain {
				s.split = split{r, size, gain}
			}
		}
	}
	return s
}

// split divides a shape's machines by whether their capacity in a resource is at most upTo.
type split struct {
	resource model.Resource
	upTo     model.Amount
	gain     float64 // capacity that is no longer overstated, weighted
}
