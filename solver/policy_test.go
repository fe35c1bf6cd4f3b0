package solver_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"place/internal/generate"
	"place/internal/proptest"
	"place/model"
	"place/score"
	"place/solver"
	"place/tools/greedy"
)

func TestEveryPlanIsValidUnderItsPolicy(t *testing.T) {
	solved, ctx := 0, t.Context()
	proptest.Check(t, func(t *rapid.T) {
		p, rules := proptest.Governed(t)
		result, err := solver.Solve(ctx, p, rules, solver.Options{
			Steps: rapid.SampledFrom([]int64{0, 20_000}).Draw(t, "steps"), Threads: rapid.IntRange(1, 3).Draw(t, "threads"),
		})
		if noPlan, ok := errors.AsType[*solver.NoPlanError](err); ok {
			require.NotEmpty(t, noPlan.Reasons)
			return
		}
		require.NoError(t, err)
		verify(t, p, rules, result)
		solved++
	})
	assert.Greater(t, solved, 25)
}

func TestNoInstanceMovesThatCouldStayHome(t *testing.T) {
	tried, ctx := 0, t.Context()
	checkOne := func(t *rapid.T) {
		p, rules := proptest.Fleet(t), proptest.RuleSet(t)
		result, err := solver.Solve(ctx, p, rules, solver.Options{Steps: 10_000, Threads: 1})
		if err != nil {
			return
		}
		cost := verify(t, p, rules, result).Cost.Total()
		for _, move := range result.Plan.Moves {
			without := model.Plan{Batches: result.Plan.Batches, Moves: slices.DeleteFunc(slices.Clone(result.Plan.Moves), func(m model.Move) bool {
				return m.Instance == move.Instance
			})}
			if verdict := score.Check(p, rules, &without); verdict.Valid() {
				require.Greater(t, verdict.Cost.Total(), cost)
				tried++
			}
		}
	}
	proptest.Check(t, func(t *rapid.T) { // two fleets, since most plans have few moves
		checkOne(t)
		checkOne(t)
	})
	assert.Greater(t, tried, 100)
}

func solveUnder(t *testing.T, p *model.Problem, text string) (*solver.Result, *score.Result) {
	p, rules := proptest.Under(t, p, model.Semifinal(), text)
	result, err := solver.Solve(t.Context(), p, rules, quick)
	require.NoError(t, err)
	return result, verify(t, p, rules, result)
}

func TestABudgetBuysMoreThanGreedMakesOfIt(t *testing.T) {
	p := generate.Fleet(100, 1)
	p.Tasks = nil
	budgets, last := []int{10, 100, 400}, 1e9
	for k, point := range greedy.Run(p, model.Semifinal(), budgets) {
		p, rules := proptest.Under(t, p, model.Semifinal(), fmt.Sprint("max-moves = ", budgets[k]))
		cost := solve(t.Context(), t, p, rules, solver.Options{Steps: 3_000_000, Threads: 2}).Cost.Total()
		assert.Less(t, cost, min(last, 1.01*point.Cost))
		last = cost
		if k > 0 {
			assert.Less(t, cost, point.Cost)
		}
	}
}

func TestThreadsShareEveryQuotaAndRepeatExactly(t *testing.T) {
	const text = "max-moves = '20%'\nmax-per-round = 1\nmax-machines = 75\nmemory-ceiling = 0.9\ndrain = 'machine_2'\n[apps.'*']\nspread.rack = '50%'"
	p := generate.Fleet(80, 1)
	first, verdict := solveUnder(t, p, text)
	second, _ := solveUnder(t, p, text)
	assert.Equal(t, first.Plan, second.Plan)
	assert.Less(t, verdict.BreachCount, verdict.BreachesAtStart)
}

// lonely is machines with one small instance each, so that every move but the last frees one.
func lonely(n int) *proptest.Flat {
	f := proptest.NewFlat()
	for range n {
		f.Instance(1, 1, f.Machine(100, 100))
	}
	return f
}

