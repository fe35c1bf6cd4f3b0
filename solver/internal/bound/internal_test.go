package bound

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"place/internal/objective"
	"place/internal/params"
	"place/internal/proptest"
	"place/model"
)

func TestTheCoverIsSolvedExactly(t *testing.T) {
	const machines = 9
	for seed := range uint64(300) {
		r, f := rand.New(rand.NewPCG(seed, 0)), proptest.NewFlat()
		used, always := make([]bool, machines), 0
		for m := range used {
			f.Machines[f.Machine(1, 1)].Price = model.Amount(1+r.IntN(40)) * model.One / 10
			if r.IntN(8) == 0 {
				used[m], always = true, always|1<<m
			}
		}
		requirements := make([]requirement, 1+r.IntN(5))
		for k := range requirements {
			for range machines {
				offer := max(0, r.Int64N(12)-3)
				requirements[k].offers, requirements[k].need = append(requirements[k].offers, offer), requirements[k].need+offer*r.Int64N(2)
			}
		}
		optimum := math.Inf(1)
		for set := range 1 << machines {
			if set&always == always && !slices.ContainsFunc(requirements, func(q requirement) bool { return sumOf(set, func(m int) int64 { return q.offers[m] }) < q.need }) {
				optimum = min(optimum, model.Amount(sumOf(set, func(m int) int64 { return int64(f.Machines[m].Price) })).Float())
			}
		}
		c, tunables := newCover(&f.Problem, requirements, used), params.Default().Bound.WholeMachines
		require.InDelta(t, optimum, c.leastPrice(t.Context(), &tunables), 0, "seed %d", seed)
		tunables.RootWork, tunables.BranchWork = r.IntN(200), r.IntN(1000)
		require.LessOrEqual(t, c.leastPrice(t.Context(), &tunables), optimum, "seed %d, cut short", seed)
	}
}

func sumOf(set int, value func(member int) int64) (sum int64) {
	for ; set != 0; set &= set - 1 {
		sum += value(bits.TrailingZeros(uint(set)))
	}
	return sum
}

// busyMachines has three machines with nine instances each, whose curves differ, an empty machine, a task, and random duals.
func busyMachines(r *rand.Rand, tunables *params.FromStart) (*startRelaxation, []float64) {
	f := proptest.NewFlat()
	for range 3 {
		m := f.Machine(model.Amount(120+r.IntN(100)), 100)
		for k := range 9 {
			i := f.Instance(1, model.Amount(r.IntN(10)), m)
			for slot := range f.Slots {
				f.Apps[i].Demand[model.CPU][slot] = model.Amount(r.IntN(25)) * model.One
			}
			if k > 0 && r.IntN(3) == 0 {
				f.Instances[i].App = f.Instances[i-1].App
			}
		}
	}
	f.Machine(100, 100)
	f.Tasks[f.Task(5, 3, 30)].Memory = model.One
	f.Policy.MaxMoves = model.AtMost(5)
	f.Dimensions[model.CPU].Ceiling = model.Amount(r.IntN(10)) * model.One / 10
	x := newStartRelaxation(&f.Problem, objective.New(&f.Problem, model.Semifinal()), tunables, 1)
	duals := make([]float64, x.dualCount())
	for k := range duals {
		duals[k] = 0.01 + 12*math.Pow(r.Float64(), 4)
	}
	duals[moveDual] /= 20
	return x, duals
}

// leastValue tries every choice of a host.
func leastValue(x *startRelaxation, p *startPrices, h *host) float64 {
	least, sold := math.Inf(1), make([]float64, len(x.rows))
	for set := range 1 << len(h.movable) {
		c := choice{shed: bits.OnesCount(uint(set)), kept: slices.Clone(h.load), excess: make([]float64, x.cpuRows)}
		for i, needs := range h.movable {
			floats.AddScaled(c.kept, -float64(set>>i&1), needs)
		}
		h.setExcess(x, &c)
		modes := h.modes()
		if c.shed == h.instances {
			modes = append(modes, unused)
		}
		for _, c.mode = range modes {
			if c.shed >= h.leastShed {
				least = min(least, h.value(x, p, &c, sold))
			}
		}
	}
	return least
}

func TestTheSearchOfAHostFindsItsBestChoiceOrABoundOnIt(t *testing.T) {
	for seed := range uint64(60) {
		r, tunables := rand.New(rand.NewPCG(seed, 0)), params.Default().Bound.FromStart
		cutShort := seed%2 == 1
		if cutShort {
			tunables.Cuts, tunables.Trials = r.IntN(8), r.IntN(3)
		}
		x, duals := busyMachines(r, &tunables)
		p := x.prices(duals)
		for k := range x.hosts {
			h := &x.hosts[k]
			found, optimum := newShedding(x, p).least(t.Context(), h), leastValue(x, p, h)
			require.LessOrEqual(t, found, optimum+1e-12, "seed %d", seed)
			if !cutShort {
				require.InDelta(t, optimum, found, 1e-6, "seed %d", seed)
			}
		}
	}
}

func TestTheGradientOfTheSmoothedBound(t *testing.T) {
	const soft = 0.5
	for seed := range uint64(20) {
		x, duals := busyMachines(rand.New(rand.NewPCG(seed, 1)), &params.Default().Bound.FromStart)
		x.prove(t.Context(), duals)
		gradient := make([]float64, len(duals))
		expected := fd.Gradient(nil, func(at []float64) float64 { return x.smoothed(at, gradient, soft) }, duals, &fd.Settings{Formula: fd.Central})
		x.smoothed(duals, gradient, soft)
		assert.InDeltaSlice(t, expected, gradient, 1e-4, "seed %d", seed)
	}
}
