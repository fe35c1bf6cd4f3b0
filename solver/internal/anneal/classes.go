package anneal

import (
	"cmp"
	"slices"

	"place/migrate"
	"place/model"
	"place/solver/internal/bound"
)

// classes gives each machine a class of the bound's guide. The cheapest fleets part into hot
// machines with a few large instances and cool ones with many, which annealing alone does not find.
type classes struct {
	guide *bound.Guide
	of    []int32 // by machine
}

// A move pays firstPull times the regret that it adds. That fades until pullUntil,
// because the guide knows nothing of whole instances.
const firstPull, pullUntil = 3, 0.55

func pullAt(spent float64) float32 { return float32(firstPull * max(0, 1-spent/pullUntil)) }

// newClasses deals each shape's classes to its open machines, in the guide's proportions and by
// how many instances they hold. The closed ones get the commonest, in case they are opened.
func newClasses(l *migrate.Ledger, guide *bound.Guide, opened []model.MachineID) *classes {
	c := &classes{guide: guide, of: make([]int32, len(l.Problem.Machines))}
	shapeOf, open := c.guide.ShapeOf, make([][]model.MachineID, len(c.guide.Shapes))
	for _, m := range opened {
		open[shapeOf[m]] = append(open[shapeOf[m]], m)
	}
	total, commonest := make([]float64, len(open)), make([]int32, len(open))
	for k, class := range c.guide.Classes {
		if s := class.Shape; total[s] == 0 || class.Machines > c.guide.Classes[commonest[s]].Machines {
			commonest[s] = int32(k)
		}
		total[class.Shape] += class.Machines
	}
	for m, s := range shapeOf {
		c.of[m] = commonest[s]
	}
	for s, machines := range open {
		slices.SortStableFunc(machines, func(a, b model.MachineID) int { return cmp.Compare(l.Count(a), l.Count(b)) })
		dealt, due := 0, 0.0
		for k, class := range c.guide.Classes {
			if class.Shape == s && class.Machines > 0 {
				for due += class.Machines / total[s] * float64(len(machines)); float64(dealt)+0.5 < due; dealt++ {
					c.of[machines[dealt]] = int32(k)
				}
			}
		}
	}
	return c
}

// guide tolls the offers of the pair in hand by their change in regret.
// If the two would suit each other's class better, they swap classes first.
func (w *worker) guide() {
	c := w.classes
	classA, classB := &c.of[w.a.machine], &c.of[w.b.machine]
	if *classA == *classB {
		return
	}
	sum := w.toll(&w.a, *classA, *classB, w.pull) + w.toll(&w.b, *classB, *classA, w.pull)
	whole := len(w.a.residents) == int(w.a.count) && len(w.b.residents) == int(w.b.count)
	if sum < 0 && (whole || !w.tolled) && c.guide.Classes[*classA].Shape == c.guide.Classes[*classB].Shape {
		*classA, *classB = *classB, *classA
		w.toll(&w.a, *classA, *classB, 2*w.pull) // once to take back the first
		w.toll(&w.b, *classB, *classA, 2*w.pull)
	}
}

func (w *worker) toll(s *side, from, to int32, pull float32) (sum float32) {
	for k, r := range s.residents {
		regrets := w.classes.guide.Regrets(r.App)
		toll := pull * (regrets[to] - regrets[from])
		s.offers[k].toll += toll
		sum += toll
	}
	return sum
}

// regret is what a lot adds to the guide's regret by changing class.
func (c *classes) regret(x *lot, from, to int32) (sum float32) {
	for _, r := range x.residents[:x.count] {
		regrets := c.guide.Regrets(r.App)
		sum += regrets[to] - regrets[from]
	}
	return sum
}
