package solver_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"place/internal/generate"
	"place/internal/proptest"
	"place/model"
	"place/solver"
)

// pricing gives a machine's price from its cores.
type pricing func(r *rand.Rand, cores float64) float64

func someAreSpot(r *rand.Rand, cores float64) float64 {
	return cores * []float64{0.012, 0.04, 0.04}[r.IntN(3)]
}

func allDiffer(r *rand.Rand, cores float64) float64 { return cores * (0.02 + 0.04*r.Float64()) }

func pricedFleet(machines int, price pricing, scale model.Amount) *model.Problem {
	p, r := generate.Fleet(machines, 1), rand.New(rand.NewPCG(1, 0))
	for m := range p.Machines {
		p.Machines[m].Price = scale * model.Amount(1e6*price(r, p.Machines[m].Capacity[model.CPU].Float()))
	}
	return p
}

func TestScalingThePricesScalesTheCostAndTheBound(t *testing.T) {
	for _, text := range []string{"", "max-moves = '20%'\nmove-cost = '1%'\nmin-gain = '100%'"} {
		var costs, bounds []float64
		for _, scale := range []model.Amount{1, 1000} {
			p, rules := proptest.Under(t, pricedFleet(60, someAreSpot, scale), model.Semifinal(), text)
			result, err := solver.Solve(t.Context(), p, rules, solver.Options{Steps: 2_000_000, Threads: 2})
			require.NoError(t, err)
			costs, bounds = append(costs, verify(t, p, rules, result).Cost.Total()/float64(scale)), append(bounds, result.Bound/float64(scale))
		}
		assert.InEpsilon(t, costs[0], costs[1], 1e-9, text)
		assert.InEpsilon(t, bounds[0], bounds[1], 1e-9, text)
	}
}

func TestTheBoundIsCloseWhenEveryPriceDiffers(t *testing.T) {
	p, rules := pricedFleet(300, allDiffer, 1), model.Semifinal()
	p.Tasks = nil
	result, err := solver.Solve(t.Context(), p, rules, solver.Options{Steps: 20_000_000, Threads: 2})
	require.NoError(t, err)
	cost := verify(t, p, rules, result).Cost.Total()
	assert.LessOrEqual(t, result.Bound, cost)
	assert.Less(t, cost, 1.03*result.Bound)
}

func TestABudgetOfMovesReplacesDearMachinesThatAreFull(t *testing.T) {
	const machines, perMachine, dear = 20, 4, 3
	f := proptest.NewFlat()
	for range machines {
		m := f.Machine(100, perMachine)
		f.Machines[m].Price = dear * model.One
		for range perMachine {
			f.Instance(1, 1, m)
		}
		f.Machine(100, perMachine)
	}
	p, rules := proptest.Under(t, &f.Problem, model.Semifinal(), "max-moves = '25%'\nmove-cost = '1%'")
	result, err := solver.Solve(t.Context(), p, rules, solver.Options{Steps: 1_000_000, Threads: 1})
	require.NoError(t, err)
	assert.InDelta(t, machines*dear-machines/4*(dear-1), verify(t, p, rules, result).Cost.Total(), 1e-9)
}

func TestAnOutlierInPriceIsEmptiedAndLeavesTheBoundUseful(t *testing.T) {
	f := proptest.NewFlat()
	for _, price := range []model.Amount{1, 1, 1, 1, 1, 1, 30_000} {
		m := f.Machine(100, 100)
		f.Machines[m].Price = price * model.One
	}
	dear := model.MachineID(len(f.Machines) - 1)
	f.Machines[dear].Capacity = []model.Amount{800 * model.One, 800 * model.One}
	for range 5 { // three machines would do for a fluid, but each takes only one
		f.Instance(1, 60, dear)
	}
	for seed := range uint64(5) {
		result, err := solver.Solve(t.Context(), &f.Problem, model.Semifinal(), solver.Options{Steps: 1_000_000, Threads: 1, Seed: seed})
		require.NoError(t, err)
		assert.InDelta(t, 5, verify(t, &f.Problem, model.Semifinal(), result).Cost.Total(), 1e-9)
		assert.Greater(t, result.Bound, 2.9)
	}
}

func TestSizesInBinaryUnitsFitExactly(t *testing.T) {
	const gi, machines = 1 << 30, 20
	f := proptest.NewFlat()
	for range machines {
		m := f.Machine(100, 0)
		f.Machines[m].Capacity[model.Memory] = 16 * gi
		for range 2 {
			i := f.Instance(1, 0, m)
			f.Apps[i].Demand[model.Memory] = slices.Repeat([]model.Amount{4 * gi}, f.Slots)
		}
	}
	result, err := solver.Solve(t.Context(), &f.Problem, model.Semifinal(), solver.Options{Steps: 1_000_000, Threads: 1})
	require.NoError(t, err)
	assert.Equal(t, machines/2, verify(t, &f.Problem, model.Semifinal(), result).Cost.Machines)
}
