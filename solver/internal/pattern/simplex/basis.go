package simplex

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	negligible    = 1e-11 // smaller entries are rounding errors, and would fill the inverse
	updatesPerRow = 10    // after so many, the inverse is computed afresh to clear their rounding errors
)

// basis is a column for each position, and the inverse of their matrix.
type basis struct {
	basic   []int     // by position
	x       []float64 // by position
	inverse []float64 // by position, and then by row
	norms   []float64 // by position: the squared norm of that row of the inverse, or 0 if it is out of date
	updates int

	alpha   []float64 // the pivot column, by position
	touched []int     // the positions where it is not 0
	sparse  []Entry   // scratch: a row of the inverse
}

func newBasis(rows int) basis {
	return basis{x: make([]float64, rows), inverse: make([]float64, rows*rows), norms: make([]float64, rows), alpha: make([]float64, rows)}
}

func (lp *LP) row(at int) []float64 { return lp.inverse[at*lp.rows:][:lp.rows] }

func (lp *LP) squaredNorm(at int) float64 {
	if lp.norms[at] == 0 {
		lp.norms[at] = floats.Dot(lp.row(at), lp.row(at))
		lp.spend(lp.rows / 4)
	}
	return lp.norms[at]
}

func (lp *LP) computeDuals() {
	clear(lp.duals)
	work := lp.rows
	for at, j := range lp.basic {
		if cost := lp.columns[j].cost; cost != 0 {
			floats.AddScaled(lp.duals, cost, lp.row(at))
			work += lp.rows / 4
		}
	}
	lp.spend(work)
}

func (lp *LP) computePivotColumn(entries []Entry) {
	lp.touched = lp.touched[:0]
	for at := range lp.rows {
		lp.alpha[at] = dot(entries, lp.row(at))
		if math.Abs(lp.alpha[at]) > negligible {
			lp.touched = append(lp.touched, at)
		}
	}
	lp.spend(2 * lp.rows * len(entries))
}

// exchange puts column j, whose pivot column is computed, at a position.
func (lp *LP) exchange(at, j int) {
	pivotRow, scale := lp.row(at), 1/lp.alpha[at]
	lp.sparse = lp.sparse[:0]
	for k, value := range pivotRow {
		pivotRow[k] = 0
		if math.Abs(value) > negligible {
			pivotRow[k] = value * scale
			lp.sparse = append(lp.sparse, Entry{k, value * scale})
		}
	}
	lp.x[at] *= scale
	for _, other := range lp.touched {
		lp.norms[other] = 0
		if other == at {
			continue
		}
		row, factor := lp.row(other), -lp.alpha[other]
		lp.x[other] += factor * lp.x[at]
		if 4*len(lp.sparse) > lp.rows {
			floats.AddScaled(row, factor, pivotRow)
			continue
		}
		for _, e := range lp.sparse {
			row[e.Row] += factor * e.Value
		}
	}
	lp.columns[lp.basic[at]].position, lp.columns[j].position, lp.basic[at] = nonbasic, at, j
	lp.updates++
	lp.spend(len(lp.touched) * (4 + min(len(lp.sparse), lp.rows/4)))
}

// invert starts from the surplus variables and pivots the basic columns in again. One that has become dependent stays out.
func (lp *LP) invert() {
	wanted := slices.Clone(lp.basic)
	replaceable := make([]bool, lp.rows)
	clear(lp.inverse)
	lp.basic = lp.basic[:0]
	for row := range lp.rows {
		replaceable[row] = lp.columns[row].position == nonbasic
		lp.basic = append(lp.basic, row)
		lp.columns[row].position, lp.row(row)[row], lp.x[row], lp.norms[row] = row, -1, -lp.b[row], 1
	}
	for _, j := range wanted {
		if j < lp.rows {
			continue
		}
		lp.columns[j].position = nonbasic
		lp.computePivotColumn(lp.columns[j].entries)
		best, largest := nonbasic, leastPivot
		for _, at := range lp.touched {
			if size := math.Abs(lp.alpha[at]); replaceable[at] && size > largest {
				best, largest = at, size
			}
		}
		if best != nonbasic {
			lp.exchange(best, j)
			replaceable[best] = false
		}
	}
	lp.updates = 0
}
