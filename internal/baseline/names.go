package baseline

import (
	"slices"

	"place/policy"
)

// Names are the words of a policy that have matched something, or that an operator has accepted, by kind. The latest come first.
type Names map[string][]policy.Word

// maxUnused is how many names of each kind are remembered although the current policy lacks them.
// Flags such as --drain change from run to run.
const maxUnused = 1000

// Review returns the names to remember after a run on these fleets, and the unknown names, which match nothing
// in these fleets and matched nothing in any earlier run. If accept is set, unknown names are remembered instead.
func (earlier Names) Review(fleets []*policy.Fleet, accept bool) (kept Names, unknown []policy.Unmatched) {
	matchedBefore := map[policy.Name]bool{}
	for kind, words := range earlier {
		for _, word := range words {
			matchedBefore[policy.Name{Kind: kind, Word: word}] = true
		}
	}
	kept, seen := Names{}, map[policy.Name]bool{}
	keep := func(name policy.Name) {
		if !seen[name] {
			seen[name], kept[name.Kind] = true, append(kept[name.Kind], name.Word)
		}
	}
	for _, fleet := range fleets {
		for _, name := range fleet.Matched {
			keep(name)
		}
	}
	for _, fleet := range fleets {
		for _, u := range fleet.Unmatched {
			if accept || matchedBefore[u.Name] {
				keep(u.Name)
			} else if !seen[u.Name] {
				seen[u.Name], unknown = true, append(unknown, u)
			}
		}
	}
	for kind, words := range earlier {
		unused := slices.DeleteFunc(slices.Clone(words), func(word policy.Word) bool { return seen[policy.Name{Kind: kind, Word: word}] })
		kept[kind] = append(kept[kind], unused[:min(len(unused), maxUnused)]...)
	}
	return kept, unknown
}
