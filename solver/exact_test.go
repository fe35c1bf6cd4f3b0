package solver_test

import (
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"place/model"
	"place/score"
	"place/solver"
)

// tinyFleet has up to 4 machines and 7 instances. Its start may break rules, and it may have no plan.
func tinyFleet(r *rand.Rand) *model.Problem {
	amount := func(least, most int) model.Amount { return model.Amount(least+r.IntN(most-least+1)) * model.One }
	p := &model.Problem{Slots: 1 + r.IntN(4), SlotMinutes: 15}
	p.Dimensions = []model.Dimension{{Name: "cpu", Points: p.Slots}, {Name: "memory", Points: p.Slots}, {Name: "disk", Points: 1}}
	for m := range 1 + r.IntN(4) {
		machine := model.Machine{Name: fmt.Sprint("m", m), Price: model.One, Capacity: []model.Amount{amount(10, 30), amount(10, 30), amount(10, 30)}}
		if m > 0 && r.IntN(2) == 0 {
			machine.Capacity = p.Machines[m-1].Capacity
		}
		p.Machines = append(p.Machines, machine)
	}
	for a := range 1 + r.IntN(6) {
		app := model.App{Name: fmt.Sprint("a", a), Demand: make([][]model.Amount, 3)}
		for resource, most := range []int{1 + r.IntN(12), r.IntN(10), r.IntN(10)} {
			for range p.Points(model.Resource(resource)) {
				app.Demand[resource] = append(app.Demand[resource], amount(most/3, most))
			}
		}
		p.Apps = append(p.Apps, app)
		for b := range p.Apps {
			if r.IntN(6) == 0 {
				p.Rules = append(p.Rules, model.Rule{A: model.AppID(a), B: model.AppID(b), K: r.IntN(2)})
			}
		}
	}
	for i := range 2 + r.IntN(6) {
		home := model.MachineID(r.IntN(len(p.Machines)))
		if r.IntN(4) == 0 {
			home = model.NoMachine
		}
		p.Instances = append(p.Instances, model.Instance{Name: fmt.Sprint("i", i), App: model.AppID(r.IntN(len(p.Apps))), Home: home})
	}
	return p
}

// tinyPricedFleet is a tinyFleet with prices of any scale, some of them 0, and up to 34 resources, some of them curves.
func tinyPricedFleet(r *rand.Rand) *model.Problem {
	p, unit := tinyFleet(r), []model.Amount{100, model.One, 1000 * model.One}[r.IntN(3)]
	for m := range p.Machines {
		machine := &p.Machines[m]
		machine.Capacity, machine.Price = slices.Clone(machine.Capacity), unit*model.Amount(1+r.IntN([]int{3, 20, 200}[r.IntN(3)]))
		if m > 0 && r.IntN(10) == 0 {
			machine.Price = 0
		}
	}
	extra := []int{0, 1, 2, 5, 31}[r.IntN(5)]
	for k := range extra {
		d := model.Dimension{Name: fmt.Sprint("r", k), Points: []int{1, p.Slots}[r.IntN(2)]}
		p.Dimensions = append(p.Dimensions, d)
		for m := range p.Machines {
			p.Machines[m].Capacity = append(p.Machines[m].Capacity, model.Amount(2*r.IntN(5))*model.One)
		}
		for a := range p.Apps {
			demand := make([]model.Amount, d.Points)
			for point, needs := 0, r.IntN(1+extra) == 0; needs && point < d.Points; point++ {
				demand[point] = model.Amount(r.IntN(3)) * model.One
			}
			p.Apps[a].Demand = append(p.Apps[a].Demand, demand)
		}
	}
	return p
}

// machineCosts is, by machine and then by the bits of a set of instances, what the checker says that those cost there,
// without the policy and the jobs. It is infinite if they break a capacity or an interference rule.
func machineCosts(p *model.Problem, rules model.RuleSet) [][]float64 {
	costs := make([][]float64, len(p.Machines))
	for m := range costs {
		for set := range 1 << len(p.Instances) {
			alone := *p
			alone.Instances, alone.Tasks, alone.Policy = nil, nil, model.Policy{}
			for i, inst := range p.Instances {
				inst.Home = model.MachineID(m)
				if set>>i&1 == 1 {
					alone.Instances = append(alone.Instances, inst)
				}
			}
			cost := math.Inf(1)
			if verdict := score.Check(&alone, rules, &model.Plan{}); verdict.Valid() {
				cost = verdict.Cost.Total()
			}
			costs[m] = append(costs[m], cost)
		}
	}
	return costs
}

