package policy

import (
	"fmt"
	"slices"
	"strings"

	"place/model"
)

// MatchedUnder lists the names that matched in a run under these settings, going by the Warnings that it gave.
// It is for summaries of version 0.1.0, which record only those.
func (s Settings) MatchedUnder(warnings []string) (matched []Name) {
	if slices.ContainsFunc(warnings, func(w string) bool { return strings.HasSuffix(w, moreUnmatched) }) {
		return nil // the warnings were cut short, so any name may be unmatched
	}
	add := func(kind string, words List) {
		for _, word := range words {
			warned := func(w string) bool { return strings.Contains(w, fmt.Sprintf(" matches %q", word)) }
			if !slices.ContainsFunc(warnings, warned) {
				matched = append(matched, Name{kind, word})
			}
		}
	}
	add("machine", slices.Concat(cordon.In(s), Drain.In(s), Lost.In(s)))
	add("app", pinnedApps.In(s))
	add("instance", pinnedInstances.In(s))
	for _, pattern := range keys(s.apps) {
		add("app", List{Word(pattern)})
		for _, name := range []string{require.name, forbid.name} {
			values := as[ByLabel[List]](s.apps[pattern][name])
			for _, label := range keys(values) {
				add(labelKind+model.FoldLabel(label), values[label].folded())
			}
		}
	}
	return matched
}