func TestMovesMustPay(t *testing.T) {
	for text, moves := range map[string]int{
		"move-cost = 0.9": 5, "move-cost = 1.1": 0, "min-gain = 5": 5, "min-gain = 5.1": 0, "max-moves = 2": 2,
		"min-gain = 6\ndrain = 'm0'": 1, "move-cost = 2\nlost = 'm0'": 1, "max-moves = 2\nmin-gain = 3": 0,
	} {
		result, verdict := solveUnder(t, &lonely(6).Problem, text)
		assert.Equal(t, moves, verdict.Moves, text)
		assert.InDelta(t, 6-moves, verdict.Cost.Total(), 1e-9, text)
		if text == "min-gain = 5.1" {
			assert.InDelta(t, 5, *result.Forgone, 1e-3)
		}
	}
}

func TestWhatIsRequiredComesFirst(t *testing.T) {
	f := lonely(3)
	hot := f.Machine(10, 100)
	f.Instance(5, 1, hot)
	f.Instance(5, 1, hot)
	added := f.Instance(1, 1, model.NoMachine)
	result, _ := solveUnder(t, &f.Problem, "max-moves = 2\ndrain = 'm0'")
	assert.ElementsMatch(t, []model.InstanceID{0, added}, []model.InstanceID{result.Plan.Moves[0].Instance, result.Plan.Moves[1].Instance})

	_, verdict := solveUnder(t, &f.Problem, "max-moves = 3\ndrain = 'm0'")
	assert.Zero(t, verdict.Cost.OnlineExcess, "the one free move relieves the hot machine")
}

func TestBreachesAreRepairedAsTheBudgetAllows(t *testing.T) {
	f := proptest.NewFlat()
	for range 3 {
		m := f.Machine(100, 10)
		f.Instance(1, 5, m)
		f.Instance(1, 5, m)
		f.Machine(100, 10)
	}
	for budget := range 4 {
		_, verdict := solveUnder(t, &f.Problem, fmt.Sprint("memory-ceiling = 0.9\nmove-cost = 0.1\nmin-gain = 1\nmax-moves = ", budget))
		assert.Equal(t, []int{3, 3 - budget}, []int{verdict.BreachesAtStart, verdict.BreachCount})
	}

	f = lonely(6)
	for i := range f.Instances {
		f.Instances[i].App = 0
	}
	f.Labels = []*model.Label{{Name: "rack", Values: []string{"", "x", "y"}, Of: []int32{1, 1, 1, 1, 1, 2}}}
	for text, left := range map[string]int{"max-moves = 1\n[apps.a0]\nspread.rack = 3": 1, "[apps.a0]\nspread.rack = 3": 0, "drain = 'm0'\n[apps.a0]\nspread.rack = 1": 1} {
		_, verdict := solveUnder(t, &f.Problem, text)
		assert.Equal(t, []int{1, left}, []int{verdict.BreachesAtStart, verdict.BreachCount}, text)
	}
}

func TestFullMachinesAreRepairedByASwap(t *testing.T) {
	f := proptest.NewFlat()
	a, b := f.Machine(100, 100), f.Machine(100, 100)
	f.Instance(1, 30, a)
	f.Instance(1, 25, a)
	f.Instance(1, 20, b)
	f.Instance(1, 20, b)
	_, verdict := solveUnder(t, &f.Problem, "memory-ceiling = 0.5")
	assert.Zero(t, verdict.BreachCount)
}

func TestABreachStaysIfMendingItTakesAMachineTooMany(t *testing.T) {
	f := proptest.NewFlat()
	m := f.Machine(100, 10)
	f.Instance(1, 5, m)
	f.Instance(1, 5, m)
	f.Machine(100, 10)
	_, verdict := solveUnder(t, &f.Problem, "memory-ceiling = 0.9\nmax-machines = 1")
	assert.Equal(t, 1, verdict.BreachCount)
}

