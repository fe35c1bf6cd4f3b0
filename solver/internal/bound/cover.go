package bound

import (
	"cmp"
	"context"
	"encoding/binary"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"place/internal/params"
	"place/model"
)

// requirement says that the machines in use must together offer at least a need.
type requirement struct {
	offers []int64 // by machine
	need   int64
}

// tightness is the share of all that is offered that is needed.
func (q requirement) tightness() float64 {
	total := 0.0
	for _, offer := range q.offers {
		total += float64(offer)
	}
	return float64(q.need) / max(total, 1)
}

// inWholeMachines is the cover inequality: of the machines that offer anything, at least as many are in use as it takes of the largest.
func (q requirement) inWholeMachines() requirement {
	count, left := requirement{offers: make([]int64, len(q.offers))}, q.need
	for m, offer := range q.offers {
		count.offers[m] = min(offer, 1)
	}
	sorted := slices.Clone(q.offers)
	slices.Sort(sorted)
	for k := len(sorted) - 1; k >= 0 && left > 0 && sorted[k] > 0; k-- {
		left -= sorted[k]
		count.need++
	}
	return count
}

// cover is the integer program that chooses the cheapest machines that meet all requirements.
// Machines with the same price and offers share a column, and y counts those in use.
type cover struct {
	program
	unit float64 // of the costs, in the fleet's unit
	step model.Amount
}

// newCover takes for each machine whether every plan uses it.
func newCover(p *model.Problem, requirements []requirement, used []bool) *cover {
	c := &cover{unit: p.TypicalPrice().Float(), step: priceStep(p)}
	machines, scales := p.InService(), slices.Repeat([]float64{1}, len(requirements))
	for k, q := range requirements {
		for _, m := range machines {
			scales[k] = max(scales[k], float64(q.offers[m]))
		}
		c.needs = append(c.needs, float64(q.need)/scales[k])
	}
	columnOf, key := map[string]int{}, []byte(nil)
	for _, m := range machines {
		key = binary.AppendVarint(key[:0], int64(p.Machines[m].Price))
		for _, q := range requirements {
			key = binary.AppendVarint(key, q.offers[m])
		}
		j, seen := columnOf[string(key)]
		if !seen {
			column := make([]float64, len(requirements))
			for k, q := range requirements {
				column[k] = float64(q.offers[m]) / scales[k]
			}
			j, columnOf[string(key)] = len(c.columns), len(c.columns)
			c.columns, c.costs = append(c.columns, column), append(c.costs, p.Machines[m].Price.Float()/c.unit)
			c.lower, c.upper = append(c.lower, 0), append(c.upper, 0)
		}
		c.upper[j]++
		if used[m] {
			c.lower[j]++
		}
	}
	return c
}

// branch is the cover with narrower bounds on y.
type branch struct {
	program
	least      float64 // in the fleet's unit
	depth      int
	fractional int     // the column whose y is furthest from a whole number, or −1
	y          float64 // of that column
}

// leastPrice is a price that no cover goes below, by best-first branch and bound. It is the optimum unless the work runs out.
func (c *cover) leastPrice(ctx context.Context, tunables *params.WholeMachines) float64 {
	work := tunables.RootWork
	open := []branch{c.solved(branch{program: c.program}, &work)}
	for work = tunables.BranchWork - (tunables.RootWork - work); work > 0 && ctx.Err() == nil && open[0].fractional >= 0; {
		below, above := open[0], open[0]
		below.upper, above.lower = slices.Clone(below.upper), slices.Clone(above.lower)
		below.upper[below.fractional], above.lower[above.fractional] = math.Floor(below.y), math.Ceil(above.y)
		open = open[1:]
		for _, child := range []branch{c.solved(below, &work), c.solved(above, &work)} {
			// Among equal bounds the deepest comes first, because a whole solution there ends the search.
			at, _ := slices.BinarySearchFunc(open, child, func(a, b branch) int { return cmp.Or(cmp.Compare(a.least, b.least), b.depth-a.depth) })
			open = slices.Insert(open, at, child)
		}
	}
	return open[0].least
}

func (c *cover) solved(b branch, work *int) branch {
	least, y := b.solve(work)
	least = min(least, floats.Dot(c.costs, c.upper))
	b.least, b.depth, b.fractional = max(b.least, roundUp(c.step, least*c.unit)), b.depth+1, -1
	furthest := 1e-6
	for j, count := range y {
		if distance := math.Abs(count - math.Round(count)); distance > furthest && b.lower[j] < count && count < b.upper[j] {
			furthest, b.fractional, b.y = distance, j, count
		}
	}
	return b
}
