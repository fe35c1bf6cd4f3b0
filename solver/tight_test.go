package solver_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"place/internal/proptest"
	"place/model"
	"place/score"
	"place/solver"
)

// onlyPrices leaves the cost no slope: it is that of the machines in use.
const onlyPrices = "target-cpu = '100%'\n"

// scattered is a TightDrain whose extra machines may stay in use. It also returns how many machines are enough.
func scattered(seed uint64) (p *model.Problem, enough int) {
	const machines = 8
	p, _ = proptest.TightDrain(rand.New(rand.NewPCG(seed, 0)), machines)
	return p, machines
}

// Each plan is carried out and the fleet solved again, with another seed, so the later starts have settled.
func TestAFleetIsMovedOnlyToALowerCost(t *testing.T) {
	stayed := 0
	for fleet := range uint64(6) {
		p, _ := scattered(fleet)
		p, rules := proptest.Under(t, p, model.Semifinal(), []string{"", onlyPrices}[fleet%2])
		for seed := range uint64(5) {
			result, err := solver.Solve(t.Context(), p, rules, solver.Options{Steps: 1_000_000 >> seed, Seed: seed, Threads: 2})
			require.NoError(t, err)
			if verdict := verify(t, p, rules, result); verdict.Moves > 0 {
				assert.Less(t, verdict.Cost.Total(), score.Start(p, rules).Cost.Total(), "fleet %d, seed %d", fleet, seed)
			} else {
				stayed++
			}
			p = p.After(result.Plan, model.MaxRounds)
		}
	}
	assert.Greater(t, stayed, 10)
}

// withStragglers has n machines with room for one more instance, and n that hold one each. So n machines are enough,
// and since no machine is empty, closing the others takes n moves. Every instance has an app of its own, so none can stand in for another.
func withStragglers(n int) *model.Problem {
	f := proptest.NewFlat()
	for k := range model.Amount(n) {
		m := f.Machine(100, 100)
		for _, memory := range []model.Amount{30 - k, 25, 20, 15} {
			f.Instance(1, memory, m)
		}
		f.Instance(1, 10+k, f.Machine(100, 100))
	}
	return &f.Problem
}

func TestStopsAtTheBoundWithTheFewestMoves(t *testing.T) {
	const n, steps = 8, 200_000_000
	for _, text := range []string{"", onlyPrices} {
		p, rules := proptest.Under(t, withStragglers(n), model.Semifinal(), text)
		for seed := range uint64(4) {
			result, err := solver.Solve(t.Context(), p, rules, solver.Options{Steps: steps, Seed: seed, Threads: 2})
			require.NoError(t, err)
			verdict := verify(t, p, rules, result)
			assert.Equal(t, []int{n, n}, []int{verdict.Cost.Machines, verdict.Moves}, "machines and moves under %q, seed %d", text, seed)
			assert.True(t, score.Optimal(verdict.Cost.Total(), result.Bound), "bound %v", result.Bound)
			assert.Less(t, result.Steps, int64(steps/20))
		}
	}
}

func TestFewerLimitsGiveNoWorsePlan(t *testing.T) {
	for fleet := range uint64(4) {
		p, enough := scattered(fleet)
		cost := func(limits string) float64 {
			p, rules := proptest.Under(t, p, model.Semifinal(), onlyPrices+limits)
			return solve(t.Context(), t, p, rules, solver.Options{Steps: 1_000_000, Threads: 2}).Cost.Total()
		}
		free := cost("")
		assert.LessOrEqual(t, free, float64(enough), "fleet %d", fleet)
		for _, limits := range []string{"max-moves = '30%'", "rounds = 1", "pinned-instances = 'i*7'", "cordon = 'x*'", proptest.DrainPolicy} {
			assert.LessOrEqual(t, free, cost(limits), "fleet %d under %q", fleet, limits)
		}
	}
}

func TestProvesThatNoPackingExistsAlthoughTheTotalsFit(t *testing.T) {
	f := proptest.NewFlat()
	for range 3 {
		f.Instance(1, 6, f.Machine(100, 10))
	}
	f.Instance(1, 5, model.NoMachine)
	_, err := solver.Solve(t.Context(), &f.Problem, model.Semifinal(), quick)
	var noPlan *solver.NoPlanError
	require.ErrorAs(t, err, &noPlan)
	assert.True(t, noPlan.Proven)
}

// The dear machines would save most, and the totals say that they could close, but each holds an instance that fits no other.
func TestGoalsThatCannotBeReachedDoNotKeepOthersWaiting(t *testing.T) {
	const dear, cheap = 30, 60
	f := proptest.NewFlat()
	for range dear {
		m := f.Machine(100, 100)
		f.Machines[m].Price = 10 * model.One
		f.Instance(60, 1, m)
	}
	for range cheap {
		f.Instance(1, 1, f.Machine(50, 100))
	}
	p, rules := proptest.Under(t, &f.Problem, model.Semifinal(), onlyPrices+"rounds = 1")
	result, err := solver.Solve(t.Context(), p, rules, solver.Options{Steps: 2_000_000, Threads: 1})
	require.NoError(t, err)
	assert.Equal(t, dear, verify(t, p, rules, result).Cost.Machines)
}
