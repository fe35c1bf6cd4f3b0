package solver_test

import (
	"cmp"
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"place/model"
	"place/score"
	"place/solver"
)

var boundFleets = flag.Int("bound-fleets", 250, "how many fleets to hold the bound against")

// tinyGovernedFleet is a tiny fleet under a random policy and rule set. Some have one task of a piece or two.
func tinyGovernedFleet(r *rand.Rand) (*model.Problem, model.RuleSet) {
	p := []func(*rand.Rand) *model.Problem{tinyFleet, tinyPricedFleet}[r.IntN(2)](r)
	rules := []model.RuleSet{model.Semifinal(), model.Preliminary()}[r.IntN(2)]
	rules.TargetCPU = []float64{0.2, 0.5, 0.5, 1, 1}[r.IntN(5)]
	p.Instances, p.SlotMinutes = p.Instances[:min(len(p.Instances), 6)], 1
	if rules.Jobs && r.IntN(2) == 0 {
		p.Instances = p.Instances[:min(len(p.Instances), 4)]
		p.Tasks = []model.Task{{
			Name: "t", CPU: model.Amount(r.IntN(12)) * model.One, Memory: model.Amount(r.IntN(12)) * model.One, Count: 1 + r.IntN(2), Minutes: 1 + r.IntN(p.Slots),
		}}
	}
	drawLimits(r, p)
	drawEligibility(r, p)
	return p, rules
}

func drawLimits(r *rand.Rand, p *model.Problem) {
	if r.IntN(3) > 0 {
		p.Policy.MaxMoves = model.AtMost(p.Unplaced() + r.IntN(4))
	}
	if r.IntN(6) == 0 {
		p.Policy.MaxMachines = model.AtMost(1 + r.IntN(len(p.Machines)))
	}
	for resource := range model.Memory + 1 {
		if r.IntN(4) == 0 {
			p.Dimensions[resource].Ceiling = model.Amount(3+r.IntN(7)) * model.One / 10
		}
	}
	if r.IntN(3) == 0 {
		rack := &model.Label{Name: "rack", Values: []string{"", "r1", "r2", "r3"}}
		for range p.Machines {
			rack.Of = append(rack.Of, r.Int32N(4))
		}
		p.Labels = []*model.Label{rack}
		p.Policy.Limits = []model.CountLimit{{Counts: model.Residents, Apps: someOf[model.AppID](r, len(p.Apps)), Label: rack, Most: 1 + r.IntN(2)}}
	}
}

func drawEligibility(r *rand.Rand, p *model.Problem) {
	for r.IntN(2) == 0 {
		machines := make([]bool, len(p.Machines))
		for _, m := range someOf[model.MachineID](r, len(machines)) {
			machines[m] = true
		}
		apps, instances := someOf[model.AppID](r, len(p.Apps)), someOf[model.InstanceID](r, len(p.Instances))
		kinds := []model.Eligibility{
			{Instances: instances, MayStay: true, MayStart: true},
			{Apps: apps, MayStay: true, MayStart: true},
			{Everything: true, Machines: machines, MayStay: true},
			{Everything: true, Machines: machines},
			{Apps: apps, Machines: machines},
			{Instances: instances, Machines: machines, MayStay: r.IntN(2) == 0, MayStart: r.IntN(2) == 0},
		}
		p.Policy.Eligibility = append(p.Policy.Eligibility, kinds[r.IntN(len(kinds))])
	}
}

// someOf draws one or two of the ids below n.
func someOf[ID ~int32](r *rand.Rand, n int) (ids []ID) {
	for _, id := range r.Perm(n)[:min(n, 1+r.IntN(2))] {
		ids = append(ids, ID(id))
	}
	return ids
}

// endState is a move straight to its end for each instance that leaves home, and the cost without jobs.
type endState struct {
	moves []model.Move
	cost  float64
}

// endStates lists those within max-moves that keep the capacities and the interference rules, cheapest first.
func endStates(p *model.Problem, rules model.RuleSet) (states []endState) {
	costs, sets := machineCosts(p, rules), make([]int, len(p.Machines))
	var place func(i int, moves []model.Move)
	place = func(i int, moves []model.Move) {
		cost := 0.0
		for m, set := range sets {
			cost += costs[m][set]
		}
		switch {
		case math.IsInf(cost, 1) || !p.Policy.MaxMoves.Allows(len(moves)):
			return
		case i == len(p.Instances):
			states = append(states, endState{moves, cost})
			return
		}
		for _, m := range p.MachineIDs() {
			next := moves
			if m != p.Instances[i].Home {
				next = append(slices.Clip(moves), model.Move{Instance: model.InstanceID(i), To: m, Round: min(1, rules.Rounds)})
			}
			sets[m] ^= 1 << i
			place(i+1, next)
			sets[m] ^= 1 << i
		}
	}
	place(0, nil)
	slices.SortStableFunc(states, func(a, b endState) int { return cmp.Compare(a.cost, b.cost) })
	return states
}

// schedules lists every way to start the pieces of the only task, if there is one.
func schedules(p *model.Problem) [][]model.Batch {
	all := [][]model.Batch{nil}
	for _, task := range p.Tasks {
		for range task.Count {
			var longer [][]model.Batch
			for _, batches := range all {
				for _, m := range p.MachineIDs() {
					for start := range p.Minutes() - task.Minutes + 1 {
						longer = append(longer, append(slices.Clip(batches), model.Batch{Machine: m, Start: start, Count: 1}))
					}
				}
			}
			all = longer
		}
	}
	return all
}

// cheapestUnderPolicy has the checker judge every end state and schedule. It forgives
// a lack of room on the way there, which other routes might avoid. So no valid plan costs less.
func cheapestUnderPolicy(p *model.Problem, rules model.RuleSet) float64 {
	counts := func(v score.Violation) bool {
		return v.Task != "" || v.Kind != score.Capacity && v.Kind != score.Interference
	}
	best, all := math.Inf(1), schedules(p)
	for _, state := range endStates(p, rules) {
		for k := 0; k < len(all) && state.cost < best; k++ {
			verdict := score.Check(p, rules, &model.Plan{Moves: state.moves, Batches: all[k]})
			if !slices.ContainsFunc(verdict.Violations, counts) {
				best = min(best, verdict.Cost.Total())
			}
		}
	}
	return best
}

func TestTheBoundHoldsUnderRandomPolicies(t *testing.T) {
	tried, met, ratios := 0, 0, 0.0
	for seed := uint64(0); tried < *boundFleets; seed++ {
		p, rules := tinyGovernedFleet(rand.New(rand.NewPCG(seed, 2)))
		optimum := cheapestUnderPolicy(p, rules)
		if math.IsInf(optimum, 1) {
			continue
		}
		bound, err := solver.Bound(t.Context(), p, rules, solver.Options{Threads: 1})
		require.NoError(t, err, "fleet %d", seed)
		require.LessOrEqual(t, bound, optimum, "fleet %d", seed)
		tried, ratios = tried+1, ratios+(bound+1e-12)/(optimum+1e-12)
		if score.Optimal(optimum, bound) {
			met++
		}
	}
	t.Logf("the bound meets %d of %d optima, and is a mean %.3f of them", met, tried, ratios/float64(tried))
	assert.Greater(t, met, tried/2)
	assert.Greater(t, ratios/float64(tried), 0.9)
}
