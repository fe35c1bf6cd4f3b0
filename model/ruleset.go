package model

import (
	"fmt"
)

// MaxRounds is the most rounds that a RuleSet may allow.
const MaxRounds = 3

// RuleSet says how a plan is carried out and what its end state costs.
type RuleSet struct {
	Name string

	// Rounds is how many rounds a migration may take. Zero means a sequence
	// instead: any number of moves, each of which frees its room at once.
	Rounds int
	// Jobs says whether a plan schedules the batch jobs.
	Jobs bool
	// TargetCPU is the CPU target: the use, from 0 to 1, above which a machine costs extra.
	TargetCPU float64
	// The penalty for use above the CPU target is Penalty + PerInstance · instances.
	Penalty, PerInstance float64
}

// Semifinal is three rounds, with jobs, and a penalty of 1 + N.
func Semifinal() RuleSet {
	return RuleSet{Name: "semifinal", Rounds: MaxRounds, Jobs: true, TargetCPU: 0.5, Penalty: 1, PerInstance: 1}
}

// Preliminary is a sequence of moves, without jobs, and a penalty of 10.
func Preliminary() RuleSet {
	return RuleSet{Name: "preliminary", TargetCPU: 0.5, Penalty: 10}
}

// RuleSetNamed finds a rule set by its Name.
func RuleSetNamed(name string) (RuleSet, error) {
	for _, rules := range []RuleSet{Semifinal(), Preliminary()} {
		if rules.Name == name {
			return rules, nil
		}
	}
	return RuleSet{}, fmt.Errorf("no rule set %q: use semifinal or preliminary", name)
}

// Sequential reports whether moves happen one by one rather than in rounds.
func (r RuleSet) Sequential() bool { return r.Rounds == 0 }
