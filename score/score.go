// Package score replays a plan on a problem, and gives its cost or its
// violations. It is plain and exact, and shares nothing with the search.
package score

import (
	"runtime"
	"sync"

	"place/model"
)

// Result is the verdict on a plan.
type Result struct {
	// Cost is of the state that the plan ends in. It means little unless the plan is valid.
	Cost Cost

	Moves         int
	MovesPerRound []int // empty for a sequence
	Batches       int

	Violations     []Violation // the first MaxViolations, by line
	ViolationCount int

	// Breaches of a ceiling or spread that the start has, and the plan makes no worse, are no violations.
	Breaches        []Violation // the first MaxViolations that are left
	BreachCount     int
	BreachesAtStart int
	BreachSize      float64 // the sum of all that are left, over the day
}

// Valid reports whether the plan breaks no rule.
func (r *Result) Valid() bool { return r.ViolationCount == 0 }

// ValidButForGain also allows moves that save less than the policy asks, which is checked only if all else holds.
func (r *Result) ValidButForGain() bool { return r.Valid() || r.Violations[0].Kind == Gain }

// Check replays a plan under the rules and p's policy. If the problem
// or the plan's ids make no sense, that is the one violation, of the kind Malformed.
func Check(p *model.Problem, rules model.RuleSet, plan *model.Plan) *Result {
	p, err := p.Validated(rules)
	if err == nil {
		err = plan.CheckIDs(p)
	}
	if err != nil {
		return malformed(err)
	}
	result := play(p, rules, plan, atTheEnd)
	if result.Valid() {
		checkGain(p, rules, plan, result)
	}
	return result
}

func malformed(err error) *Result {
	return &Result{Violations: []Violation{Violation{Kind: Malformed, cause: unreadable{why: err.Error()}}.worded()}, ViolationCount: 1}
}

// Start checks the instances that are placed, where they are. It leaves out the others, and the jobs.
func Start(p *model.Problem, rules model.RuleSet) *Result {
	rules.Jobs = false
	p, err := p.Validated(rules)
	if err != nil {
		return malformed(err)
	}
	return play(p, rules, &model.Plan{}, atTheStart)
}

// play first follows the plan to learn what happens on each machine, and then checks each machine alone.
// end is atTheStart to judge the fleet as it stands, in which instances may be unplaced.
func play(p *model.Problem, rules model.RuleSet, plan *model.Plan, end phase) *Result {
	r := newReplay(p, rules)
	r.reportBadLines(plan.BadLines)
	r.playMoves(plan.Moves)
	if end == atTheEnd {
		r.checkAllPlaced()
	}
	r.playBatches(plan.Batches)

	costs := make([]Cost, len(p.Machines))
	hosts := make([]*host, min(runtime.GOMAXPROCS(0), len(costs)))
	var running sync.WaitGroup
	for k := range hosts {
		hosts[k] = newHost(p, rules, r.rulesOf)
		running.Go(func() {
			for m := k * len(costs) / len(hosts); m < (k+1)*len(costs)/len(hosts); m++ {
				costs[m] = hosts[k].check(model.MachineID(m), r.events[m], r.batches[m])
			}
		})
	}
	running.Wait()

	var cost Cost
	for _, c := range costs {
		cost.add(c)
	}
	for _, h := range hosts {
		r.merge(h.findings)
		r.breaches.add(h.breaches)
	}
	r.checkTotals(plan.Moves, cost.Machines)
	r.checkStayers()
	r.checkResidents()
	return &Result{
		Cost: cost, Moves: len(plan.Moves), MovesPerRound: r.movesPerRound, Batches: len(plan.Batches),
		Violations: r.first(end), ViolationCount: r.total,
		Breaches: r.breaches.first(end), BreachCount: r.breaches.total, BreachesAtStart: r.breaches.atStart, BreachSize: r.breaches.size,
	}
}
