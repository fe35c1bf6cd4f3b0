// Package simplex solves linear programs that change a little between solves:
//
//	minimize c·x  subject to  A·x ≥ b, x ≥ 0
//
// Columns may be added, disabled and enabled, and b may change. Each solve starts from the last basis: the dual
// simplex method makes it feasible, and the primal one optimal. The inverse of the basis is dense, which suits up
// to about a thousand rows. Results are approximate, so a caller that needs a proof must check the duals itself.
package simplex

import (
	"math"
	"slices"

	"place/internal/random"
)

const (
	tolerance    = 1e-9 // for values and reduced costs, which should be of the order of 1
	leastPivot   = 1e-7
	perturbation = 2e-7 // of costs and of b, against cycling and stalling at degenerate vertices
	nonbasic     = -1
)

// Entry is a nonzero of a column.
type Entry struct {
	Row   int
	Value float64
}

type column struct {
	entries  []Entry
	cost     float64
	position int // in the basis, or nonbasic
	disabled bool
}

// candidate is a column that may enter the basis.
type candidate struct {
	entries []Entry
	column  int
	reduced float64 // its reduced cost
	weight  float64 // its Devex reference weight
	alpha   float64 // its entry in the pivot row
}

// LP is a linear program and its current basis.
type LP struct {
	rows       int
	b, noise   []float64
	columns    []column // a surplus variable for each row, and then the caller's
	candidates []candidate
	duals      []float64
	basis
	stream *random.Stream
	spend  func(nanoseconds int) bool
}

// New returns a program with b = 0 and no columns. It reports its work to spend, and stops when that returns false.
func New(rows int, stream *random.Stream, spend func(nanoseconds int) bool) *LP {
	lp := &LP{rows: rows, b: make([]float64, rows), duals: make([]float64, rows), basis: newBasis(rows), stream: stream, spend: spend}
	for row := range rows {
		lp.noise = append(lp.noise, perturbation*stream.Float())
		lp.b[row] = -lp.noise[row]
		lp.Add(0, []Entry{{row, -1}})
	}
	lp.invert()
	return lp
}

// Add appends a column. Columns are numbered from 0, in the order in which they are added.
func (lp *LP) Add(cost float64, entries []Entry) {
	lp.columns = append(lp.columns, column{entries: entries, cost: cost * (1 + perturbation*lp.stream.Float()), position: nonbasic})
}

// Enable says whether a column may be above 0.
func (lp *LP) Enable(j int, enabled bool) { lp.columns[lp.rows+j].disabled = !enabled }

// Require sets one row of b.
func (lp *LP) Require(row int, b float64) {
	change := b - lp.noise[row] - lp.b[row]
	if change == 0 {
		return
	}
	lp.b[row] = b - lp.noise[row]
	for at := range lp.rows {
		lp.x[at] += change * lp.inverse[at*lp.rows+row]
	}
}

// Value is that of a column in the last solution.
func (lp *LP) Value(j int) float64 {
	if at := lp.columns[lp.rows+j].position; at != nonbasic {
		return lp.x[at]
	}
	return 0
}

// Objective is c·x.
func (lp *LP) Objective() (sum float64) {
	for at, j := range lp.basic {
		sum += lp.columns[j].cost * lp.x[at]
	}
	return sum
}

// Duals is by row. The next Solve overwrites it.
func (lp *LP) Duals() []float64 { return lp.duals }

// Solve reports whether it reached an optimum.
func (lp *LP) Solve() bool {
	lp.price()
	if !lp.dual() {
		return false
	}
	return lp.primal()
}

// price computes the duals and lists the candidates with their reduced costs.
func (lp *LP) price() {
	lp.computeDuals()
	lp.candidates = lp.candidates[:0]
	for j := range lp.columns {
		if c := &lp.columns[j]; c.position == nonbasic && !c.disabled {
			lp.candidates = append(lp.candidates, candidate{entries: c.entries, column: j, reduced: c.cost - dot(c.entries, lp.duals), weight: 1})
		}
	}
	lp.spend(len(lp.columns) + 8*len(lp.candidates))
}

// dual pivots until x is feasible. The method needs reduced costs of 0 or more, so it shifts the costs where they are not.
func (lp *LP) dual() bool {
	at := lp.mostInfeasible()
	if at == nonbasic {
		return true
	}
	for k := range lp.candidates {
		if c := &lp.candidates[k]; c.reduced < tolerance {
			c.reduced = perturbation * lp.stream.Float()
		}
	}
	for ; at != nonbasic; at = lp.mostInfeasible() {
		lp.computePivotRow(at)
		entering := lp.dualRatioTest(math.Copysign(1, lp.x[at]))
		if entering == nil {
			lp.invert() // in case rounding errors are to blame
			return false
		}
		entering.reduced = max(entering.reduced, 0)
		lp.computePivotColumn(entering.entries)
		if !lp.pivot(at, entering) {
			return false
		}
	}
	lp.price()
	return true
}

