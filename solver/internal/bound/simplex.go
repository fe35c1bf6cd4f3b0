package bound

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// program is the linear program: minimize costs·y, subject to Σ_j columns[j]·y[j] ≥ needs and lower ≤ y ≤ upper.
// It has few rows and may have very many columns. No cost is negative, and no entry is far above 1.
type program struct {
	columns      [][]float64
	costs, needs []float64
	lower, upper []float64
}

// tolerance is the violation below which the simplex takes a limit as kept.
const tolerance = 1e-9

// simplex is the dual simplex method with the bound-flipping ratio test, which passes many columns in one pivot.
// Unlike gonum's primal method it takes bounds on y without a row for each, and every iterate proves a lower bound.
type simplex struct {
	program             // with a slack column for each row, after the others
	duals   []float64   // by row
	reduced []float64   // by column: its cost less duals·column
	y       []float64   // by column
	basis   []int       // by row
	inverse [][]float64 // of the basis
}

// solve returns a cost that no feasible y goes below, and the last y. It takes its multiplications from work, and stops when none is left.
// If there is no feasible y, the cost is above that of every y.
func (lp *program) solve(work *int) (least float64, y []float64) {
	s := newSimplex(lp)
	const pivotsPerRow = 20 // far more than it takes, unless degenerate pivots cycle
	for range pivotsPerRow * len(lp.needs) {
		*work -= len(s.columns) * len(s.needs)
		row, violation := s.mostViolated()
		if row < 0 || !s.pivot(row, violation) || *work <= 0 {
			break
		}
	}
	return lp.certify(s.duals), s.y[:len(lp.columns)]
}

// certify is the Lagrangian bound u·needs + Σ_j min over y[j] of (costs[j] − u·columns[j])·y[j]. It holds for any u ≥ 0, so no error of the simplex matters.
func (lp *program) certify(u []float64) float64 {
	for k := range u {
		u[k] = max(u[k], 0)
	}
	value, magnitude := floats.Dot(u, lp.needs), 0.0
	for j, column := range lp.columns {
		reduced := lp.costs[j] - floats.Dot(u, column)
		value += min(reduced*lp.lower[j], reduced*lp.upper[j])
		magnitude += lp.upper[j] * (lp.costs[j] + floats.Sum(u))
	}
	return value - margin*magnitude
}

func newSimplex(lp *program) *simplex {
	rows := len(lp.needs)
	zeros := make([]float64, rows)
	s := &simplex{duals: make([]float64, rows), program: program{
		columns: slices.Clone(lp.columns), needs: lp.needs, costs: slices.Concat(lp.costs, zeros),
		lower: slices.Concat(lp.lower, zeros), upper: slices.Concat(lp.upper, slices.Repeat([]float64{math.Inf(1)}, rows)),
	}}
	for row := range rows {
		slack := make([]float64, rows)
		slack[row] = -1
		s.basis, s.columns, s.inverse = append(s.basis, len(s.columns)), append(s.columns, slack), append(s.inverse, slices.Clone(slack))
	}
	s.reduced, s.y = slices.Clone(s.costs), slices.Clone(s.lower)
	return s
}

// mostViolated solves for the basic variables. It returns the row of the one that is furthest out of its bounds,
// or −1 if none is, and by how much that one must rise.
func (s *simplex) mostViolated() (worst int, violation float64) {
	for _, j := range s.basis {
		s.y[j] = 0
	}
	left := slices.Clone(s.needs)
	for j, y := range s.y {
		if y != 0 {
			floats.AddScaled(left, -y, s.columns[j])
		}
	}
	worst = -1
	for row, j := range s.basis {
		s.y[j] = floats.Dot(s.inverse[row], left)
		if by := min(max(s.y[j], s.lower[j]), s.upper[j]) - s.y[j]; math.Abs(by) > max(tolerance, math.Abs(violation)) {
			worst, violation = row, by
		}
	}
	return worst, violation
}

// pivot moves the duals as far as that raises the bound, and takes a row's variable out of the basis. It reports false if the program is infeasible.
func (s *simplex) pivot(row int, violation float64) bool {
	type breakpoint struct {
		column int
		step   float64 // of the duals, at which the column's reduced cost changes its sign
	}
	var breakpoints []breakpoint
	sign, slopes := math.Copysign(1, violation), make([]float64, len(s.columns))
	for j, column := range s.columns {
		slopes[j] = sign * floats.Dot(s.inverse[row], column)
		helps := slopes[j] < -tolerance && s.y[j] < s.upper[j] || slopes[j] > tolerance && s.y[j] > s.lower[j]
		if helps && j != s.basis[row] {
			breakpoints = append(breakpoints, breakpoint{j, math.Abs(s.reduced[j] / slopes[j])})
		}
	}
	slices.SortFunc(breakpoints, func(a, b breakpoint) int { return cmp.Or(cmp.Compare(a.step, b.step), a.column-b.column) })

	left, step := math.Abs(violation), 0.0
	for _, b := range breakpoints {
		j := b.column
		left, step = left-math.Abs(slopes[j])*(s.upper[j]-s.lower[j]), b.step
		if left <= tolerance {
			floats.AddScaled(s.duals, -sign*step, s.inverse[row])
			floats.AddScaled(s.reduced, step, slopes)
			s.exchange(row, j, violation)
			return true
		}
		s.y[j] = s.lower[j] + s.upper[j] - s.y[j]
	}
	// The bound rises by `left` for each unit of step, without end.
	structural := len(s.costs) - len(s.needs)
	step += (1 + floats.Dot(s.costs[:structural], s.upper[:structural])) / left
	floats.AddScaled(s.duals, -sign*step, s.inverse[row])
	return false
}

// exchange puts a column in the basis, in the place of a row's variable, which goes to the bound that it violates.
func (s *simplex) exchange(row, entering int, violation float64) {
	leaving, column := s.basis[row], s.columns[entering]
	s.basis[row], s.y[leaving] = entering, s.lower[leaving]
	if violation < 0 {
		s.y[leaving] = s.upper[leaving]
	}
	floats.Scale(1/floats.Dot(s.inverse[row], column), s.inverse[row])
	for other, line := range s.inverse {
		if other != row {
			floats.AddScaled(line, -floats.Dot(line, column), s.inverse[row])
		}
	}
}
