package bound

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"place/model"
)

// certify is the bound that the duals prove, computed in float64 and without smoothing.
func (x *relaxation) certify(d duals) float64 {
	// margin is far above float64's rounding, relative to the terms that are summed.
	const margin = 1e-10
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

// wholeMachines is the price of the cheapest leastMachines. On a small fleet that can be the better bound, because it is not fractional.
func (x *relaxation) wholeMachines() (total model.Amount) {
	var prices []model.Amount
	for _, m := range x.p.InService() {
		prices = append(prices, x.p.Machines[m].Price)
	}
	slices.Sort(prices)
	for _, price := range prices[:min(len(prices), x.leastMachines())] {
		total += price
	}
	return total
}

// leastMachines is how many of the largest machines it takes to hold the peak of each resource, or the instances of an app that limits itself.
func (x *relaxation) leastMachines() int {
	const rounding = 1 - 1e-9
	least := min(1, len(x.apps))
	for r := range x.p.Resources() {
		sizes, n := x.p.Sizes(r), 0
		for left := rounding * slices.Max(x.p.TotalDemand(r)); left > 0 && n < len(sizes); n++ {
			left -= sizes[len(sizes)-1-n].Float()
		}
		least = max(least, n)
	}
	population := x.p.Population()
	for _, rule := range x.p.Rules {
		if rule.A == rule.B {
			least = max(least, (population[rule.A]+rule.K)/rule.Allowed())
		}
	}
	return least
}
