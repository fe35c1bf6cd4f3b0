package split

import (
	"maps"
	"slices"

	"place/model"
	"place/policy"
)

// fewValues of a label, such as zones, are all shared out one by one, so that no place goes to a part that cannot use it.
const fewValues = 16

// openValues says, by value and part, whether there is a machine that takes instances.
func (s *splitter) openValues(label *model.Label) [][]bool {
	open := make([][]bool, len(label.Values))
	for value := range open {
		open[value] = make([]bool, len(s.parts))
	}
	for m, value := range label.Of {
		if s.eligible.Open(model.MachineID(m)) {
			open[value][s.ofMachine[m]] = true
		}
	}
	return open
}

// shareSpread gives the places on each value of a label to the parts that hold the limit's apps.
func (s *splitter) shareSpread(id model.LimitID, held []int, open [][]bool) {
	spread := &s.p.Policy.Limits[id]
	for value := 0; value < len(open) && len(open) <= fewValues; value++ {
		s.needs.of(id, value)
	}
	needs := s.needs.cells[id]
	var holders []int
	for k, n := range held {
		if n > 0 {
			holders = append(holders, k)
		}
	}
	shares, weights := make([]policy.SpreadShare, len(holders)), make([]int, len(held))
	for h := range shares {
		shares[h] = policy.SpreadShare{Group: policy.GroupOf(s.p, spread.Apps), Label: spread.Label.Name, Whole: spread.Most, Holder: h, Holders: len(holders)}
	}
	for _, value := range slices.Sorted(maps.Keys(needs)) {
		for k := range weights {
			weights[k] = 0
			if open[value][k] {
				weights[k] = held[k]
			}
		}
		name, places := spread.Label.Values[value], s.remainders.apportion(spread.Most, weights, needs[value])
		for h, k := range holders {
			if share := &shares[h]; places[k] != share.Dealt(name) {
				share.Values, share.Places = append(share.Values, name), append(share.Places, places[k])
			}
		}
	}
	for h, k := range holders {
		s.parts[k].Settings.Part.Spread = append(s.parts[k].Settings.Part.Spread, shares[h])
	}
}
