package explain

import (
	"slices"

	"place/model"
	"place/score"
)

// Trial is the verdict on the plan with one change.
type Trial struct {
	// Valid reports whether the changed plan is valid: its end state, and one of the Ways.
	Valid bool `json:"valid"`
	// CostChange is what the change adds to the cost, even if it is not valid.
	CostChange float64 `json:"cost_change"`
	// Obstacles are what the end state would break.
	Obstacles []score.Violation `json:"obstacles,omitempty"`
	// WorsensBreach reports that more of the start's breaches would be left, and repairing those comes before any saving.
	// Breaches are those that would differ, of the first score.MaxViolations.
	WorsensBreach bool              `json:"worsens_breach,omitempty"`
	Breaches      []score.Violation `json:"breaches,omitempty"`
	// MoveCost is the saving that the policy demands for the added moves, and MinGain the saving that it demands of all optional
	// moves together.
	MoveCost float64 `json:"move_cost,omitempty"`
	MinGain  float64 `json:"min_gain,omitempty"`
	// Ways are tried if there are no Obstacles, up to the first that is valid.
	Ways []Way `json:"ways,omitempty"`
}

// Way is a time at which instances could go straight to their ends.
type Way struct {
	Round int `json:"round,omitempty"`
	// Line, under sequential rules, is the line of the planned move that they replace. If Round and Line are both 0, they move
	// last or need not move.
	Line      int               `json:"line,omitempty"`
	Obstacles []score.Violation `json:"obstacles,omitempty"`
}

// change gives some instances other ends, and the jobs a whole schedule.
type change struct {
	ends    []model.Move
	batches []model.Batch
}

// trialLine marks the moves of a change, so that their violations are listed first.
const trialLine = -1

func (e *Explainer) try(c change) *Trial {
	t, addedMoves := e.tryEnd(c), 0
	for _, end := range c.ends {
		addedMoves -= len(e.after.Route(end.Instance))
		if end.To != e.p.Instances[end.Instance].Home {
			addedMoves++
		}
	}
	if addedMoves > 0 {
		t.MoveCost, t.MinGain = e.p.Policy.MoveCost*float64(addedMoves), e.p.Policy.MinGain
	}
	t.Valid = len(t.Obstacles) == 0
	if t.Valid && len(c.ends) > 0 {
		t.Ways = e.tryWays(c)
		t.Valid = len(t.Ways[len(t.Ways)-1].Obstacles) == 0
	}
	return t
}

// tryEnd judges the end state alone, by making the change in one more round.
func (e *Explainer) tryEnd(c change) *Trial {
	p, rules := *e.p, e.rules
	p.Policy = p.Policy.Unbudgeted()
	if !rules.Sequential() {
		rules.Rounds++
	}
	moves, changed := slices.Clone(e.plan.Moves), map[string]model.Move{}
	for _, end := range c.ends {
		end.Round, end.Line = rules.Rounds, trialLine
		if end.To != e.after.End(end.Instance) {
			moves, changed[p.Instances[end.Instance].Name] = append(moves, end), end
		}
	}
	result := score.Check(&p, rules, &model.Plan{Moves: moves, Batches: c.batches})
	t := &Trial{CostChange: result.Cost.Total() - e.result.Cost.Total()}
	for _, v := range result.Violations {
		switch end, own := changed[v.Instance]; {
		case own && !e.standsWithoutExtraRound(v, end):
		case own && end.To == p.Instances[end.Instance].Home:
			t.Obstacles = append(t.Obstacles, v.AsStaying())
		default:
			t.Obstacles = append(t.Obstacles, v)
		}
	}
	t.Obstacles = distinct(t.Obstacles)
	const tolerance = 1e-7
	if result.BreachSize > e.result.BreachSize+tolerance {
		t.WorsensBreach, t.Breaches = true, slices.DeleteFunc(result.Breaches, func(v score.Violation) bool {
			return slices.ContainsFunc(e.result.Breaches, func(known score.Violation) bool { return known.Message == v.Message })
		})
	}
	return t
}

// standsWithoutExtraRound reports whether a move's violation would stand if the instance went straight to its end.
func (e *Explainer) standsWithoutExtraRound(v score.Violation, end model.Move) bool {
	inst := &e.p.Instances[end.Instance]
	switch v.Kind {
	case score.PerRound:
		return false
	case score.Pinned, score.Unavailable, score.Label:
		return slices.ContainsFunc(e.after.Eligible().Rules(e.after.Eligible().Class(end.Instance)), func(rule *model.Eligibility) bool {
			return score.EligibilityKind(rule) == v.Kind && rule.Forbids(inst.Home, end.To)
		})
	}
	return true
}

// tryWays replaces the instances' routes with direct moves, at one time after another.
func (e *Explainer) tryWays(c change) (ways []Way) {
	changed, direct := map[model.InstanceID]bool{}, []model.Move{}
	for _, end := range c.ends {
		changed[end.Instance] = true
		end.Line = trialLine
		if end.To != e.p.Instances[end.Instance].Home {
			direct = append(direct, end)
		}
	}
	type timing struct {
		Way
		at int // among the other moves
	}
	var others []model.Move
	var timings []timing
	for _, move := range e.plan.Moves {
		if !changed[move.Instance] {
			others = append(others, move)
		} else if e.rules.Sequential() && len(direct) > 0 {
			timings = append(timings[:min(len(timings), 1)], timing{Way{Line: move.Line}, len(others)}) // the first and the last
		}
	}
	if e.rules.Sequential() || len(direct) == 0 {
		timings = append(timings, timing{at: len(others)})
	}
	for round := 1; round <= e.rules.Rounds && len(direct) > 0; round++ {
		timings = append(timings, timing{Way{Round: round}, len(others)})
	}
	for _, try := range timings {
		for k := range direct {
			direct[k].Round = try.Round
		}
		plan := &model.Plan{Moves: slices.Concat(others[:try.at], direct, others[try.at:]), Batches: c.batches}
		try.Obstacles = distinct(score.Check(e.p, e.rules, plan).Violations)
		ways = append(ways, try.Way)
		if len(try.Obstacles) == 0 {
			break
		}
	}
	return ways
}

// distinct keeps the first violation of each limit.
func distinct(violations []score.Violation) (kept []score.Violation) {
	seen := map[score.Violation]bool{}
	for _, v := range violations {
		limit := score.Violation{Kind: v.Kind, Machine: v.Machine, App: v.App, Resource: v.Resource, Rule: v.Rule, Origin: v.Origin}
		if !seen[limit] || v.Kind == score.Spread { // the checker reports each value of a label only once
			seen[limit], v.Line = true, max(v.Line, 0)
			kept = append(kept, v)
		}
	}
	return kept
}
