package construct_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"place/internal/kernel"
	"place/internal/objective"
	"place/internal/params"
	"place/internal/proptest"
	"place/internal/random"
	"place/migrate"
	"place/model"
	"place/score"
	"place/solver/internal/construct"
)

// repair returns the moves, and whether they place every instance.
func repair(t *testing.T, p *model.Problem, rules model.RuleSet) ([]model.Move, bool) {
	l := construct.Run(t.Context(), migrate.NewLedger(p, rules, kernel.Supported()[0]), p.MachineIDs(), &params.Default().Construct, new(random.New(1)))
	if len(l.Waiting()) > 0 {
		return nil, false
	}
	require.Empty(t, score.Check(p, rules, &model.Plan{Moves: l.Moves()}).Violations)
	return l.Moves(), true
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
	_, placed := repair(t, &f.Problem, model.Semifinal())
	assert.True(t, placed)
}

func TestRepairsStartsThatHaveAWayOut(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for k := range 3000 {
		_, ok := repair(t, planted(r, 2+k%12), model.Semifinal())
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
		_, ok := repair(t, &f.Problem, model.Semifinal())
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
	moves, _ := repair(t, chain(3), model.Semifinal())
	assert.Equal(t, []model.Move{{Round: 1, Instance: 2, To: 3}, {Round: 2, Instance: 1, To: 2}, {Round: 3, Instance: 0, To: 1}}, moves)

	_, ok := repair(t, chain(6), model.Semifinal())
	assert.False(t, ok)
	_, ok = repair(t, chain(6), model.Preliminary())
	assert.True(t, ok, "a sequence has no limit of rounds")
}

func TestMovesOnlyWhatItMust(t *testing.T) {
	f := proptest.NewFlat()
	full, empty := f.Machine(10, 10), f.Machine(10, 10)
	f.Instance(9, 1, full)
	surplus := f.Instance(2, 1, full)
	moves, _ := repair(t, &f.Problem, model.Semifinal())
	assert.Equal(t, []model.Move{{Round: 1, Instance: surplus, To: empty}}, moves)
}

func TestRepairEndsWithItsSteps(t *testing.T) {
	f := proptest.NewFlat()
	for range 20 {
		m := f.Machine(100, 10)
		f.Instance(1, 5, m)
		f.Instance(1, 5, m)
		f.Machine(100, 10)
	}
	f.Dimensions[model.Memory].Ceiling = 9 * model.One / 10
	left := func(steps int64) int {
		rules, stream := model.Semifinal(), new(random.New(1))
		l := construct.Run(t.Context(), migrate.NewLedger(&f.Problem, rules, kernel.Supported()[0]), f.MachineIDs(), &params.Default().Construct, stream)
		construct.RepairBreaches(t.Context(), l, objective.New(&f.Problem, rules), f.MachineIDs(), steps, &params.Default().Construct, stream)
		verdict := score.Check(&f.Problem, rules, &model.Plan{Moves: l.Moves()})
		require.Empty(t, verdict.Violations)
		return verdict.BreachCount
	}
	assert.Equal(t, []int{20, 0}, []int{left(0), left(1000)})
	assert.InDelta(t, 15, left(10), 4)
}