func TestMaxMachinesCountsThoseOfTheJobs(t *testing.T) {
	p := generate.Fleet(40, 1)
	for _, text := range []string{"max-machines = 22", "max-machines = 30\nmax-moves = '30%'"} {
		_, verdict := solveUnder(t, p, text)
		assert.Positive(t, verdict.Batches)
	}
}

func TestRepairLeavesTheJobsTheirRoom(t *testing.T) {
	f := proptest.NewFlat()
	full := f.Machine(100, 10)
	f.Machine(100, 20)
	for range 10 {
		f.Instance(1, 1, full)
	}
	f.Tasks[f.Task(1, 1, 60)].Memory = 18 * model.One
	_, verdict := solveUnder(t, &f.Problem, "memory-ceiling = 0.9")
	assert.Equal(t, 1, verdict.BreachCount)
}

func TestMaxMachinesClosesThoseThatTheRoundsCanEmpty(t *testing.T) {
	_, verdict := solveUnder(t, generate.Fleet(40, 1052), "rounds = 1\nmax-per-round = 1\nmax-machines = 37")
	assert.LessOrEqual(t, verdict.Cost.Machines, 37)
}

func TestSaysWhatThePolicyBlocks(t *testing.T) {
	for text, want := range map[string]string{
		"drain = 'm0'\npinned-apps = 'a0'":            "instance i0 (m0 is drained) must move, but is pinned",
		"drain = 'm0'\nlost = 'm1'\nmax-moves = 2":    "max-moves allows 2, and the instances that must move are 3: i0 (m0 is drained), i1 (m0 is drained), i2 (unplaced)",
		"drain = 'm0'\nmax-per-round = 1\nrounds = 1": "2 instances of a0 must move, and max-per-round allows 1 over the whole migration",
		"[apps.a0]\nrequire.rack = 'z'":               `(apps."a0".require rules out m0) must move, but the policy rules out every available machine`,
		"drain = 'm0'\ncordon = 'm?'":                 "a cordon, drain or loss on 3 of 3 machines",
		"drain = 'm0'\n[apps.a0]\nspread.rack = 1":    `apps."a0".spread against it on 1 of 3 machines`,
		"drain = 'm0'\nmemory-ceiling = 0.7":          "too little memory left under the ceiling",
		"max-machines = 1":                            "the 1 machines that max-machines allows have at most 10",
		"lost = '*'":                                  "every machine is drained or lost",
	} {
		f := proptest.NewFlat()
		m := f.Machine(10, 10)
		f.Instance(1, 4, m)
		f.Instances[f.Instance(1, 4, m)].App = 0
		f.Instance(1, 4, f.Machine(10, 10))
		f.Machine(10, 10)
		f.Labels = []*model.Label{{Name: "rack", Values: []string{"", "x", "y"}, Of: []int32{1, 2, 2}}}
		p, rules := proptest.Under(t, &f.Problem, model.Semifinal(), text)
		_, err := solver.Solve(t.Context(), p, rules, quick)
		assert.ErrorContains(t, err, want)
	}
}

func TestMaxMachinesKeepsTheHomesOfAGroupThatCannotRestart(t *testing.T) {
	const n = 20
	f := proptest.NewFlat()
	for range n {
		f.Instance(1, 1, f.Machine(100, 100))
	}
	group := model.CountLimit{Counts: model.Restarts, Most: 1}
	for range n {
		i := f.Instance(1, 1, f.Machine(50, 50))
		group.Apps = append(group.Apps, f.Instances[i].App)
	}
	f.Policy = model.Policy{MaxMachines: model.AtMost(n), Limits: []model.CountLimit{group}}
	result, err := solver.Solve(t.Context(), &f.Problem, model.Semifinal(), quick)
	require.NoError(t, err)
	verify(t, &f.Problem, model.Semifinal(), result)
}
