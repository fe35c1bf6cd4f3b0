package bound

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"place/model"
)

// totals are sums over hosts, in which each choice counts by its weight in the host's soft minimum.
type totals struct {
	value float64
	moves float64
	moved []float64        // by row: the needs of the instances that are shed
	sold  [modes][]float64 // by row
}

// smoothed is L with only the choices found so far, and a soft minimum of them whose width is soft times the host's price.
// It writes the gradient. It only steers the fit, and is no bound.
func (x *startRelaxation) smoothed(duals, gradient []float64, soft float64) float64 {
	p := x.prices(duals)
	value, moves := x.rest(p), float64(x.required)
	clear(gradient)
	// Each partial derivative is the violation of its constraint.
	short := gradient[rowDuals:]
	copy(short, x.requiredNeeds)
	jobsShort := x.jobLoad
	for _, t := range inParallel(x, func(hosts []host) *totals { return x.sum(hosts, p, soft) }) {
		value, moves = value+t.value, moves+t.moves
		floats.Add(short, t.moved)
		floats.Sub(short, t.sold[receives])
		for j, row := range x.rows {
			if row.resource <= model.Memory {
				jobsShort[row.resource] -= t.sold[runsJobs][j]
			}
		}
	}
	gradient[moveDual] = moves - float64(x.maxMoves)
	for j, row := range x.rows {
		if row.resource <= model.Memory {
			jobsShort[row.resource] += short[j]
		}
		short[j] *= x.unitScale[row.resource]
	}
	for r, load := range x.jobLoad {
		if load > 0 {
			gradient[jobDuals+r] = jobsShort[r] * x.unitScale[r]
		}
	}
	return value
}

func (x *startRelaxation) sum(hosts []host, p *startPrices, soft float64) *totals {
	const (
		negligible = 12  // widths above the best choice, at which another's weight is left out
		leastPrice = 0.1 // for the width, so that a free machine is smoothed too
	)
	byRow := func() []float64 { return make([]float64, len(x.rows)) }
	t := &totals{moved: byRow()}
	for mode := range t.sold {
		t.sold[mode] = byRow()
	}
	var values []float64
	var sold [][]float64 // by choice
	for k := range hosts {
		h := &hosts[k]
		values = values[:0]
		for c := range h.choices {
			if c == len(sold) {
				sold = append(sold, byRow())
			}
			values = append(values, h.value(x, p, &h.choices[c], sold[c]))
		}
		least, width, total := floats.Min(values), soft*max(h.price, leastPrice), 0.0
		weights := values
		for c, value := range values {
			weights[c] = 0
			if value-least < negligible*width {
				weights[c] = math.Exp((least - value) / width)
			}
			total += weights[c]
		}
		t.value += h.copies * (least - width*math.Log(total))
		floats.AddScaled(t.moved, h.copies, h.load)
		for c, weight := range weights {
			if weight > 0 {
				t.add(&h.choices[c], sold[c], h.copies*weight/total)
			}
		}
	}
	return t
}

func (t *totals) add(c *choice, sold []float64, machines float64) {
	t.moves += machines * float64(c.shed)
	floats.AddScaled(t.moved, -machines, c.kept)
	floats.AddScaled(t.sold[c.mode], machines, sold)
}
