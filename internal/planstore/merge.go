package planstore

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"place/internal/input"
	"place/internal/split"
	"place/model"
	"place/score"
)

// Merge joins the plans of a split's parts, and checks the result on the whole fleet.
func Merge(in *input.Input, paths []string) (*model.Plan, *score.Result, error) {
	const shownFaults = 20
	parts, err := readParts(in, paths)
	if err != nil {
		return nil, nil, err
	}
	merged, checked, faults := split.Merge(in.Fleets[0].Problem, in.Rules, parts)
	if merged == nil {
		return nil, nil, unmerged("%s", strings.Join(faults[:min(len(faults), shownFaults)], "\n  "))
	}
	return merged, checked, nil
}

// ErrUnmerged says that a part is missing or from another split, or that the joined plan is invalid.
var ErrUnmerged = errors.New("the plans do not make a valid whole")

func unmerged(format string, args ...any) error {
	return fmt.Errorf("%w:\n  %s", ErrUnmerged, fmt.Sprintf(format, args...))
}

// readParts reads plans with the whole fleet's ids. Their summaries must show that they are of this fleet's parts, one of each.
func readParts(in *input.Input, paths []string) (parts []split.PartPlan, err error) {
	var byNumber []string
	for _, path := range paths {
		summary, err := readSummary(path)
		if err == nil && summary != nil {
			err = summary.checkUsable()
		}
		if err != nil {
			return nil, err
		}
		file, err := readPlanFile(path, in)
		if err != nil {
			return nil, err
		}
		parts = append(parts, split.PartPlan{Plan: file.Plans[0], File: path})
		if summary == nil || summary.Policy.Part() == nil {
			in.Warn(path + " has no summary that names its part, so nothing shows that it is up to date, or that no part is missing")
			continue
		}
		if err := summary.checkPartOf(in, file.Digest); err != nil {
			return nil, err
		}
		if summary.Forgone != nil {
			in.Note(fmt.Sprintf("%s has only required moves: the best gain found, %.6f, is below its share of min-gain", path, *summary.Forgone))
		}
		part := summary.Policy.Part()
		if byNumber == nil {
			byNumber = make([]string, part.Of)
		}
		if part.Of != len(byNumber) || byNumber[part.Number] != "" {
			return nil, unmerged("%s is for part-%d of a split in %d: give one plan for each part of one split", path, part.Number, part.Of)
		}
		byNumber[part.Number] = path
	}
	if len(paths) < len(byNumber) {
		return nil, unmerged("the fleet was split in %d: add the plan of part-%d", len(byNumber), slices.Index(byNumber, ""))
	}
	return parts, nil
}

// checkPartOf fails unless the summary is of this plan, for a part of this fleet under these settings.
func (s *Summary) checkPartOf(in *input.Input, planDigest string) error {
	switch part := s.Policy.Part(); {
	case part.Number < 0 || part.Number >= part.Of || part.Of > split.MaxParts:
		return s.stale("its summary names no part that split writes")
	case part.Fleet != SplitDigest(in):
		return unmerged("%s comes from a split of other tables, or under another policy: give merge the flags that split had, or split and solve again", s.planPath)
	case !s.sameRulesAndSlots(in):
		return s.stale("it was solved under another rule set or slot length than the split had")
	}
	return s.checkDigests(planDigest, s.Inputs)
}
