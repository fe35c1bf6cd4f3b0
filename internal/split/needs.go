package split

import (
	"context"
	"slices"

	"place/model"
	"place/score"
	"place/solver"
)

// needs are what the parts must have of the limits that span them. Each list of numbers is by part.
type needs struct {
	moves []int
	cells []map[int][]int // by limit and cell
}

// of is the parts' needs in a cell, for the caller to read or raise.
func (n *needs) of(limit model.LimitID, cell int) []int {
	if n.cells[limit] == nil {
		n.cells[limit] = map[int][]int{}
	}
	if n.cells[limit][cell] == nil {
		n.cells[limit][cell] = make([]int, len(n.moves))
	}
	return n.cells[limit][cell]
}

// findNeeds starts from the places that instances hold. Then each part in turn makes its required moves
// within the limits that the others have left. Counting would not be enough, since a repair may move any app anywhere.
func (s *splitter) findNeeds(ctx context.Context) error {
	s.needs = needs{make([]int, len(s.parts)), make([]map[int][]int, len(s.p.Policy.Limits))}
	restartLimits := s.p.LimitsByApp(model.Restarts)
	for k, part := range s.parts {
		s.reservePlaces(k, part.Problem)
	}
	for k, part := range s.parts {
		p, err := s.underRemainingLimits(k)
		if err != nil {
			return err
		}
		plan, err := solver.Required(ctx, p, s.rules)
		if err != nil {
			s.parts[k].NoPlan = err
			continue
		}
		s.needs.moves[k] = len(plan.Moves)
		started := map[model.InstanceID]bool{}
		for _, move := range plan.InOrder() {
			if inst := &p.Instances[move.Instance]; isPlaced(inst) || started[move.Instance] {
				for _, limit := range restartLimits[inst.App] {
					s.needs.of(limit, move.Round-1)[k]++
				}
			}
			started[move.Instance] = true
		}
		s.reservePlaces(k, part.After(plan, model.MaxRounds))
	}
	return nil
}

// reservePlaces raises a part's needs to the places that its instances have in this state.
func (s *splitter) reservePlaces(k int, state *model.Problem) {
	inWhole := *s.p
	inWhole.Instances = state.Instances
	score.NewTally(&inWhole, func(i model.InstanceID) model.MachineID {
		if inst := &state.Instances[i]; isPlaced(inst) {
			return s.machines[k][inst.Home]
		}
		return model.NoMachine
	}).Each(func(limit model.LimitID, cell, held int) {
		needs := s.needs.of(limit, cell)
		needs[k] = max(needs[k], held)
	})
}

// underRemainingLimits is a part under the limits less the other parts' needs so far.
func (s *splitter) underRemainingLimits(k int) (*model.Problem, error) {
	p, err := s.parts[k].Settings.Apply(s.parts[k].Problem)
	if err != nil {
		return nil, err
	}
	if whole := s.p.Policy.MaxMoves; whole.Set {
		p.Policy.MaxMoves.Lower(whole.Most-sum(s.needs.moves), whole.Origin)
	}
	for id, limit := range s.p.Policy.Limits {
		if limit.Label != nil {
			limit.Label = p.Labels[slices.Index(s.p.Labels, limit.Label)]
		}
		cells := s.needs.cells[id]
		limit.Share = func(cell int) int {
			if needs := cells[cell]; needs != nil {
				return needs[k] + max(0, limit.Most-sum(needs))
			}
			return limit.Most
		}
		p.Policy.Limits = append(p.Policy.Limits, limit)
	}
	return p.Problem, nil
}
