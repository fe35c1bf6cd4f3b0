package bound

import (
	"math"
	"slices"

	"place/internal/objective"
	"place/internal/params"
	"place/model"
)

// Shape is machines that the relaxation takes as equal. Its capacity is their
// largest in each resource, and a larger machine never costs more, so the bound stays true.
type Shape struct {
	model.Machine
	Machines []model.MachineID
	price    float64
	split    split // the best way to split it
}

// groupShapes starts from one shape, and keeps splitting the one whose capacity overstates its machines most.
func groupShapes(p *model.Problem, o *objective.Objective, tunables *params.Bound) []Shape {
	weights := make([]float64, p.Resources()) // a resource that is plentiful hardly matters
	uses := p.Uses(o.RuleSet)
	for _, u := range uses {
		weights[u.Resource] = math.Pow(1e-3+u.Tightness/max(model.Binding(uses).Tightness, 1e-9), 2) / max(u.Capacity, 1e-9)
	}
	shapes, least := []Shape{newShape(p, o, p.InService(), weights)}, 0.0
	if len(p.Shapes()) > tunables.FewShapes {
		least = tunables.MinSplitGain
	}
	for len(shapes) < tunables.MaxShapes {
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
		shapes[k] = newShape(p, o, small, weights)
		shapes = append(shapes, newShape(p, o, large, weights))
	}
	return shapes
}

func newShape(p *model.Problem, o *objective.Objective, machines []model.MachineID, weights []float64) Shape {
	s, sizes := Shape{Machines: machines, price: math.Inf(1)}, make([]model.Amount, len(machines))
	for _, m := range machines {
		s.price = min(s.price, o.Price(m))
	}
	s.Capacity = make([]model.Amount, p.Resources())
	for r := range p.Resources() {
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
