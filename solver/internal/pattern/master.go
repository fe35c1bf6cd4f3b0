package pattern

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"place/internal/random"
	"place/solver/internal/pattern/simplex"
)

// pattern is the contents of one machine, as a column: the count in the row of each size, and last −1 in that of its type.
type pattern []simplex.Entry

// newPattern sorts sizes, which has one element for each instance.
func (f *fleet) newPattern(t int, sizes []int) pattern {
	slices.Sort(sizes)
	p := make(pattern, 0, min(len(sizes), len(f.sizes))+1)
	for at, s := range sizes {
		if at == 0 || s != sizes[at-1] {
			p = append(p, simplex.Entry{Row: s})
		}
		p[len(p)-1].Value++
	}
	return append(p, simplex.Entry{Row: len(f.sizes) + t, Value: -1})
}

func (p pattern) contents() []simplex.Entry { return p[:len(p)-1] }

func (f *fleet) typeOfPattern(p pattern) int { return p[len(p)-1].Row - len(f.sizes) }

// worth is the sum of the duals of its instances.
func (p pattern) worth(duals []float64) (sum float64) {
	for _, e := range p.contents() {
		sum += e.Value * duals[e.Row]
	}
	return sum
}

// master is the linear program over the patterns that are known so far:
//
//	minimize Σ_j price[j]·x[j]  subject to  Σ_j count[j,s]·x[j] ≥ left[s] for each size s, Σ_{j of type t} x[j] ≤ left[t]
//
// Its first columns are artificial. Each covers one size at a high cost, so that there is always a solution.
type master struct {
	*fleet
	lp       *simplex.LP
	patterns []pattern
	index    map[string]int
	left     []int // by row: the instances of a size that have no machine yet, or the free machines of a type
}

func newMaster(f *fleet, artificialCost float64, stream *random.Stream, c *clock) *master {
	m := &master{fleet: f, lp: simplex.New(len(f.sizes)+len(f.types), stream, c.spend), index: map[string]int{}}
	for s := range f.sizes {
		m.lp.Add(artificialCost, []simplex.Entry{{Row: s, Value: 1}})
		m.left = append(m.left, len(f.sizes[s].instances))
	}
	for _, t := range f.types {
		m.left = append(m.left, len(t.machines))
	}
	return m
}

// add reports whether the pattern is new.
func (m *master) add(p pattern) bool {
	key := make([]byte, 0, 64)
	for _, e := range p {
		key = binary.AppendVarint(binary.AppendVarint(key, int64(e.Row)), int64(e.Value))
	}
	if _, known := m.index[string(key)]; known {
		return false
	}
	m.index[string(key)], m.patterns = len(m.patterns), append(m.patterns, p)
	m.lp.Add(m.cost(m.types[m.typeOfPattern(p)].price), p)
	return true
}

func (m *master) enable(j int, enabled bool) { m.lp.Enable(len(m.sizes)+j, enabled) }

func (m *master) value(j int) float64 { return m.lp.Value(len(m.sizes) + j) }

// times is how many machines with a pattern could be filled from what is left.
func (m *master) times(p pattern) int {
	n := m.left[p[len(p)-1].Row]
	for _, e := range p.contents() {
		if left, count := m.left[e.Row], int(e.Value); left < n*count {
			n = left / count
		}
	}
	return n
}

// use takes n machines with a pattern from what is left, or gives them back if n is negative.
func (m *master) use(p pattern, n int) {
	for _, e := range p {
		m.left[e.Row] -= n * int(math.Abs(e.Value))
	}
}

// solve returns the duals, by row, or nil if it fails.
func (m *master) solve() []float64 {
	for row, left := range m.left {
		if row >= len(m.sizes) || left == 0 {
			// A row that no pattern has any more is made slack, so that it drops out of the inverse of the basis.
			left = -max(left, 1)
		}
		m.lp.Require(row, float64(left))
	}
	if !m.lp.Solve() {
		return nil
	}
	duals := slices.Clone(m.lp.Duals())
	for row := range duals {
		duals[row] = max(duals[row], 0)
	}
	return duals
}

// dualSolution is duals under which no pattern has a negative reduced cost, and the bound that follows.
type dualSolution struct {
	duals []float64 // by row
	bound float64
}

// scale makes a dual solution of any duals π of the sizes, given that no pattern of type t is worth more than most[t].
// The instances that are left are worth π·left in all, so they need at least the machines that hold that much for
// the lowest price. This is Farley's bound, for several types in limited supply.
func (m *master) scale(duals, most []float64) dualSolution {
	var worth float64
	for s := range m.sizes {
		worth += duals[s] * float64(m.left[s])
	}
	var order []int
	for t := range m.types {
		if most[t] > 0 && m.free(t) > 0 {
			order = append(order, t)
		}
	}
	rate := func(t int) float64 { return m.cost(m.types[t].price) / most[t] }
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(rate(a), rate(b)) })
	factor, uncovered := 0.0, worth*(1-roundingMargin)
	for _, t := range order {
		if uncovered > 0 {
			factor, uncovered = rate(t), uncovered-most[t]*float64(m.free(t))
		}
	}
	d := dualSolution{duals: make([]float64, len(m.left)), bound: factor * worth * (1 - roundingMargin)}
	for s := range m.sizes {
		d.duals[s] = factor * duals[s]
	}
	for _, t := range order {
		d.duals[len(m.sizes)+t] = max(0, factor*most[t]-m.cost(m.types[t].price))
		d.bound -= d.duals[len(m.sizes)+t] * float64(m.free(t))
	}
	if uncovered > 0 {
		d.bound = math.Inf(1)
	}
	return d
}

func (m *master) free(t int) int { return m.left[len(m.sizes)+t] }

// breakEven is what a pattern of a type is worth if its reduced cost is 0.
func (m *master) breakEven(t int, duals []float64) float64 {
	return m.cost(m.types[t].price) + duals[len(m.sizes)+t]
}

func (m *master) reducedCost(p pattern, duals []float64) float64 {
	return m.breakEven(m.typeOfPattern(p), duals) - p.worth(duals)
}
