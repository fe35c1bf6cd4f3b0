// Package score replays a plan on a problem, and gives its cost or its
// violations. It is plain and exact, and shares nothing with the search.
package score

import "place/model"

// MaxViolations is how many a Result describes. The rest are only counted.
const MaxViolations = 50

// Result is the verdict on a plan.
type Result struct {
	// Cost is of the state that the plan ends in. It means little unless the plan is valid.
	Cost Cost

	Moves         int
	MovesPerRound []int // empty for a sequence
	Batches       int

	Violations     []Violation // the first MaxViolations
	ViolationCount int
}

// Valid reports whether the plan breaks no rule.
func (r *Result) Valid() bool { return r.ViolationCount == 0 }

// Cost is a plan's cost in its parts.
type Cost struct {
	Machines     int     // in use, at 1 each
	OnlineExcess float64 // for the instances' CPU use above the line
	JobExcess    float64 // what the jobs add to that
}

// Total is the contest's score. Lower is better.
func (c Cost) Total() float64 { return float64(c.Machines) + c.OnlineExcess + c.JobExcess }

// Check replays plan, whose ids must be those of p.
func Check(p *model.Problem, rules model.RuleSet, plan *model.Plan) *Result {
	r := newReplay(p, rules)
	r.result.Moves, r.result.Batches = len(plan.Moves), len(plan.Batches)
	for _, bad := range plan.BadLines {
		if bad.Field == "" {
			r.report(Violation{Kind: BadLine, Line: bad.Line}, "%s", bad.Cause)
		} else {
			r.report(Violation{Kind: BadLine, Line: bad.Line}, "field %s: %s", bad.Field, bad.Cause)
		}
	}
	if rules.Sequential() {
		r.playSequence(plan.Moves)
	} else {
		r.playRounds(plan.Moves)
	}
	r.checkEndState()
	for m, batches := range r.checkBatches(plan.Batches) {
		r.runDay(&r.hosts[m], batches)
	}
	return r.result
}
