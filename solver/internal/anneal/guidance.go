package anneal

import (
	"cmp"
	"slices"

	"place/migrate"
	"place/model"
	"place/solver/internal/bound"
)

// classes gives each machine a class of the bound's guide. The cheapest fleets have machines
// above the CPU target with a few large instances, and others below it with many, which annealing alone does not find.
type classes struct {
	guide *bound.Guide
	of    []int32 // by machine
}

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
				due += class.Machines / total[s] * float64(len(machines))
				for ; float64(dealt)+0.5 < due; dealt++ {
					c.of[machines[dealt]] = int32(k)
				}
			}
		}
	}
	return c
}

// addGuidance adds to each offer of the pair the guidance penalty for its change of class.
// If the two machines' instances would suit each other's class better, the machines swap classes instead.
func (w *worker) addGuidance() {
	c := w.classes
	classA, classB := &c.of[w.a.machine], &c.of[w.b.machine]
	if *classA == *classB {
		return
	}
	sum := w.addRegrets(&w.a, *classA, *classB, w.guidanceWeight) + w.addRegrets(&w.b, *classB, *classA, w.guidanceWeight)
	whole := len(w.a.residents) == int(w.a.count) && len(w.b.residents) == int(w.b.count)
	if sum < 0 && (whole || !w.restricted) && c.guide.Classes[*classA].Shape == c.guide.Classes[*classB].Shape {
		*classA, *classB = *classB, *classA
		// Twice the weight takes back the first penalty, and adds the opposite one.
		w.addRegrets(&w.a, *classA, *classB, 2*w.guidanceWeight)
		w.addRegrets(&w.b, *classB, *classA, 2*w.guidanceWeight)
	}
}

func (w *worker) addRegrets(s *side, from, to int32, weight float32) (sum float32) {
	for k, r := range s.residents {
		regrets := w.classes.guide.Regrets(r.App)
		penalty := weight * (regrets[to] - regrets[from])
		s.offers[k].penalty += penalty
		sum += penalty
	}
	return sum
}

// regret is what a bundle adds to the guide's regret by changing class.
func (c *classes) regret(x *bundle, from, to int32) (sum float32) {
	for _, r := range x.residents[:x.count] {
		regrets := c.guide.Regrets(r.App)
		sum += regrets[to] - regrets[from]
	}
	return sum
}
