package split

import (
	"slices"

	"place/model"
	"place/policy"
)

// count is how many of some apps' instances each part has so far.
func (s *splitter) count(apps ...model.AppID) []int {
	held := make([]int, len(s.parts))
	for _, app := range apps {
		for _, i := range s.members[app] {
			if k := s.ofInst[i]; k != noPart {
				held[k]++
			}
		}
	}
	return held
}

func (part *Part) set(settings policy.Settings) { part.Settings = part.Settings.With(settings) }

func isPlaced(inst *model.Instance) bool { return inst.Home != model.NoMachine }

// shareMachines lets the fleet keep its fullest machines. It comes before the needs, because a first plan uses all that it may.
func (s *splitter) shareMachines() {
	limit := s.p.Policy.MaxMachines
	if !limit.Set {
		return
	}
	instances := make([]float64, len(s.p.Machines))
	for i, inst := range s.p.Instances {
		if s.eligible.MayStay(model.InstanceID(i)) {
			instances[inst.Home]++
		}
	}
	kept, sizes := make([]int, len(s.parts)), make([]int, len(s.parts))
	for rank, m := range largestFirst(instances) {
		sizes[s.ofMachine[m]]++
		if rank < limit.Most && instances[m] > 0 {
			kept[s.ofMachine[m]]++
		}
	}
	for k, most := range s.remainders.apportion(limit.Most, sizes, slices.Repeat([]int{1}, len(s.parts)), kept) {
		s.parts[k].set(policy.MaxMachines.To(policy.Quota{Count: policy.Exactly(most)}))
	}
}

// shareMoves shares out max-moves and min-gain.
func (s *splitter) shareMoves() {
	var instances []int
	for _, part := range s.parts {
		instances = append(instances, len(part.Instances))
	}
	limits := &s.p.Policy
	for k, most := range s.remainders.apportion(limits.MaxMoves.Most, instances, s.needs.moves) {
		if limits.MaxMoves.Set {
			s.parts[k].set(policy.MaxMoves.To(policy.Exactly(most)))
		}
		if limits.MinGain > 0 {
			s.parts[k].set(policy.MinGain.To(policy.CostOf(limits.MinGain / float64(len(s.parts)))))
		}
	}
}

// shareRounds apportions each round separately, so that parts can take turns at a limit of 1.
func (s *splitter) shareRounds(id model.LimitID, held []int) {
	limit, rounds := &s.p.Policy.Limits[id], make([][]int, len(s.parts))
	for round := range s.rules.Rounds {
		for k, most := range s.remainders.apportion(limit.Most, held, s.needs.of(id, round), held) {
			rounds[k] = append(rounds[k], most)
		}
	}
	for k := range s.parts {
		if part := s.parts[k].Settings.Part; held[k] > 0 {
			part.MaxPerRound = append(part.MaxPerRound, policy.RoundShare{Group: policy.GroupOf(s.p, limit.Apps), Rounds: rounds[k]})
		}
	}
}

// shareLimits shares out each CountLimit among the parts that hold its apps.
func (s *splitter) shareLimits() {
	open := map[*model.Label][][]bool{}
	for k, limit := range s.p.Policy.Limits {
		switch id, held := model.LimitID(k), s.count(limit.Apps...); {
		case limit.Counts == model.Residents:
			if open[limit.Label] == nil {
				open[limit.Label] = s.openValues(limit.Label)
			}
			s.shareSpread(id, held, open[limit.Label])
		case !s.rules.Sequential():
			s.shareRounds(id, held)
		}
	}
}
