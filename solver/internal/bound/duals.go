package bound

import (
	"math"

	"place/model"
)

// duals are the variables of the dual problem. Any that are all 0 or more give a valid bound.
// Each is scaled to the price of a whole machine's capacity, so that units do not matter.
type duals []float64

func (x *relaxation) dualCount() int { return len(x.classes)*len(x.rows) + len(x.shapes) + 2 }

// parts slices duals into those of each class's rows, of each shape's supply, and of the jobs' CPU and memory.
func (x *relaxation) parts(d duals) (rows, supplies, jobs []float64) {
	n := len(x.classes) * len(x.rows)
	return d[:n], d[n : n+len(x.shapes)], d[n+len(x.shapes):]
}

// prices are the multipliers of the package comment, as derived from some duals, and the machines' best response to them.
type prices struct {
	job    []float64 // θ: for one unit all day
	shapes []shapePrices
	class  []classPrices
}

type shapePrices struct {
	supplyDual float64 // μ
	// For a machine that runs only jobs: the cores that it would use, and from 0 to 1 whether it is worth opening.
	jobCores, jobOnly float64
}

type classPrices struct {
	unit     []float64 // π, by row
	provided []float64 // by row: what one machine provides at its best utilization, in the units of app.needs
	credit   float64   // the machine's surplus per instance
	machines float64   // per instance: the derivative of credit by the surplus
}

func (x *relaxation) newPrices() *prices {
	p := &prices{job: make([]float64, x.p.Resources()), shapes: make([]shapePrices, len(x.shapes)), class: make([]classPrices, len(x.classes))}
	for c := range p.class {
		p.class[c] = classPrices{unit: make([]float64, len(x.rows)), provided: make([]float64, len(x.rows))}
	}
	return p
}

// setPrices derives p from the duals. It smooths each max(0, ·) over a width of soft, which may be 0.
func (x *relaxation) setPrices(p *prices, d duals, soft float64) {
	rows, supplies, jobs := x.parts(d)
	for r, dual := range jobs {
		p.job[r] = dual * x.jobScale[r]
	}
	for s := range x.shapes {
		cores := x.shapes[s].Capacity[model.CPU].Float()
		value, use := x.objective.BestUse(p.job[model.CPU]*cores, x.objective.Weight(x.shapes[s].price, 0))
		surplus, opens := positivePart(value+p.job[model.Memory]*x.shapes[s].Capacity[model.Memory].Float()-x.shapes[s].price, soft)
		p.shapes[s] = shapePrices{supplyDual: supplies[s] + surplus, jobCores: use * cores, jobOnly: opens}
	}
	for c, class := range x.classes {
		price := x.shapes[class.shape].price
		cp, weight := &p.class[c], x.objective.Weight(price, class.least)
		surplus := -price - p.shapes[class.shape].supplyDual
		for j, row := range x.rows {
			capacity := x.shapes[class.shape].Capacity[row.resource].Float()
			cp.unit[j] = p.job[row.resource] + rows[c*len(x.rows)+j]*inverse(capacity)
			value, use := cp.unit[j]*capacity, 1.0
			if row.resource == model.CPU {
				value, use = x.objective.BestUse(value, weight)
			}
			surplus += row.part * value
			cp.provided[j] = row.part * use * capacity
		}
		// For the bound to hold at any count in the class, a surplus is divided among the fewest instances, and a deficit among the most.
		gain, slope := positivePart(surplus, soft)
		fewest, most := 1/float64(class.least), 1/float64(class.most)
		cp.credit, cp.machines = surplus*most+gain*(fewest-most), most+slope*(fewest-most)
	}
}

// rest is the terms of the bound outside the pricing subproblem: Σ θ·J − Σ max(0, μ − premium).
func (x *relaxation) rest(p *prices) float64 {
	sum := 0.0
	for r, load := range x.jobLoad {
		sum += p.job[r] * load
	}
	for s := range x.shapes {
		_, surplus := x.shapes[s].supply(p.shapes[s].supplyDual)
		sum -= surplus
	}
	return sum
}

// positivePart is max(0, v), smoothed to a softplus of width soft, and its derivative.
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
