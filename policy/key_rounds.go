package policy

import (
	"fmt"

	"place/internal/tomlfile"
	"place/model"
)

var _ = define(Key[roundCount]{
	name: "rounds", order: 4,
	usage: fmt.Sprintf("the `number` of rounds, from 1 to %d", model.MaxRounds),
	adjust: func(rules *model.RuleSet, rounds roundCount) error {
		if rules.Sequential() {
			return fmt.Errorf("the %s rules have no rounds: leave rounds out of the policy, or use --rules semifinal", rules.Name)
		}
		rules.Rounds = rounds.Of(0)
		return nil
	},
})

type roundCount struct{ Count }

// UnmarshalText reads a whole number from 1 to model.MaxRounds.
func (r *roundCount) UnmarshalText(text []byte) error {
	if err := r.Count.UnmarshalText(text); err != nil || r.percent || r.Of(0) < 1 || r.Of(0) > model.MaxRounds {
		return tomlfile.Invalid(text, "is no number of rounds: write 1 to %d", model.MaxRounds)
	}
	return nil
}
