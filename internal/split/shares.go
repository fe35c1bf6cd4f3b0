package split

import (
	"maps"
	"slices"

	"place/model"
	"place/policy"
)

// unshared is the settings that hold in each part as they do in the whole.
func unshared(s policy.Settings) policy.Settings {
	s.MaxMoves, s.MaxMachines, s.MaxPerRound, s.MinGain, s.Apps = nil, nil, nil, nil, maps.Clone(s.Apps)
	for pattern, app := range s.Apps {
		if len(app.Require)+len(app.Forbid) == 0 {
			delete(s.Apps, pattern)
		} else {
			s.Apps[pattern] = policy.AppSettings{Require: app.Require, Forbid: app.Forbid}
		}
	}
	return s
}

// count is how many of an app's instances each part has so far.
func (s *splitter) count(app model.AppID) []int {
	held := make([]int, len(s.parts))
	for _, i := range s.members[app] {
		if k := s.ofInst[i]; k != noPart {
			held[k]++
		}
	}
	return held
}

func isPlaced(inst *model.Instance) bool { return inst.Home != model.NoMachine }

// shareMachines lets the fleet keep its fullest machines. It comes before the needs, because a first plan uses all that it may.
func (s *splitter) shareMachines() {
	limit := s.p.Policy.MaxMachines
	if !limit.Set {
		return
	}
	instances := make([]float64, len(s.p.Machines))
	for _, inst := range s.p.Instances {
		if s.p.MayStay(&inst) {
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
		s.parts[k].Settings.MaxMachines = &policy.Quota{Count: policy.Exactly(most)}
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
			s.parts[k].Settings.MaxMoves = new(policy.Exactly(most))
		}
		if limits.MinGain > 0 {
			s.parts[k].Settings.MinGain = new(policy.CostOf(limits.MinGain / float64(len(s.parts))))
		}
	}
}

// shareRounds apportions each round separately, so that parts can take turns at a limit of 1.
func (s *splitter) shareRounds(id model.AppID, held []int) {
	app, rounds := &s.p.Apps[id], make([][]int, len(s.parts))
	for round := 1; round <= s.rules.Rounds; round++ {
		for k, most := range s.remainders.apportion(app.PerRound.Most, held, byPart(s.needs.restarts, appRound{id, round}, len(s.parts)), held) {
			rounds[k] = append(rounds[k], most)
		}
	}
	for k := range s.parts {
		if part := s.parts[k].Settings.Part; held[k] > 0 {
			part.MaxPerRound = append(part.MaxPerRound, policy.RoundShare{App: app.Name, Rounds: rounds[k]})
		}
	}
}

func (s *splitter) shareApps() {
	open := map[*model.Label][][]bool{}
	for a, app := range s.p.Apps {
		id := model.AppID(a)
		held := s.count(id)
		if app.PerRound.Set && !s.rules.Sequential() {
			s.shareRounds(id, held)
		}
		for n, spread := range app.Spreads {
			if open[spread.Label] == nil {
				open[spread.Label] = s.openValues(spread.Label)
			}
			s.shareSpread(appSpread{id, n}, held, open[spread.Label])
		}
	}
}
