package planstore

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"place/internal/input"
	"place/model"
)

// ErrStale says that a plan's summary does not match the plan, the tables or the policy.
var ErrStale = errors.New("is out of date")

// OtherSettings is the note for a plan whose summary fails SameSettings.
const OtherSettings = "the plan's summary shows that it was made under another policy, rule set or slot length"

func (s *Summary) stale(why string) error {
	return fmt.Errorf("%s %w: %s (%s, of %s): solve again", s.planPath, ErrStale, why, SummaryPath(s.planPath), s.Time.Format(time.RFC3339))
}

// checkUsable fails unless the last run succeeded, and was for a single set.
func (s *Summary) checkUsable() error {
	if s.Status != StatusOK {
		return s.stale("the last run failed, and left an earlier plan in place")
	}
	if len(s.Sets) > 0 {
		return fmt.Errorf("%s holds the plans of several sets: solve each into a file of its own", s.planPath)
	}
	return nil
}

// checkDigests fails unless the summary was written for this plan file and these tables.
func (s *Summary) checkDigests(plan string, tables map[string]string) error {
	if plan != s.PlanDigest {
		return s.stale("it is not the file that its summary describes")
	}
	for _, table := range slices.Concat(slices.Sorted(maps.Keys(tables)), slices.Sorted(maps.Keys(s.Inputs))) {
		if tables[table] != s.Inputs[table] {
			return s.stale("it was made for other inputs: the table of " + table + " differs")
		}
	}
	return nil
}

// SameSettings reports whether the plan was made under the input's policy, rule set and slot length.
func (s *Summary) SameSettings(in *input.Input) bool {
	return s.Policy.Digest == in.Policy.Digest && s.sameRulesAndSlots(in)
}

func (s *Summary) sameRulesAndSlots(in *input.Input) bool {
	return s.Rules == in.Rules.Name && (s.SlotMinutes == 0 || s.SlotMinutes == in.Fleets[0].NominalSlotMinutes())
}

// MatchingSummary is the summary beside a plan, or nil if that is missing, unreadable or was written for another file.
func MatchingSummary(plan string) *Summary {
	if s, _ := readSummary(plan); s != nil {
		if text, err := model.ReadText(plan); err == nil && text.Digest == s.PlanDigest {
			return s
		}
	}
	return nil
}

// DefaultSlotMinutes gives the options the plan's slot length, unless they have one or s is nil.
// The minutes at which a plan starts its jobs are only meaningful with that length.
func (s *Summary) DefaultSlotMinutes(o *input.Options) {
	if s != nil {
		o.SlotMinutes = cmp.Or(o.SlotMinutes, s.SlotMinutes)
	}
}
