// Package suggest finds what a misspelt name may have meant.
package suggest

import (
	"math"
	"strings"

	"github.com/agnivade/levenshtein"
)

// maxCompared is how many bytes of a word are compared. The work grows with that length times the length of all names.
const maxCompared = 200

// Nearest returns the name with the least edit distance from word, ignoring case, and the first on a tie. It is empty if
// there are no names.
func Nearest(word string, among []string) (best string) {
	least := math.MaxInt
	word = strings.ToLower(word[:min(len(word), maxCompared)])
	for _, name := range among {
		if distance := levenshtein.ComputeDistance(word, strings.ToLower(name)); distance < least && name != "" {
			best, least = name, distance
		}
	}
	return best
}
