package split

import (
	"context"
	"slices"

	"place/model"
	"place/solver"
)

// needs are what the parts must have of the limits that span them. Each list of numbers is by part.
type needs struct {
	moves    []int
	restarts map[appRound][]int
	places   map[appSpread]map[int32][]int // by value
}

type appRound struct {
	app   model.AppID
	round int
}

type appSpread struct {
	app    model.AppID
	spread int
}

// findNeeds starts from the places that instances hold. Then each part in turn makes its required moves
// within the limits that the others have left. Counting would not be enough, since a repair may move any app anywhere.
func (s *splitter) findNeeds(ctx context.Context) error {
	s.needs = needs{make([]int, len(s.parts)), map[appRound][]int{}, map[appSpread]map[int32][]int{}}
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
				byPart(s.needs.restarts, appRound{inst.App, move.Round}, len(s.parts))[k]++
			}
			started[move.Instance] = true
		}
		s.reservePlaces(k, part.After(plan, model.MaxRounds))
	}
	return nil
}

func byPart[K comparable](lists map[K][]int, key K, parts int) []int {
	if lists[key] == nil {
		lists[key] = make([]int, parts)
	}
	return lists[key]
}

// reservePlaces raises a part's needs to the places that its instances have in this state.
func (s *splitter) reservePlaces(k int, state *model.Problem) {
	type place struct {
		appSpread
		value int32
	}
	held := map[place]int{}
	for _, inst := range state.Instances {
		for n, spread := range s.p.Apps[inst.App].Spreads {
			if isPlaced(&inst) {
				held[place{appSpread{inst.App, n}, spread.Label.Of[s.machines[k][inst.Home]]}]++
			}
		}
	}
	for at, count := range held {
		if s.needs.places[at.appSpread] == nil {
			s.needs.places[at.appSpread] = map[int32][]int{}
		}
		needs := byPart(s.needs.places[at.appSpread], at.value, len(s.parts))
		needs[k] = max(needs[k], count)
	}
}

// underRemainingLimits is a part under the limits less the other parts' needs so far.
func (s *splitter) underRemainingLimits(k int) (*model.Problem, error) {
	p, err := s.parts[k].Settings.Apply(s.parts[k].Problem)
	if err != nil {
		return nil, err
	}
	p.Policy.MaxMoves = s.p.Policy.MaxMoves
	p.Policy.MaxMoves.Most -= sum(s.needs.moves)
	for a, whole := range s.p.Apps {
		id, app := model.AppID(a), &p.Apps[a]
		if whole.PerRound.Set && !s.rules.Sequential() {
			left := make([]int, s.rules.Rounds)
			for round := range left {
				left[round] = whole.PerRound.Most - sum(s.needs.restarts[appRound{id, 1 + round}])
			}
			app.ShareRounds(left)
		}
		for n, spread := range whole.Spreads {
			places := s.needs.places[appSpread{id, n}]
			app.Spreads = append(app.Spreads, model.Spread{Label: p.Labels[slices.Index(s.p.Labels, spread.Label)], Most: spread.Most, Share: func(value int32) int {
				if needs := places[value]; needs != nil {
					return needs[k] + max(0, spread.Most-sum(needs))
				}
				return spread.Most
			}})
		}
	}
	return p.Problem, nil
}
