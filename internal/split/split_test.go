package split

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"place/internal/generate"
	"place/internal/proptest"
	"place/internal/router"
	"place/model"
	"place/policy"
	"place/score"
	"place/solver"
)

type piece struct {
	*model.Problem
	noPlan error
}

// under splits a fleet under the text of a policy. Each part is under its own, as it reads back from its file.
func under(ctx context.Context, t require.TestingT, bare *model.Problem, rules model.RuleSet, text string, o Options) (*model.Problem, model.RuleSet, []piece) {
	whole, wholeRules := proptest.Under(t, bare, rules, text)
	settings, _ := policy.Parse("", []byte(text))
	if !whole.Policy.MaxMachines.Allows(o.Parts) {
		o.Parts = whole.Policy.MaxMachines.Most
	}
	parts, err := Fleet(ctx, whole, wholeRules, settings, o)
	require.NoError(t, err)
	var problems []piece
	for _, part := range parts {
		own, err := part.Settings.Text()
		require.NoError(t, err)
		p, ownRules := proptest.Under(t, part.Problem, rules, string(own))
		require.Equal(t, wholeRules, ownRules)
		problems = append(problems, piece{p, part.NoPlan})
	}
	return whole, wholeRules, problems
}

// draw stops at first fit: giving up on a hopeless part takes long.
func draw(t *rapid.T) (*model.Problem, model.RuleSet, []piece) {
	p, rules := proptest.Fleet(t), proptest.RuleSet(t)
	proptest.Label(t, p)
	for range rapid.SampledFrom([]int{0, fewValues}).Draw(t, "unused racks") { // then only the values in use are listed
		p.Labels[0].Values = append(p.Labels[0].Values, fmt.Sprint("empty", len(p.Labels[0].Values)))
	}
	text := proptest.Policy(t, p, rules)
	t.Log(text)
	return under(proptest.Ended(t.Context()), t, p, rules, text, Options{
		Parts: rapid.IntRange(1, min(4, len(p.Machines))).Draw(t, "parts"), Routing: rapid.SampledFrom(router.Policies()[:2]).Draw(t, "routing"),
	})
}

// contents spells out a fleet by its names.
func contents(p *model.Problem) (lines []string) {
	eligible := p.Eligible()
	for m, machine := range p.Machines {
		lines = append(lines, fmt.Sprint(machine, eligible.Statuses[m], p.Labels[0].Of[m], p.Labels[1].Of[m]))
	}
	for i, inst := range p.Instances {
		home := ""
		if inst.Home != model.NoMachine {
			home = p.Machines[inst.Home].Name
		}
		lines = append(lines, fmt.Sprint(inst.Name, inst.App, eligible.Pinned(model.InstanceID(i)), home, eligible.MayStay(model.InstanceID(i))))
	}
	for _, task := range p.Tasks {
		lines = append(lines, fmt.Sprint(task.Name, task.CPU, task.Memory, task.Count, task.Minutes))
		for _, earlier := range task.After {
			lines = append(lines, task.Name+" after "+p.Tasks[earlier].Name)
		}
	}
	return lines
}

func TestThePartsHoldTheFleetAndNoMoreThanItsLimits(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		whole, rules, parts := draw(t)
		var all []string
		given := map[string]int{}
		for _, p := range parts {
			all, given = append(all, contents(p.Problem)...), addLimits(t, given, whole, p.Problem, rules)
		}
		require.ElementsMatch(t, contents(whole), all)
		for limit, most := range addLimits(t, map[string]int{}, whole, whole, rules) {
			require.LessOrEqual(t, given[limit], most, limit)
		}
	})
}

