package bound

import (
	"context"
	"math"
	"slices"
	"time"

	"place/model"
)

// fit maximizes the smoothed bound over the duals.
type fit struct {
	x          *relaxation
	subproblem *subproblem
	prices     *prices
	duals      duals

	// What evaluate last found.
	gradient duals
	machines []float64 // by class
	// usual is machines averaged over the last steps, because it swings widely from one to the next.
	usual []float64
}

func newFit(x *relaxation, m *subproblem) *fit {
	f := &fit{
		x: x, subproblem: m, prices: x.newPrices(),
		duals: make(duals, x.dualCount()), gradient: make(duals, x.dualCount()), machines: make([]float64, len(x.classes)),
	}
	// The first guess: a machine's CPU up to the target is worth its fixed cost, and all else is nearly free.
	for k := range f.duals {
		f.duals[k] = min(0.05, 0.25/float64(x.p.Resources()-1))
	}
	rows, supplies, jobs := x.parts(f.duals)
	// A machine that is outsize or cheap for its size starts at the unit prices of a large one, or every instance would choose it.
	large := x.large[model.CPU]
	largePrice := x.largePrice()
	worth := func(shape int) float64 {
		return max(x.shapes[shape].price, largePrice*x.shapes[shape].Capacity[model.CPU].Float()/large.Float())
	}
	for s := range supplies {
		supplies[s] += worth(s) - x.shapes[s].price
	}
	for k := range rows {
		if x.rows[k%len(x.rows)].resource == model.CPU {
			rows[k] = worth(x.classes[k/len(x.rows)].shape) / x.objective.TargetCPU
		}
	}
	jobs[model.CPU] = 1
	return f
}

// evaluate returns the bound, smoothed over a width of soft, and sets the gradient and the machine counts.
func (f *fit) evaluate(soft float64) float64 {
	x, p := f.x, f.prices
	x.setPrices(p, f.duals, soft)
	value := f.subproblem.solve(p, soft) + x.rest(p)

	// Each partial derivative is the violation of its constraint: demand less supply.
	rows, supplies, jobs := x.parts(f.gradient)
	short := slices.Clone(x.jobLoad)
	for s := range x.shapes {
		machines, _ := x.shapes[s].supply(p.shapes[s].supplyDual)
		supplies[s] = -machines
	}
	for c, class := range x.classes {
		f.machines[c] = f.subproblem.instances(c) * p.class[c].machines
		supplies[class.shape] += f.machines[c]
		for j, row := range x.rows {
			lack := f.subproblem.demand(c, j) - f.machines[c]*p.class[c].provided[j]
			rows[c*len(x.rows)+j] = lack * inverse(x.shapes[class.shape].Capacity[row.resource].Float())
			short[row.resource] += lack
		}
	}
	for s, shape := range p.shapes {
		jobOnly := -supplies[s] * shape.jobOnly
		short[model.CPU] -= jobOnly * shape.jobCores
		short[model.Memory] -= jobOnly * x.shapes[s].Capacity[model.Memory].Float()
	}
	for r := range jobs {
		jobs[r] = short[r] * x.jobScale[r]
	}
	return value
}

// scales precondition the problem: the curvature along a row's dual grows with the number of machines in its class.
func (f *fit) scales() []float64 {
	const rareClass = 0.01 // a share of all machines, added so that an unused class does not take huge steps
	x, all := f.x, 1e-9
	for _, n := range f.usual {
		all += n
	}
	scales := make(duals, len(f.duals))
	rows, supplies, jobs := x.parts(scales)
	for k := range rows {
		rows[k] = 2 / math.Sqrt(x.rows[k%len(x.rows)].part*(f.usual[k/len(x.rows)]/all+rareClass))
	}
	for k := range supplies {
		supplies[k] = 1
	}
	for k := range jobs {
		jobs[k] = 1
	}
	return scales
}

// improve runs L-BFGS for the given evaluations, or until the deadline once it has made MinStageEvaluations of them.
// It returns the smoothed bound.
func (f *fit) improve(ctx context.Context, soft float64, evaluations int, deadline time.Time) float64 {
	f.evaluate(soft)
	if f.usual == nil {
		f.usual = slices.Clone(f.machines)
	}
	ascent{
		params: f.x.params, duals: f.duals, gradient: f.gradient, scales: f.scales(),
		least: f.x.params.MinStageEvaluations, most: evaluations, deadline: deadline,
		evaluate: func() float64 { return f.evaluate(soft) },
		improved: func() {
			for c, n := range f.machines {
				f.usual[c] += (n - f.usual[c]) / f.x.params.AverageOver
			}
		},
	}.run(ctx, soft/10)
	return f.evaluate(soft)
}

// largePrice is the lowest price of a machine with x.large's CPU, or what that costs at the median price of a core if that is less.
func (x *relaxation) largePrice() float64 {
	large, price := x.large[model.CPU], math.Inf(1)
	var scaled []float64
	for _, shape := range x.shapes {
		if shape.Capacity[model.CPU] >= large {
			price = min(price, shape.price)
		}
		for range shape.Machines {
			scaled = append(scaled, shape.price*(large.Float()/shape.Capacity[model.CPU].Float()))
		}
	}
	slices.Sort(scaled)
	return min(price, scaled[len(scaled)/2])
}
