// Package suggest finds what a misspelt name may have meant.
package suggest

import (
	"math"
	"strings"

	"github.com/agnivade/levenshtein"
)

// longest is how much of a word is compared, because the work grows with its length times that of all names.
const longest = 200

// Nearest is the first of the names that is fewest edits away, whatever the letter case. It is empty if there are none.
func Nearest(word string, among []string) (best string) {
	least := math.MaxInt
	word = strings.ToLower(word[:min(len(word), longest)])
	for _, name := range among {
		if distance := levenshtein.ComputeDistance(word, strings.ToLower(name)); distance < least && name != "" {
			best, least = name, distance
		}
	}
	return best
}
