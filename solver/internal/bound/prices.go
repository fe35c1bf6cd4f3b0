package bound

import (
	"math"

	"place/model"
)

// knobs are the free choices of the dual problem. Any that are 0 or more give a true bound.
// Each is the price of a whole machine's worth, so that units do not matter.
type knobs []float64

// The knobs are those of each class's goods, then each shape's rent, then the jobs' CPU and memory.
func (x *relaxation) knobCount() int { return len(x.classes)*len(x.goods) + len(x.shapes) + 2 }

func (x *relaxation) parts(k knobs) (goods, rents, jobs []float64) {
	n := len(x.classes) * len(x.goods)
	return k[:n], k[n : n+len(x.shapes)], k[n+len(x.shapes):]
}

// prices are what some knobs mean. A machine sells its goods to instances and jobs, and
// pays its cost and its rent. What profit is left it gives back, as a credit for each instance.
type prices struct {
	job    [model.Resources]float64 // for one unit all day; no class sells for less
	shapes []shapePrices
	class  []classPrices
}

type shapePrices struct {
	rent float64
	// A machine that runs only jobs: the cores that it would sell, and from 0 to 1 whether that pays.
	jobCores, jobOnly float64
}

type classPrices struct {
	unit     []float64 // by good
	sold     []float64 // by good, in the measure of app.needs, when the profit is highest
	credit   float64
	machines float64 // for each instance
}

func (x *relaxation) newPrices() *prices {
	p := &prices{shapes: make([]shapePrices, len(x.shapes)), class: make([]classPrices, len(x.classes))}
	for c := range p.class {
		p.class[c] = classPrices{unit: make([]float64, len(x.goods)), sold: make([]float64, len(x.goods))}
	}
	return p
}

// setPrices rounds the corners of its maxima over a width of soft, which may be 0.
func (x *relaxation) setPrices(p *prices, k knobs, soft float64) {
	goods, rents, jobs := x.parts(k)
	for r, knob := range jobs {
		p.job[r] = knob * x.jobScale[r]
	}
	for s := range x.shapes {
		cores := x.shapes[s].Capacity[model.CPU].Float()
		earned, use := x.bestUse(p.job[model.CPU]*cores, x.rules.Weight(0))
		profit, pays := positivePart(earned+p.job[model.Memory]*x.shapes[s].Capacity[model.Memory].Float()-1, soft)
		p.shapes[s] = shapePrices{rent: rents[s] + profit, jobCores: use * cores, jobOnly: pays}
	}
	for c, class := range x.classes {
		cp, weight := &p.class[c], x.rules.Weight(class.least)
		profit := -1 - p.shapes[class.shape].rent
		for j, g := range x.goods {
			capacity := x.shapes[class.shape].Capacity[g.resource].Float()
			cp.unit[j] = p.job[g.resource] + goods[c*len(x.goods)+j]*inverse(capacity)
			earned, use := cp.unit[j]*capacity, 1.0
			if g.resource == model.CPU {
				earned, use = x.bestUse(earned, weight)
			}
			profit += g.part * earned
			cp.sold[j] = g.part * use * capacity
		}
		// The credit must cover a profit on the fewest instances, and may count a loss on the most.
		gain, gains := positivePart(profit, soft)
		fewest, most := 1/float64(class.least), 1/float64(class.most)
		cp.credit, cp.machines = profit*most+gain*(fewest-most), most+gains*(fewest-most)
	}
}

// bestUse is the most that a machine can earn beyond its excess, and at what
// use, if all of its CPU sells for price.
func (x *relaxation) bestUse(price, weight float64) (earned, use float64) {
	if price <= weight {
		return price * x.rules.TargetCPU, x.rules.TargetCPU
	}
	// The excess grows as fast as the takings where weight·exp(use − line) = price.
	if use = x.rules.TargetCPU + math.Log(price/weight); use < 1 {
		return price*use - (price - weight), use
	}
	return price - weight*x.rules.Excess(1), 1
}

// rest is the part of the bound that the instances do not pay.
func (x *relaxation) rest(p *prices) float64 {
	sum := 0.0
	for r, load := range x.jobLoad {
		sum += p.job[r] * load
	}
	for s := range x.shapes {
		sum -= p.shapes[s].rent * float64(len(x.shapes[s].Machines))
	}
	return sum
}

// positivePart is max(0, v) with its corner rounded over a width of soft, and its slope.
func positivePart(v, soft float64) (value, slope float64) {
	if soft == 0 {
		return max(v, 0), 0.5 + math.Copysign(0.5, v)
	}
	return max(v, 0) + soft*math.Log1p(math.Exp(-math.Abs(v)/soft)), 1 / (1 + math.Exp(-v/soft))
}

// inverse is 1/v, or 0 for a resource that is not there.
func inverse(v float64) float64 {
	if v == 0 {
		return 0
	}
	return 1 / v
}
