package bound

import (
	"context"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/optimize"

	"place/model"
)

const (
	// usualSteps is about how many steps fit.usual remembers.
	usualSteps = 16
	// remembered is how many steps L-BFGS learns the curvature from. More take better steps, more slowly.
	remembered = 15
	// A stage ends once as many steps raise the bound by less than this part of it.
	stalled = 1e-6
	// rough is the fewest evaluations after which a stage says anything about the machines.
	rough = 70
)

// fit raises a smoothed bound by turning the knobs.
type fit struct {
	x      *relaxation
	market *market
	prices *prices
	knobs  knobs

	// What evaluate last found.
	slopes   knobs
	machines []float64 // by class
	// usual is machines averaged over the last steps, because it swings widely from one to the next.
	usual []float64
}

func newFit(x *relaxation, m *market) *fit {
	f := &fit{
		x: x, market: m, prices: x.newPrices(),
		knobs: make(knobs, x.knobCount()), slopes: make(knobs, x.knobCount()), machines: make([]float64, len(x.classes)),
	}
	// A first guess: CPU up to the line pays for a machine, and the rest is nearly free.
	for k := range f.knobs {
		f.knobs[k] = 0.05
	}
	goods, rents, jobs := x.parts(f.knobs)
	// A giant starts at the prices of a large machine, or it would draw all instances.
	large := x.large[model.CPU].Float()
	worth := func(shape int) float64 { return max(1, x.shapes[shape].Capacity[model.CPU].Float()/large) }
	for s := range rents {
		rents[s] += worth(s) - 1
	}
	for k := range goods {
		if x.goods[k%len(x.goods)].resource == model.CPU {
			goods[k] = worth(x.classes[k/len(x.goods)].shape) / x.rules.TargetCPU
		}
	}
	jobs[model.CPU] = 1
	return f
}

// evaluate is the smoothed bound.
func (f *fit) evaluate(soft float64) float64 {
	x, p := f.x, f.prices
	x.setPrices(p, f.knobs, soft)
	value := f.market.clear(p, soft) + x.rest(p)

	// Each slope is a demand less its supply.
	goods, rents, jobs := x.parts(f.slopes)
	short := x.jobLoad
	for s := range x.shapes {
		rents[s] = -float64(len(x.shapes[s].Machines))
	}
	for c, class := range x.classes {
		f.machines[c] = f.market.instances(c) * p.class[c].machines
		rents[class.shape] += f.machines[c]
		for j, g := range x.goods {
			lack := f.market.demand(c, j) - f.machines[c]*p.class[c].sold[j]
			goods[c*len(x.goods)+j] = lack * inverse(x.shapes[class.shape].Capacity[g.resource].Float())
			short[g.resource] += lack
		}
	}
	for s, shape := range p.shapes {
		jobOnly := -rents[s] * shape.jobOnly
		short[model.CPU] -= jobOnly * shape.jobCores
		short[model.Memory] -= jobOnly * x.shapes[s].Capacity[model.Memory].Float()
	}
	for r := range jobs {
		jobs[r] = short[r] * x.jobScale[r]
	}
	return value
}

// scales even out how sharply the bound bends along each knob: more where more machines feel it.
func (f *fit) scales() []float64 {
	const rareClass = 0.01 // of all machines: an unused class must not take wild steps
	x, all := f.x, 1e-9
	for _, n := range f.usual {
		all += n
	}
	scales := make(knobs, len(f.knobs))
	goods, rents, jobs := x.parts(scales)
	for k := range goods {
		goods[k] = 2 / math.Sqrt(x.goods[k%len(x.goods)].part*(f.usual[k/len(x.goods)]/all+rareClass))
	}
	for k := range rents {
		rents[k] = 1
	}
	for k := range jobs {
		jobs[k] = 1
	}
	return scales
}

// improve runs L-BFGS for so many evaluations, or until it is rough and a deadline has passed.
// Each knob is the square of a free variable, which keeps it from going below 0.
func (f *fit) improve(ctx context.Context, soft float64, evaluations int, deadline time.Time) {
	f.evaluate(soft)
	if f.usual == nil {
		f.usual = slices.Clone(f.machines)
	}
	scales, start := f.scales(), make([]float64, len(f.knobs))
	for k, knob := range f.knobs {
		start[k] = math.Sqrt((knob + soft/10) / scales[k]) // at 0 a square would never move
	}
	best, most, made := slices.Clone(f.knobs), math.Inf(-1), 0
	problem := optimize.Problem{
		Func: func(roots []float64) float64 {
			for k, root := range roots {
				f.knobs[k] = scales[k] * root * root
			}
			value := f.evaluate(soft)
			if made++; value > most {
				most = value
				copy(best, f.knobs)
				for c, n := range f.machines {
					f.usual[c] += (n - f.usual[c]) / usualSteps
				}
			}
			return -value
		},
		Grad: func(gradient, roots []float64) { // this line search asks for it only right after Func
			for k, root := range roots {
				gradient[k] = -2 * scales[k] * root * f.slopes[k]
			}
		},
		Status: func() (optimize.Status, error) {
			if made >= rough && !deadline.IsZero() && time.Now().After(deadline) {
				return optimize.RuntimeLimit, nil
			}
			return optimize.NotTerminated, ctx.Err()
		},
	}
	settings := &optimize.Settings{FuncEvaluations: evaluations, Converger: &optimize.FunctionConverge{Relative: stalled, Iterations: remembered}}
	// An error says only that ctx has ended, or that rounding hides any further gain.
	_, _ = optimize.Minimize(problem, start, settings,
		&optimize.LBFGS{Store: remembered, Linesearcher: &optimize.MoreThuente{DecreaseFactor: 1e-4, CurvatureFactor: 0.9}})
	f.knobs = best
	f.evaluate(soft)
}
