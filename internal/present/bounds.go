package present

import (
	"fmt"
	"strings"
)

// Bounds is the result of bound, and the shape of its --json. For several sets it has their mean.
type Bounds struct {
	SetBound
	Rules       string     `json:"rules"`
	Sets        []SetBound `json:"sets,omitempty"`
	Version     string     `json:"version"`
	Seconds     float64    `json:"seconds"`
	Interrupted bool       `json:"interrupted"`
}

// SetBound is one set's lower bound.
type SetBound struct {
	Set        string   `json:"set,omitempty"`
	LowerBound *float64 `json:"lower_bound"`       // null if no plan exists
	Reasons    []string `json:"reasons,omitempty"` // why not
}

// Text is the result for people.
func (b *Bounds) Text() string {
	var text strings.Builder
	sets := b.Sets
	if len(sets) == 0 {
		sets = []SetBound{b.SetBound}
	}
	for _, s := range sets {
		if s.Set != "" {
			fmt.Fprintf(&text, "set %s: ", s.Set)
		}
		fmt.Fprintf(&text, "no valid plan costs less than %s under the %s rules\n", roundDown(*s.LowerBound), b.Rules)
	}
	if len(sets) > 1 {
		fmt.Fprintf(&text, "mean lower bound of %d sets: %s\n", len(sets), roundDown(*b.LowerBound))
	}
	return text.String()
}
