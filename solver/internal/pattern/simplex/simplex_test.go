package simplex_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"place/internal/proptest"
	"place/internal/random"
	"place/solver/internal/pattern/simplex"
)

const slack = 1e-4 // for the perturbation

func newLP(rows int, spend func(int) bool) *simplex.LP {
	stream := random.New(1)
	return simplex.New(rows, &stream, spend)
}

func always(int) bool { return true }

// program keeps a dense copy of what its LP was told.
type program struct {
	lp       *simplex.LP
	b, costs []float64
	columns  [][]float64
	disabled []bool
}

func (p *program) add(cost float64, column []float64) {
	var entries []simplex.Entry
	for row, value := range column {
		if value != 0 {
			entries = append(entries, simplex.Entry{Row: row, Value: value})
		}
	}
	p.lp.Add(cost, entries)
	p.costs, p.columns, p.disabled = append(p.costs, cost), append(p.columns, column), append(p.disabled, false)
}

// change leaves the first column for each row enabled. Small integers make most vertices degenerate.
func (p *program) change(r *rand.Rand) {
	rows := len(p.b)
	switch j := r.IntN(len(p.columns)); {
	case r.IntN(3) == 0:
		row := r.IntN(rows)
		p.b[row] = float64(r.IntN(9) - 2)
		p.lp.Require(row, p.b[row])
	case j >= rows:
		p.disabled[j] = !p.disabled[j]
		p.lp.Enable(j, !p.disabled[j])
	default:
		column := make([]float64, rows)
		for range 1 + r.IntN(5) {
			column[r.IntN(rows)] = float64(r.IntN(5) - 1)
		}
		p.add(float64(r.IntN(4)), column)
	}
}

// requireOptimal holds by duality: a feasible x and feasible duals of equal value are both optimal.
func (p *program) requireOptimal(t require.TestingT) {
	duals, reached, cost := p.lp.Duals(), make([]float64, len(p.b)), 0.0
	for j, column := range p.columns {
		x := p.lp.Value(j)
		require.Greater(t, x, -slack)
		if p.disabled[j] {
			require.Less(t, x, slack)
		} else {
			require.Less(t, floats.Dot(column, duals), p.costs[j]+slack)
		}
		floats.AddScaled(reached, x, column)
		cost += x * p.costs[j]
	}
	for row, b := range p.b {
		require.Greater(t, reached[row], b-slack)
		require.Greater(t, duals[row], -slack)
	}
	require.InDelta(t, cost, floats.Dot(p.b, duals), slack*(1+cost))
	require.InDelta(t, cost, p.lp.Objective(), slack*(1+cost))
}

func TestStaysOptimalAsTheProgramChanges(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		r, rows := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)), rapid.IntRange(1, 25).Draw(t, "rows")
		p := &program{lp: newLP(rows, always), b: make([]float64, rows)}
		for row := range rows {
			unit := make([]float64, rows)
			unit[row] = 1
			p.add(10, unit)
		}
		for range 60 {
			for range 1 + r.IntN(rows) {
				p.change(r)
			}
			require.True(t, p.lp.Solve())
			p.requireOptimal(t)
		}
	})
}

func TestRecoversFromAProgramWithoutASolution(t *testing.T) {
	p := &program{lp: newLP(2, always), b: []float64{3, -2}}
	p.add(1, []float64{1, -1})
	p.lp.Require(0, 3)
	p.lp.Require(1, -2)
	require.False(t, p.lp.Solve())
	p.add(5, []float64{1, 0})
	require.True(t, p.lp.Solve())
	p.requireOptimal(t)
	assert.InDelta(t, 7, p.lp.Objective(), slack)
}

func TestFailsOnAnUnboundedProgram(t *testing.T) {
	lp := newLP(1, always)
	lp.Add(-1, []simplex.Entry{{Row: 0, Value: 1}})
	assert.False(t, lp.Solve())
}

func TestStopsWhenToldAndGoesOnLater(t *testing.T) {
	allowed := false
	lp := newLP(3, func(int) bool { return allowed })
	for row := range 3 {
		lp.Add(1, []simplex.Entry{{Row: row, Value: 1}})
		lp.Require(row, 2)
	}
	require.False(t, lp.Solve())
	allowed = true
	require.True(t, lp.Solve())
	assert.InDelta(t, 6, lp.Objective(), slack)
}
