package policy

import (
	"fmt"
	"strings"
)

// Name is a word of a policy, with the kind of thing that it refers to.
type Name struct {
	Kind string // machine, app, instance, or "label " and the label
	Word Word
}

// Unmatched is a name or pattern that matches nothing in a fleet. It is misspelt, or what it named is gone.
type Unmatched struct {
	Name
	Key string // under which the policy has it

	among *names
}

// String compares the word with every id of its kind, to name the nearest.
func (u Unmatched) String() string { return u.Key + ": " + u.among.missing(u.Word) }

// maxDescribed bounds the search for nearest ids, and what a log must hold.
const maxDescribed = 20

const moreUnmatched = " more names match nothing"

func describeUnmatched(all []Unmatched) (lines []string) {
	for _, u := range all[:min(len(all), maxDescribed)] {
		lines = append(lines, u.String())
	}
	if more := len(all) - maxDescribed; more > 0 {
		lines = append(lines, fmt.Sprint("and ", more, moreUnmatched))
	}
	return lines
}

// UnmatchedError refuses to plan under a policy that may not say what was meant.
type UnmatchedError struct{ Names []Unmatched }

func (e *UnmatchedError) Error() string {
	return "the policy names what the fleet lacks, so a plan could break the limit that was meant:\n  " + strings.Join(describeUnmatched(e.Names), "\n  ")
}