// addLimits counts what a part may use of each limit. It may keep a breach that it starts with.
func addLimits(t *rapid.T, sums map[string]int, whole, p *model.Problem, rules model.RuleSet) map[string]int {
	add := func(name string, limit, ofWhole model.Limit) {
		require.Equal(t, ofWhole.Set, limit.Set, name)
		sums[name] += limit.Most
	}
	add("moves", p.Policy.MaxMoves, whole.Policy.MaxMoves)
	add("machines", p.Policy.MaxMachines, whole.Policy.MaxMachines)
	population := p.Population()
	relevant := func(limits []model.CountLimit) []model.CountLimit {
		return slices.DeleteFunc(slices.Clone(limits), func(c model.CountLimit) bool {
			return population[c.Apps[0]] == 0 || c.Counts == model.Restarts && rules.Sequential()
		})
	}
	require.Len(t, relevant(p.Policy.Limits), len(relevant(whole.Policy.Limits)))
	for _, limit := range relevant(p.Policy.Limits) {
		if limit.Counts == model.Restarts {
			for round := range rules.Rounds {
				sums[fmt.Sprint(limit.Apps, " in round ", round)] += limit.In(round)
			}
			continue
		}
		held := make([]int, len(limit.Label.Values))
		for _, inst := range p.Instances {
			if slices.Contains(limit.Apps, inst.App) && inst.Home != model.NoMachine {
				held[limit.Cell(inst.Home)]++
			}
		}
		for value, n := range held {
			sums[fmt.Sprint(limit.Apps, limit.Label.Name, value)] += max(n, limit.In(value))
		}
	}
	return sums
}

// solveAll reads each part's plan with the whole fleet's ids. It returns nil if one has none.
func solveAll(t *testing.T, whole *model.Problem, rules model.RuleSet, parts []piece) (plans []PartPlan, cost float64) {
	path := filepath.Join(t.TempDir(), "plan.csv")
	for k, part := range parts {
		p := part.Problem
		if part.noPlan != nil {
			return nil, 0
		}
		result, err := solver.Solve(t.Context(), p, rules, solver.Options{Steps: 5000, Threads: 1})
		if err != nil {
			return nil, 0
		}
		checked := score.Check(p, rules, result.Plan)
		require.Empty(t, checked.Violations)
		var text bytes.Buffer
		require.NoError(t, result.Plan.Write(&text, p, rules))
		require.NoError(t, os.WriteFile(path, text.Bytes(), 0o600))
		file, err := model.ReadPlans(path, []*model.Problem{whole}, rules)
		require.NoError(t, err)
		plans, cost = append(plans, PartPlan{file.Plans[0], fmt.Sprint("part", k)}), cost+checked.Cost.Total()
	}
	return plans, cost
}

func TestEveryPlanIsValidOnceMerged(t *testing.T) {
	merged := 0
	proptest.Check(t, func(rt *rapid.T) {
		whole, rules, parts := draw(rt)
		plans, cost := solveAll(t, whole, rules, parts)
		if plans == nil {
			return
		}
		plan, _, faults := Merge(whole, rules, plans)
		require.Empty(rt, faults)
		require.InDelta(rt, cost, score.Check(whole, rules, plan).Cost.Total(), 1e-6)
		merged += min(1, len(parts)-1)
	})
	assert.Greater(t, merged, 5)
}

const strict = `max-moves = "30%"
max-per-round = "25%"
max-machines = "95%"
move-cost = 0.01
drain = ["machine_2", "machine_50"]
lost = ["machine_9"]
[apps."*"]
spread = { rack = "40%" }
`

func TestAStrictPolicyStillLeavesEveryPartAPlan(t *testing.T) {
	whole, rules, parts := under(t.Context(), t, generate.Fleet(120, 1), model.Semifinal(), strict, Options{Parts: 3})
	plans, _ := solveAll(t, whole, rules, parts)
	require.NotNil(t, plans)
	plan, _, faults := Merge(whole, rules, plans)
	require.Empty(t, faults)
	assert.Less(t, score.Check(whole, rules, plan).Cost.Machines, score.Start(whole, rules).Cost.Machines)

	_, _, faults = Merge(whole, rules, append(plans, plans[1]))
	assert.Regexp(t, `^part1:1: machine_\d+ is in part1 too`, faults[0])
	whole.Policy.MaxMoves.Most = len(plans[0].Moves) + 1
	_, _, faults = Merge(whole, rules, plans)
	assert.Equal(t, []string{fmt.Sprintf("part1:2: the plan has %d moves, and max-moves allows %d (policy.toml:1)", len(plan.Moves), whole.Policy.MaxMoves.Most)}, faults)
}

