package score_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"place/internal/proptest"
	"place/model"
	"place/score"
	"place/solver"
)

type plant struct {
	kind score.Kind
	// breaks is a policy that the plan just breaks, and keeps one that it just keeps, if that is easy to tell.
	breaks, keeps string
}

func plants(t *rapid.T, p *model.Problem, rules model.RuleSet, plan *model.Plan, verdict *score.Result) []plant {
	move := rapid.SampledFrom(plan.Moves).Draw(t, "move")
	inst, to := p.Instances[move.Instance], p.Machines[move.To].Name
	app, after := p.Apps[inst.App].Name, p.After(plan, model.MaxRounds)
	racks := p.Labels[0]
	limit := func(kind score.Kind, key string, n int) plant {
		return plant{kind, fmt.Sprint(key, " = ", n-1), fmt.Sprint(key, " = ", n)}
	}
	all := []plant{
		limit(score.MaxMoves, "max-moves", len(plan.Moves)),
		{kind: score.Unavailable, breaks: fmt.Sprintf("cordon = %q", to)},
		{kind: score.Unavailable, breaks: fmt.Sprintf("drain = %q", p.Machines[after.Instances[0].Home].Name)},
		{kind: score.Unavailable, breaks: fmt.Sprintf("lost = %q", to)},
		{kind: score.Label, breaks: fmt.Sprintf("[apps.%s]\nrequire.rack = []", app)},
	}
	if verdict.Cost.Machines > 1 {
		all = append(all, limit(score.MaxMachines, "max-machines", verdict.Cost.Machines))
	}
	if len(plan.Batches) > 0 {
		all = append(all, plant{kind: score.Unavailable, breaks: fmt.Sprintf("cordon = %q", p.Machines[plan.Batches[0].Machine].Name)})
	}
	if rack := racks.Values[racks.Of[move.To]]; rack != "" {
		all = append(all, plant{kind: score.Label, breaks: fmt.Sprintf("[apps.%s]\nforbid.rack = %q", app, rack)})
	}
	if inst.Home != model.NoMachine {
		all = append(all, plant{kind: score.Pinned, breaks: fmt.Sprintf("pinned-apps = %q", app)},
			plant{kind: score.Pinned, breaks: fmt.Sprintf("pinned-instances = %q", inst.Name)})
	}
	if !rules.Sequential() && move.Round > 1 {
		all = append(all, plant{kind: score.Round, breaks: fmt.Sprint("rounds = ", move.Round-1)})
	}

	restarts, before, end := make([]int, model.MaxRounds+1), make([]int, len(racks.Values)), make([]int, len(racks.Values))
	for _, m := range plan.Moves {
		if other := p.After(plan, m.Round-1).Instances[m.Instance]; other.App == inst.App && other.Home != model.NoMachine {
			restarts[m.Round]++
		}
	}
	if most := slices.Max(restarts); most > 1 && !rules.Sequential() {
		all = append(all, limit(score.PerRound, "[apps."+app+"]\nmax-per-round", most))
	}
	inUse := false
	for i, other := range p.Instances {
		if other.App == inst.App {
			end[racks.Of[after.Instances[i].Home]]++
			if other.Home != model.NoMachine {
				before[racks.Of[other.Home]]++
			}
		}
		inUse = inUse || other.Home == move.To
	}
	if most := slices.Max(end); most > 1 && before[slices.Index(end, most)] < most {
		all = append(all, limit(score.Spread, "[apps."+app+"]\nspread.rack", most))
	}
	for r, key := range []string{model.CPU: "cpu-ceiling", model.Memory: "memory-ceiling"} {
		if !inUse && after.Instances[move.Instance].Home == move.To && slices.Max(p.Apps[inst.App].Demand[r]) > 0 {
			all = append(all, plant{kind: score.Ceiling, breaks: key + " = '1%'"})
		}
	}
	if idle := score.Check(p, rules, &model.Plan{Batches: plan.Batches}); idle.Valid() {
		gain := idle.Cost.Total() - verdict.Cost.Total()
		for key, due := range map[string]float64{"min-gain": gain, "move-cost": gain / float64(len(plan.Moves))} {
			all = append(all, plant{score.Gain, fmt.Sprintf("%s = %f", key, max(0, due+1e-5)), fmt.Sprintf("%s = %f", key, max(0, due-1e-5))})
		}
	}
	return all
}

func TestCatchesAPlantedBreachOfEachLimit(t *testing.T) {
	caught, ctx := map[score.Kind]int{}, t.Context()
	proptest.Check(t, func(t *rapid.T) {
		p, rules := proptest.Fleet(t), proptest.RuleSet(t)
		proptest.Label(t, p)
		result, err := solver.Solve(ctx, p, rules, solver.Options{Steps: 5000, Threads: 1})
		if err != nil || len(result.Plan.Moves) == 0 {
			return
		}
		check := func(text string) *score.Result {
			p, rules := proptest.Under(t, p, rules, text)
			return score.Check(p, rules, result.Plan)
		}
		for _, planted := range plants(t, p, rules, result.Plan, check("")) {
			verdict := check(planted.breaks)
			require.True(t, slices.ContainsFunc(verdict.Violations, func(v score.Violation) bool { return v.Kind == planted.kind }), planted.breaks)
			require.Empty(t, check(planted.keeps).Violations, planted.keeps)
			caught[planted.kind]++
		}
	})
	for _, kind := range []score.Kind{
		score.MaxMoves, score.PerRound, score.Pinned, score.Unavailable, score.Label, score.Spread, score.Ceiling, score.MaxMachines, score.Gain, score.Round,
	} {
		assert.Positive(t, caught[kind], kind)
	}
}

func TestABreachMayStandButNotGrow(t *testing.T) {
	f := proptest.NewFlat()
	full, other := f.Machine(100, 100), f.Machine(100, 100)
	f.Instance(1, 90, full)
	small, tiny := f.Instance(1, 4, full), f.Instance(1, 2, other)
	task := f.Task(1, 1, 10)
	f.Tasks[task].Memory = model.One
	p, rules := proptest.Under(t, &f.Problem, model.Semifinal(), "memory-ceiling = '80%'")
	check := func(jobsOn model.MachineID, moves ...model.Move) *score.Result {
		return score.Check(p, rules, &model.Plan{Moves: moves, Batches: []model.Batch{{Task: task, Machine: jobsOn, Count: 1}}})
	}
	off, on := model.Move{Round: 1, Instance: small, To: other}, model.Move{Round: 2, Instance: tiny, To: full}

	standing := check(other)
	assert.Empty(t, standing.Violations)
	assert.Equal(t, "m0 is 14 over its memory ceiling of 80 (uses 94) in minute 0 (policy.toml:1)", standing.Breaches[0].Message)
	assert.Equal(t, 12*model.One, check(other, off, on).Breaches[0].By)
	assert.Contains(t, check(other, on).Violations[0].Message, "up from 94 at the start")
	assert.Contains(t, check(full, off).Violations[0].Message, "ceiling of 80 (uses 91) in minute 0 while t0 runs")
}
