package bound

import (
	"math"
	"slices"
	"sort"

	"place/internal/objective"
	"place/internal/params"
	"place/model"
)

// Shape is machines that the relaxation takes as equal. It has their largest capacity
// in each resource and their lowest price, so it never costs more than one of them, and the bound stays true.
type Shape struct {
	model.Machine
	Machines []model.MachineID
	price    float64
	// premiums are what the machines cost above that price, in rising order. premiumSums[n] adds up the first n.
	premiums, premiumSums []float64
	split                 split // the best way to split it
}

// groupShapes starts from one shape, and keeps splitting the one that flatters its machines most.
func groupShapes(p *model.Problem, o *objective.Objective, tunables *params.Bound) []Shape {
	weights := make([]float64, p.Resources()) // a resource that is plentiful hardly matters
	uses := p.Uses(o.RuleSet)
	for _, u := range uses {
		weights[u.Resource] = math.Pow(1e-3+u.Tightness/max(model.Binding(uses).Tightness, 1e-9), 2) / max(u.Capacity, 1e-9)
	}
	g := grouping{p, o, weights, 0}
	for _, m := range p.MachineIDs() {
		g.totalPrice += o.Price(m)
	}
	shapes, least := []Shape{g.newShape(p.InService())}, 0.0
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
		var worse, better []model.MachineID
		for _, m := range shapes[k].Machines {
			if best.isWorse(m) {
				worse = append(worse, m)
			} else {
				better = append(better, m)
			}
		}
		shapes[k] = g.newShape(worse)
		shapes = append(shapes, g.newShape(better))
	}
	return shapes
}

// grouping weighs what a shape overstates: capacity and price, each as a share of the fleet's.
type grouping struct {
	p          *model.Problem
	objective  *objective.Objective
	weights    []float64 // by resource, for each unit
	totalPrice float64
}

func (g *grouping) newShape(machines []model.MachineID) Shape {
	s, sizes := Shape{Machines: machines}, make([]model.Amount, len(machines))
	s.Capacity = make([]model.Amount, g.p.Resources())
	for r := range g.p.Resources() {
		for k, m := range machines {
			sizes[k] = g.p.Machines[m].Capacity[r]
		}
		slices.Sort(sizes)
		s.Capacity[r] = sizes[len(sizes)-1]
		for k, size := range sizes {
			if gain := float64(k+1) * (s.Capacity[r] - size).Float() * g.weights[r]; gain > s.split.gain {
				s.split = split{func(m model.MachineID) bool { return g.p.Machines[m].Capacity[r] <= size }, gain}
			}
		}
	}
	prices := make([]float64, len(machines))
	for k, m := range machines {
		prices[k] = g.objective.Price(m)
	}
	slices.Sort(prices)
	s.price, s.premiumSums = prices[0], []float64{0}
	for k, price := range prices {
		s.premiums, s.premiumSums = append(s.premiums, price-s.price), append(s.premiumSums, s.premiumSums[k]+price-s.price)
		if gain := float64(len(prices)-k) * (price - s.price) / g.totalPrice; gain > s.split.gain {
			s.split = split{func(m model.MachineID) bool { return g.objective.Price(m) >= price }, gain}
		}
	}
	return s
}

// split divides a shape's machines into the smaller or dearer ones, and the others.
type split struct {
	isWorse func(model.MachineID) bool
	gain    float64 // by how much less the shapes then overstate them
}

// supply is the machines whose premium a dual of μ covers: how many they are, and Σ (μ − premium).
func (s *Shape) supply(dual float64) (machines, surplus float64) {
	n := sort.Search(len(s.premiums), func(k int) bool { return s.premiums[k] > dual })
	return float64(n), dual*float64(n) - s.premiumSums[n]
}