func TestPartsTakeTurnsAtSmallLimits(t *testing.T) {
	const drainRack = `drain = ["machine_?", "machine_1?", "machine_20"]` + "\n"
	for _, text := range []string{drainRack + "max-per-round = 5", drainRack + `apps."*".spread.rack = "20%"`, `drain = ["machine_1", "machine_7"]` + "\nmax-per-round = '25%'"} {
		whole, rules, parts := under(t.Context(), t, generate.Fleet(200, 1), model.Semifinal(), text, Options{Parts: 4})
		plans, _ := solveAll(t, whole, rules, parts)
		require.NotNil(t, plans, text)
		_, _, faults := Merge(whole, rules, plans)
		assert.Empty(t, faults)
	}
}

// flat has machines of the given CPU sizes, and unplaced instances of one app, each of which uses need cores.
func flat(need model.Amount, instances int, sizes ...model.Amount) *model.Problem {
	p := &model.Problem{Slots: 1, SlotMinutes: 10, Instances: slices.Repeat([]model.Instance{{Home: model.NoMachine}}, instances)}
	p.Apps = []model.App{{Name: "a", Demand: [][]model.Amount{{need * model.One}, {model.One}, {0}, {0}, {0}, {0}}}}
	for _, size := range sizes {
		p.Machines = append(p.Machines, model.Machine{Capacity: []model.Amount{size * model.One, 1000 * model.One}})
	}
	return p
}

func TestUnplacedWorkGoesWhereItIsRoutedAndCanRun(t *testing.T) {
	// inLarger is what the part with the larger machine gets.
	inLarger := func(p *model.Problem, routing router.Policy) []int {
		_, _, parts := under(t.Context(), t, p, model.Semifinal(), "", Options{Parts: 2, Routing: routing})
		larger := slices.MaxFunc(parts, func(a, b piece) int { return int(a.Largest(model.CPU) - b.Largest(model.CPU)) })
		return []int{len(larger.Instances), len(larger.Tasks)}
	}
	assert.Equal(t, []int{110, 0}, inLarger(flat(1, 120, 100, 300), router.Absolute))
	assert.Equal(t, []int{90, 0}, inLarger(flat(1, 120, 100, 300), router.Relative))

	p := flat(101, 2, 100, 300)
	p.Tasks = []model.Task{{CPU: 1, Count: 1, Minutes: 1}, {CPU: 101 * model.One, Count: 1, Minutes: 1, After: []model.TaskID{0}}, {CPU: 1, Count: 1, Minutes: 1}}
	assert.Equal(t, []int{2, 2}, inLarger(p, router.Relative))

	p = flat(1, 6, 100, 300)
	p.Rules = []model.Rule{{K: 2}}
	assert.Equal(t, []int{3, 0}, inLarger(p, router.Absolute))
}

func TestAPartOfFreeMachinesStaysNearlyFree(t *testing.T) {
	f := proptest.NewFlat()
	for _, price := range []model.Amount{0, 0, 0, 5 * model.One} {
		m := f.Machine(10, 10)
		f.Machines[m].Price = price
		f.Instance(1, 1, m)
	}
	parts, err := Fleet(t.Context(), &f.Problem, model.Semifinal(), policy.Settings{}, Options{Parts: 2, Routing: router.Policies()[0]})
	require.NoError(t, err)
	assert.InDelta(t, 5, score.Start(parts[0].Problem, model.Semifinal()).Cost.Total()+score.Start(parts[1].Problem, model.Semifinal()).Cost.Total(), 1e-5)
}
