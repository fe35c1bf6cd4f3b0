package split

import (
	"fmt"
	"slices"

	"place/model"
	"place/score"
)

// PartPlan is a part's plan, read with the whole fleet's ids.
type PartPlan struct {
	*model.Plan
	File string
}

// Merge joins the parts' plans and checks the result. If the whole fleet's rules or policy do not allow it, Merge returns
// only the faults. A gain below min-gain is not a fault here: solver.Adopt handles it.
func Merge(p *model.Problem, rules model.RuleSet, parts []PartPlan) (merged *model.Plan, result *score.Result, faults []string) {
	for _, part := range parts {
		for _, bad := range part.BadLines {
			faults = append(faults, bad.Error())
		}
	}
	faults = append(faults, overlaps(p, parts)...)
	if len(faults) > 0 {
		return nil, nil, faults
	}
	merged, origins := join(parts)
	result = score.Check(p, rules, merged)
	if result.ValidButForGain() {
		return merged, result, nil
	}
	for _, v := range result.Violations {
		if v.Line > 0 {
			v.Message = fmt.Sprintf("%s:%d: %s", parts[origins[v.Line-1].part].File, origins[v.Line-1].line, v.Message)
		}
		faults = append(faults, v.Message)
	}
	return nil, nil, faults
}

// origin is the part, and the line of its file, that a move or batch of the merged plan comes from.
type origin struct{ part, line int32 }

// join keeps each part's moves in their order, which is all that a sequence needs: the parts share no machine.
func join(parts []PartPlan) (merged *model.Plan, origins []origin) {
	merged = &model.Plan{}
	for k, part := range parts {
		for _, move := range part.Moves {
			origins = append(origins, origin{int32(k), int32(move.Line)})
			move.Line = len(origins)
			merged.Moves = append(merged.Moves, move)
		}
	}
	for k, part := range parts {
		for _, batch := range part.Batches {
			origins = append(origins, origin{int32(k), int32(batch.Line)})
			batch.Line = len(origins)
			merged.Batches = append(merged.Batches, batch)
		}
	}
	return merged, origins
}

// overlaps finds the plans that use a machine which an earlier one uses.
func overlaps(p *model.Problem, parts []PartPlan) (faults []string) {
	user := slices.Repeat([]int{noPart}, len(p.Machines))
	for k, part := range parts {
		found := false
		claim := func(m model.MachineID, line int) {
			if other := user[m]; other != noPart && other != k && !found {
				found = true
				faults = append(faults, fmt.Sprintf("%s:%d: %s is in %s too: give one plan for each part of one split", part.File, line, p.Machines[m].Name, parts[other].File))
			}
			user[m] = k
		}
		for _, move := range part.Moves {
			claim(move.To, move.Line)
		}
		for _, batch := range part.Batches {
			claim(batch.Machine, batch.Line)
		}
	}
	return faults
}
