// Package fixed has the fixed-point number in which quantities are read, added and compared.
package fixed

import (
	"strconv"
	"strings"
)

// Amount is a quantity in millionths, so that sums are exact.
type Amount int64

// One is a whole unit.
const One Amount = 1_000_000

// Max is the largest number that a table may hold.
const Max = 1_000_000_000 * One

// Float is the amount in whole units.
func (a Amount) Float() float64 { return float64(a) / float64(One) }

// String is the shortest exact decimal.
func (a Amount) String() string {
	if a < 0 {
		return "-" + (-a).String()
	}
	whole := strconv.FormatInt(int64(a/One), 10)
	if a%One == 0 {
		return whole
	}
	// Adding One keeps the fraction's leading zeros.
	return whole + "." + strings.TrimRight(strconv.FormatInt(int64(One+a%One), 10)[1:], "0")
}

// MarshalJSON writes the amount as an exact number of whole units.
func (a Amount) MarshalJSON() ([]byte, error) { return []byte(a.String()), nil }
