package bound

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// margin is far above float64's rounding, relative to the terms that are summed.
const margin = 1e-10

// higher is the better of two bounds. Where no plan exists the duals grow without end, and what they prove may overflow.
func higher(known, proven float64) float64 {
	if math.IsNaN(proven) || math.IsInf(proven, 0) {
		return known
	}
	return max(known, proven)
}

// certify is the bound that the duals prove, computed in float64 and without smoothing.
func (x *relaxation) certify(d duals) float64 {
	p := x.newPrices()
	x.setPrices(p, d, 0)
	value, magnitude := x.rest(p), 0.0
	for s := range x.shapes {
		magnitude += (x.shapes[s].price + p.shapes[s].supplyDual) * float64(len(x.shapes[s].Machines))
	}
	costs := make([]float64, len(x.classes))
	for _, a := range x.apps {
		x.classCosts(costs, p, &a)
		c := floats.MinIdx(costs)
		value += a.count * costs[c]
		magnitude += a.count * (math.Abs(costs[c]) + math.Abs(p.class[c].credit))
	}
	return value - margin*magnitude
}

// classCosts writes the reduced cost of one instance of an app in each class.
func (x *relaxation) classCosts(costs []float64, p *prices, a *app) {
	for c, class := range x.classes {
		costs[c] = infeasible
		if a.fits[class.shape] {
			costs[c] = floats.Dot(p.class[c].unit, a.needs) - p.class[c].credit
		}
	}
}
