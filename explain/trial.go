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
	// Ways are tried if there are no Obstacles, up to the first that is valid.
	Ways []Way `json:"ways,omitempty"`
}

// Way is a time at which instances could go straight to their ends.
type Way struct {
	Round int `json:"round,omitempty"`
	// Line is the move of a sequence whose place they take. With neither, they go last, or need not move.
	Line      int               `json:"line,omitempty"`
	Obstacles []score.Violation `json:"obstacles,omitempty"`
}

// change gives some instances other ends, and the jobs a whole schedule.
type change struct {
	ends    []model.Move
	batches []model.Batch
}

// ownLine marks the moves of a change, so that their violations are listed first.
const ownLine = -1

func (e *Explainer) try(c change) *Trial {
	t := e.tryEnd(c)
	if t.Valid = len(t.Obstacles) == 0; t.Valid && len(c.ends) > 0 {
		t.Ways = e.tryWays(c)
		t.Valid = len(t.Ways[len(t.Ways)-1].Obstacles) == 0
	}
	return t
}

// tryEnd judges the end state alone, by making the change in one more round.
func (e *Explainer) tryEnd(c change) *Trial {
	p, rules := *e.p, e.rules
	p.Policy.MaxMoves, p.Policy.MoveCost, p.Policy.MinGain = model.Limit{}, 0, 0
	if !rules.Sequential() {
		rules.Rounds++
	}
	moves, firstStart, stays := slices.Clone(e.plan.Moves), map[string]bool{}, map[string]bool{}
	for _, end := range c.ends {
		inst := &p.Instances[end.Instance]
		firstStart[inst.Name], stays[inst.Name] = inst.Home == model.NoMachine, inst.Home == end.To && p.MayStay(inst)
		if end.Round, end.Line = rules.Rounds, ownLine; end.To != e.after.End(end.Instance) {
			moves = append(moves, end)
		}
	}
	result := score.Check(&p, rules, &model.Plan{Moves: moves, Batches: c.batches})
	// These belong to the extra round, which the changed plan would not have.
	violations := slices.DeleteFunc(result.Violations, func(v score.Violation) bool {
		return v.Kind == score.PerRound || v.Kind == score.Pinned && firstStart[v.Instance] || v.Kind == score.Unavailable && stays[v.Instance]
	})
	return &Trial{CostChange: result.Cost.Total() - e.cost, Obstacles: distinct(violations)}
}

// tryWays replaces the instances' routes with direct moves, at one time after another.
func (e *Explainer) tryWays(c change) (ways []Way) {
	changed, direct := map[model.InstanceID]bool{}, []model.Move{}
	for _, end := range c.ends {
		if changed[end.Instance], end.Line = true, ownLine; end.To != e.p.Instances[end.Instance].Home {
			direct = append(direct, end)
		}
	}
	type chance struct {
		Way
		at int // among the other moves
	}
	var others []model.Move
	var chances []chance
	for _, move := range e.plan.Moves {
		if !changed[move.Instance] {
			others = append(others, move)
		} else if e.rules.Sequential() && len(direct) > 0 {
			chances = append(chances[:min(len(chances), 1)], chance{Way{Line: move.Line}, len(others)}) // the first and the last
		}
	}
	if e.rules.Sequential() || len(direct) == 0 {
		chances = append(chances, chance{at: len(others)})
	}
	for round := 1; round <= e.rules.Rounds && len(direct) > 0; round++ {
		chances = append(chances, chance{Way{Round: round}, len(others)})
	}
	for _, try := range chances {
		for k := range direct {
			direct[k].Round = try.Round
		}
		plan := &model.Plan{Moves: slices.Concat(others[:try.at], direct, others[try.at:]), Batches: c.batches}
		try.Obstacles = distinct(score.Check(e.p, e.rules, plan).Violations)
		if ways = append(ways, try.Way); len(try.Obstacles) == 0 {
			break
		}
	}
	return ways
}

// distinct keeps the first violation of each limit.
func distinct(violations []score.Violation) (kept []score.Violation) {
	seen := map[score.Violation]bool{}
	for _, v := range violations {
		if limit := (score.Violation{Kind: v.Kind, Machine: v.Machine, App: v.App, Resource: v.Resource, Rule: v.Rule}); !seen[limit] {
			seen[limit], v.Line = true, max(v.Line, 0)
			kept = append(kept, v)
		}
	}
	return kept
}
