package solver_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"place/internal/proptest"
	"place/model"
	"place/score"
	"place/solver"
)

// required returns the moves of the first migration, and whether there is one.
func required(t *testing.T, p *model.Problem, rules model.RuleSet) ([]model.Move, bool) {
	plan, err := solver.Required(t.Context(), p, rules)
	if err != nil {
		require.ErrorAs(t, err, new(*solver.NoPlanError))
		return nil, false
	}
	require.Empty(t, score.Check(p, rules, plan).Violations)
	return plan.Moves, true
}

// planted draws a migration, and then gives each machine just the capacity
// that it needs. The start is mostly overloaded, and has few ways out.
func planted(r *rand.Rand, machines int) *model.Problem {
	f := proptest.NewFlat()
	loads := make([][model.MaxRounds + 1][2]model.Amount, machines)
	checked := make([][model.MaxRounds + 1]bool, machines)
	for range 2 * machines {
		demand := [2]model.Amount{model.Amount(1 + r.IntN(9)), model.Amount(1 + r.IntN(9))}
		home, to, round := r.IntN(machines+1)-1, r.IntN(machines), r.IntN(model.MaxRounds)
		f.Instance(demand[0], demand[1], model.MachineID(home))
		checked[to][round] = checked[to][round] || to != home
		for stage := range model.MaxRounds + 1 {
			for m := range machines {
				if m == home && stage <= round || m == to && stage >= round {
					loads[m][stage][0] += demand[0]
					loads[m][stage][1] += demand[1]
				}
			}
		}
	}
	for m := range machines {
		cpu, memory := model.Amount(1), model.Amount(1)
		for stage, load := range loads[m] {
			if checked[m][stage] || stage == model.MaxRounds {
				cpu, memory = max(cpu, load[0]), max(memory, load[1])
			}
		}
		f.Machine(cpu, memory)
	}
	return &f.Problem
}

func TestMakesRoomForALargeAppOnAFullFleet(t *testing.T) {
	const machines = 300
	f := proptest.NewFlat()
	for range machines {
		m := f.Machine(10, 10)
		f.Instance(3, 1, m)
		f.Instance(2, 1, m)
	}
	f.Instance(6, 1, model.NoMachine)
	f.Instances = append(f.Instances, slices.Repeat(f.Instances[2*machines:], machines/2)...)
	_, placed := required(t, &f.Problem, model.Semifinal())
	assert.True(t, placed)
}

func TestRepairsStartsThatHaveAWayOut(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for k := range 3000 {
		_, ok := required(t, planted(r, 2+k%12), model.Semifinal())
		assert.True(t, ok, "fleet %d", k)
	}
}

// The instances are cut from the machines, so a packing exists, but first fit does not find it.
func TestPacksTightFleets(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for machines := 2; machines < 40; machines += 3 {
		f := proptest.NewFlat()
		for range machines {
			f.Machine(100, 102)
			first, second := model.Amount(20+r.IntN(30)), model.Amount(20+r.IntN(20))
			for _, memory := range []model.Amount{first, second, 100 - first - second} {
				f.Instance(1, memory, model.NoMachine)
			}
		}
		_, ok := required(t, &f.Problem, model.Semifinal())
		assert.True(t, ok, "%d machines", machines)
	}
}

// chain has an instance too large for its machine. It fits only on the next,
// whose instance fits only on the next, and so on up to an empty one.
func chain(links model.Amount) *model.Problem {
	f := proptest.NewFlat()
	home := f.Machine(1, 1)
	for k := range links {
		f.Instance(10+k, 20-k, home)
		home = f.Machine(11+k, 20-k)
	}
	return &f.Problem
}

func TestRepairsThroughAChainOfMoves(t *testing.T) {
	moves, _ := required(t, chain(3), model.Semifinal())
	assert.Equal(t, []model.Move{{Round: 1, Instance: 2, To: 3}, {Round: 2, Instance: 1, To: 2}, {Round: 3, Instance: 0, To: 1}}, moves)

	_, ok := required(t, chain(6), model.Semifinal())
	assert.False(t, ok)
	_, ok = required(t, chain(6), model.Preliminary())
	assert.True(t, ok, "a sequence has no limit of rounds")
}

func TestTightDrainsGetAPlan(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for k := range 39 {
		p, planted := proptest.TightDrain(r, 8+k%13)
		text := []string{"", "rounds = 1", fmt.Sprint("max-moves = ", len(planted.Moves))}[k%3]
		p, rules := proptest.Under(t, p, model.Semifinal(), proptest.DrainPolicy+text)
		require.Empty(t, score.Check(p, rules, planted).Violations)
		result, err := solver.Solve(t.Context(), p, rules, quick)
		if assert.NoError(t, err, "fleet %d under %q", k, text) {
			verify(t, p, rules, result)
		}
	}
}
