package bound

import (
	"cmp"
	"slices"

	"place/model"
)

// relaxation is the problem without rules, routes or the jobs' order, in which
// the machines of a class may share their load like a fluid.
type relaxation struct {
	p       *model.Problem
	rules   model.RuleSet
	shapes  []Shape
	classes []class
	goods   []good
	apps    []app                         // those that have instances
	jobLoad [model.Resources]float64      // means over the day
	large   [model.Resources]model.Amount // the machine that sets the scale of prices
	// jobScale turns the jobs' knob for a resource into the price of one unit.
	jobScale [model.Memory + 1]float64
}

// class is the machines of one shape that hold from least to most instances.
type class struct {
	shape       int
	least, most int
}

// good is what has a price: one resource over some points of the day.
type good struct {
	resource model.Resource
	from, to int
	part     float64 // of the day
}

type app struct {
	id    model.AppID
	count float64
	needs []float64 // by good: the mean demand times the good's part of the day
	fits  []bool    // by shape
}

// Longer curves are priced in blocks. More blocks give a tighter bound, more slowly.
var mostGoods = [model.Resources]int{model.CPU: 144, model.Memory: 9, model.Disk: 1, model.P: 1, model.M: 1, model.PM: 1}

// classGrowth is by what part a class's largest count may exceed its least. The
// penalty is taken at the least, which loses little: crowded machines keep under the line.
const classGrowth = 0.09

// mostClasses, of all shapes together, bounds the work. More are tighter in the end, and take longer to get there.
const mostClasses = 300

func relax(p *model.Problem, rules model.RuleSet) *relaxation {
	x := &relaxation{p: p, rules: rules, shapes: groupShapes(p, rules)}
	if rules.Jobs {
		x.jobLoad[model.CPU], x.jobLoad[model.Memory] = p.JobLoad()
	}
	for r := range model.Resources {
		x.large[r] = p.LargestUsual(r)
	}
	for r := range x.jobScale {
		if x.jobLoad[r] > 0 {
			x.jobScale[r] = inverse(x.large[r].Float())
		}
	}
	for r := range model.Resources {
		points := p.Points(r)
		for k, blocks := 0, min(points, mostGoods[r]); k < blocks; k++ {
			from, to := k*points/blocks, (k+1)*points/blocks
			x.goods = append(x.goods, good{r, from, to, float64(to-from) / float64(points)})
		}
	}
	for id, count := range p.Population() {
		if count > 0 {
			x.apps = append(x.apps, x.newApp(model.AppID(id), count))
		}
	}
	most := x.mostInstances()
	x.classes = newClasses(most, 0)
	for coarse := 1e-4; len(x.classes) > mostClasses; coarse *= 1.2 {
		x.classes = newClasses(most, coarse)
	}
	return x
}

// newClasses covers, for each shape, the counts from 1 to its most. Coarser classes widen
// first where the counts are high, because only machines with few instances cross the line.
func newClasses(most []int, coarse float64) (classes []class) {
	for s := range most {
		for least := 1; least <= most[s]; {
			n := float64(least)
			c := class{s, least, min(most[s], least+int(classGrowth*n+coarse*n*n*n))}
			classes, least = append(classes, c), c.most+1
		}
	}
	return classes
}

func (x *relaxation) newApp(id model.AppID, count int) app {
	source := &x.p.Apps[id]
	a := app{id: id, count: float64(count), needs: make([]float64, len(x.goods)), fits: make([]bool, len(x.shapes))}
	for k, g := range x.goods {
		for _, amount := range source.Demand[g.resource][g.from:g.to] {
			a.needs[k] += amount.Float() / float64(x.p.Points(g.resource))
		}
	}
	for s := range x.shapes {
		a.fits[s] = x.shapes[s].CanHold(source)
	}
	return a
}

// mostInstances bounds, for each shape, how many instances one machine can hold: so
// many of the smallest in some resource. The classes must reach that far, or the bound is false.
func (x *relaxation) mostInstances() []int {
	const rounding = 1 + 1e-9
	type lot struct{ size, count float64 }
	most := slices.Repeat([]int{len(x.p.Instances)}, len(x.shapes))
	for r := range model.Resources {
		lots := make([]lot, len(x.apps))
		for k, a := range x.apps {
			lots[k] = lot{x.mean(&a, r), a.count}
		}
		slices.SortFunc(lots, func(a, b lot) int { return cmp.Compare(a.size, b.size) })
		for s := range x.shapes {
			room, held := x.shapes[s].Capacity[r].Float()*rounding, 0.0
			for _, l := range lots {
				if l.size*l.count > room {
					held += room / l.size
					break
				}
				room, held = room-l.size*l.count, held+l.count
			}
			most[s] = min(most[s], int(held))
		}
	}
	return most
}

// mean is an app's demand for a resource over the day.
func (x *relaxation) mean(a *app, r model.Resource) float64 {
	sum := 0.0
	for k, g := range x.goods {
		if g.resource == r {
			sum += a.needs[k]
		}
	}
	return sum
}
