package bound

import (
	"cmp"
	"slices"

	"place/internal/objective"
	"place/internal/params"
	"place/model"
)

// relaxation is the problem without interference rules, routes or the jobs' precedence, in which
// the machines of a class may share their load freely.
type relaxation struct {
	p         *model.Problem
	objective *objective.Objective
	params    *params.Bound
	shapes    []Shape
	classes   []class
	rows      []row
	apps      []app          // those that have instances
	jobLoad   []float64      // means over the day
	large     []model.Amount // the machine that sets the scale of prices
	// jobScale turns the jobs' dual for a resource into the price of one unit.
	jobScale [model.Memory + 1]float64
}

// class is the machines of one shape that hold from least to most instances.
type class struct {
	shape       int
	least, most int
}

type app struct {
	id    model.AppID
	count float64
	needs []float64 // by row: the mean demand times the row's part of the day
	fits  []bool    // by shape
}

func relax(p *model.Problem, o *objective.Objective, tunables *params.Bound) *relaxation {
	x := &relaxation{p: p, objective: o, params: tunables, shapes: groupShapes(p, o, tunables)}
	x.jobLoad, x.large = make([]float64, p.Resources()), make([]model.Amount, p.Resources())
	if o.Jobs {
		x.jobLoad[model.CPU], x.jobLoad[model.Memory] = p.JobLoad()
	}
	for r := range p.Resources() {
		x.large[r] = p.LargestUsual(r)
	}
	for r := range x.jobScale {
		if x.jobLoad[r] > 0 {
			x.jobScale[r] = inverse(x.large[r].Float())
		}
	}
	x.rows = newRows(p, tunables.MaxCPURows, tunables.MaxOtherRows)
	for id, count := range p.Population() {
		if count > 0 {
			x.apps = append(x.apps, x.newApp(model.AppID(id), count))
		}
	}
	most := x.mostInstances()
	x.classes = x.newClasses(most, 0)
	for coarse := 1e-4; len(x.classes) > x.params.MaxClasses; coarse *= 1.2 {
		x.classes = x.newClasses(most, coarse)
	}
	return x
}

// newClasses covers, for each shape, the counts from 1 to its most. A higher `coarse` widens the classes of
// high counts first, because only machines with few instances go above the CPU target.
func (x *relaxation) newClasses(most []int, coarse float64) (classes []class) {
	for s := range most {
		for least := 1; least <= most[s]; {
			n := float64(least)
			c := class{s, least, min(most[s], least+int(x.params.ClassGrowth*n+coarse*n*n*n))}
			classes, least = append(classes, c), c.most+1
		}
	}
	return classes
}

func (x *relaxation) newApp(id model.AppID, count int) app {
	source := &x.p.Apps[id]
	a := app{id: id, count: float64(count), needs: needsByRow(x.p, x.rows, id), fits: make([]bool, len(x.shapes))}
	for s := range x.shapes {
		a.fits[s] = x.shapes[s].CanHold(source)
	}
	return a
}

// mostInstances bounds, for each shape, how many instances one machine can hold, by filling each resource
// with the smallest first. The classes must reach that count, or the bound is invalid.
func (x *relaxation) mostInstances() []int {
	const rounding = 1 + 1e-9
	type group struct{ size, count float64 }
	most := slices.Repeat([]int{len(x.p.Instances)}, len(x.shapes))
	for r := range x.p.Resources() {
		groups := make([]group, len(x.apps))
		for k, a := range x.apps {
			groups[k] = group{x.mean(&a, r), a.count}
		}
		slices.SortFunc(groups, func(a, b group) int { return cmp.Compare(a.size, b.size) })
		for s := range x.shapes {
			room, held := x.shapes[s].Capacity[r].Float()*rounding, 0.0
			for _, g := range groups {
				if g.size*g.count > room {
					held += room / g.size
					break
				}
				room, held = room-g.size*g.count, held+g.count
			}
			most[s] = min(most[s], int(held))
		}
	}
	return most
}

// mean is an app's demand for a resource over the day.
func (x *relaxation) mean(a *app, r model.Resource) float64 {
	sum := 0.0
	for k, row := range x.rows {
		if row.resource == r {
			sum += a.needs[k]
		}
	}
	return sum
}