// cheapestEndState tries every one within max-moves, with the checker as the judge. No plan costs less, whatever its routes.
func cheapestEndState(p *model.Problem, rules model.RuleSet) float64 {
	costs, homes := machineCosts(p, rules), make([]int, len(p.Machines))
	for i, inst := range p.Instances {
		if inst.Home != model.NoMachine {
			homes[inst.Home] |= 1 << i
		}
	}
	var least func(m, left, moves int) float64
	least = func(m, left, moves int) float64 {
		best := math.Inf(1)
		for set := left; ; set = (set - 1) & left {
			moved := moves + bits.OnesCount(uint(set&^homes[m]))
			switch {
			case !p.Policy.MaxMoves.Allows(moved):
			case m == 0:
				best = costs[0][set]
			default:
				best = min(best, costs[m][set]+least(m-1, left&^set, moved))
			}
			if set == 0 || m == 0 {
				return best
			}
		}
	}
	return least(len(p.Machines)-1, 1<<len(p.Instances)-1, 0)
}

func TestTinyFleetsAgainstEnumeration(t *testing.T) { againstEnumeration(t, tinyFleet, 0.85) }

func TestTinyPricedFleetsAgainstEnumeration(t *testing.T) {
	againstEnumeration(t, tinyPricedFleet, 0.6)
}

// againstEnumeration also asks that the median bound is this share of the optimum.
func againstEnumeration(t *testing.T, draw func(*rand.Rand) *model.Problem, leastMedian float64) {
	const fleets = 200
	optimal, ratios := 0, []float64{}
	for seed := uint64(0); len(ratios) < fleets; seed++ {
		p, rules := draw(rand.New(rand.NewPCG(seed, 0))), []model.RuleSet{model.Semifinal(), model.Preliminary()}[seed%2]
		optimum := cheapestEndState(p, rules)
		if math.IsInf(optimum, 1) {
			continue
		}
		bound, err := solver.Bound(t.Context(), p, rules, solver.Options{})
		require.NoError(t, err, "fleet %d", seed)
		require.LessOrEqual(t, bound, optimum, "fleet %d", seed)
		ratios = append(ratios, (bound+1e-12)/(optimum+1e-12))

		// An end state that no migration reaches counts against the solver.
		if result, err := solver.Solve(t.Context(), p, rules, solver.Options{Steps: 1_000_000, Threads: 1}); err == nil {
			require.LessOrEqual(t, result.Bound, optimum, "fleet %d", seed)
			if verify(t, p, rules, result).Cost.Total() <= optimum*(1+1e-6) {
				optimal++
			}
		}
	}
	slices.Sort(ratios)
	t.Logf("%d of %d are optimal; the bound is a median %.3f of the optimum, and at least %.3f", optimal, fleets, ratios[fleets/2], ratios[0])
	assert.GreaterOrEqual(t, optimal, fleets*95/100)
	assert.Greater(t, ratios[fleets/2], leastMedian)
}

func TestTinyFleetsUnderABudgetAgainstEnumeration(t *testing.T) {
	const fleets = 200
	tried, optimal := 0, 0
	for seed := uint64(0); tried < fleets; seed++ {
		r := rand.New(rand.NewPCG(seed, 1))
		p, rules := tinyFleet(r), model.Semifinal()
		p.Policy.MaxMoves = model.AtMost(1 + r.IntN(len(p.Instances)))
		optimum := cheapestEndState(p, rules)
		if math.IsInf(optimum, 1) {
			continue
		}
		tried++
		if result, err := solver.Solve(t.Context(), p, rules, solver.Options{Steps: 1_000_000, Threads: 1}); err == nil {
			require.LessOrEqual(t, result.Bound, optimum, "fleet %d", seed)
			cost := verify(t, p, rules, result).Cost.Total()
			require.Greater(t, cost, optimum-1e-6, "fleet %d", seed)
			if cost < optimum+1e-6 {
				optimal++
			}
		}
	}
	t.Logf("%d of %d are optimal", optimal, fleets)
	assert.GreaterOrEqual(t, optimal, fleets*95/100)
}