// mostInfeasible is the position that leaves by the dual steepest edge rule, or nonbasic if x is feasible.
func (lp *LP) mostInfeasible() int {
	best, steepest := nonbasic, 0.0
	for at, x := range lp.x {
		if x < -tolerance || x > tolerance && lp.columns[lp.basic[at]].disabled {
			if slope := x * x / lp.squaredNorm(at); slope > steepest {
				best, steepest = at, slope
			}
		}
	}
	return best
}

// dualRatioTest is Harris's: of the candidates whose reduced cost reaches 0 about first, it takes the largest pivot.
func (lp *LP) dualRatioTest(sign float64) (entering *candidate) {
	step, largest := math.Inf(1), leastPivot
	for k := range lp.candidates {
		c := &lp.candidates[k]
		if alpha := sign * c.alpha; c.reduced+tolerance < step*alpha && alpha > leastPivot {
			step = (max(c.reduced, 0) + tolerance) / alpha
		}
	}
	for k := range lp.candidates {
		c := &lp.candidates[k]
		if alpha := sign * c.alpha; c.reduced <= step*alpha && alpha > largest {
			entering, largest = c, alpha
		}
	}
	return entering
}

// primal pivots from a feasible x until it is optimal, with Devex pricing.
func (lp *LP) primal() bool {
	for pivots := 0; ; pivots++ {
		var entering *candidate
		steepest := 0.0
		for k := range lp.candidates {
			if c := &lp.candidates[k]; c.reduced*math.Abs(c.reduced) < -steepest*c.weight && c.reduced < -tolerance {
				entering, steepest = c, c.reduced*c.reduced/c.weight
			}
		}
		if entering == nil {
			if pivots > 0 {
				lp.computeDuals()
			}
			return true
		}
		lp.computePivotColumn(entering.entries)
		at := lp.primalRatioTest()
		if at == nonbasic {
			return false
		}
		lp.computePivotRow(at)
		if !lp.pivot(at, entering) {
			return false
		}
	}
}

// primalRatioTest is Harris's too. A disabled column must stay at 0, so it blocks a step in either direction.
func (lp *LP) primalRatioTest() int {
	if at := slices.IndexFunc(lp.touched, func(at int) bool {
		return lp.columns[lp.basic[at]].disabled && math.Abs(lp.alpha[at]) > leastPivot
	}); at >= 0 {
		return lp.touched[at]
	}
	step, leaving, largest := math.Inf(1), nonbasic, leastPivot
	for _, at := range lp.touched {
		if alpha := lp.alpha[at]; alpha > leastPivot {
			step = min(step, (max(lp.x[at], 0)+tolerance)/alpha)
		}
	}
	for _, at := range lp.touched {
		if alpha := lp.alpha[at]; alpha > largest && lp.x[at] <= step*alpha {
			leaving, largest = at, alpha
		}
	}
	return leaving
}

func (lp *LP) computePivotRow(at int) {
	row, entries := lp.row(at), 0
	for k := range lp.candidates {
		c := &lp.candidates[k]
		c.alpha = dot(c.entries, row)
		entries += len(c.entries)
	}
	lp.spend(entries + 5*len(lp.candidates))
}

// pivot exchanges a basic column for a candidate, once the pivot row and column are computed. It reports whether to go on.
func (lp *LP) pivot(at int, entering *candidate) bool {
	in, out := *entering, lp.basic[at]
	step, weight := in.reduced/in.alpha, in.weight/(in.alpha*in.alpha)
	for k := range lp.candidates {
		c := &lp.candidates[k]
		c.reduced -= step * c.alpha
		if w := c.alpha * c.alpha * weight; w > c.weight {
			c.weight = w
		}
	}
	*entering = candidate{entries: lp.columns[out].entries, column: out, reduced: -step, weight: max(weight, 1)}
	if last := len(lp.candidates) - 1; lp.columns[out].disabled {
		*entering, lp.candidates = lp.candidates[last], lp.candidates[:last]
	}
	lp.exchange(at, in.column)
	if lp.updates > updatesPerRow*lp.rows {
		lp.invert()
	}
	return lp.spend(8 * lp.rows)
}

func dot(entries []Entry, dense []float64) (sum float64) {
	for _, e := range entries {
		sum += e.Value * dense[e.Row]
	}
	return sum
}
