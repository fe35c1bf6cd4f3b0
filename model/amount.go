package model

import (
	"place/internal/fixed"
	"place/internal/table"
)

// Amount is a quantity of a resource, as an int64 of millionths, so that sums are exact.
// Its method Float gives it in whole units, and String as the shortest exact decimal.
type Amount = fixed.Amount

// One is a whole unit: a core, a gigabyte, or whatever the tables count in.
const One = fixed.One

// MaxAmount is the largest number that a table may hold.
const MaxAmount = fixed.Max

// ParseAmount reads a decimal that is 0 or more, and rounds it down to millionths.
func ParseAmount(text string) (Amount, error) { return table.ParseAmount(text) }

// ParseQuantity reads a need as a table would, such as 2, 250m or 16Gi.
func ParseQuantity(text string) (Amount, Unit, error) {
	amount, isSize, err := table.ParseQuantity(text)
	if isSize {
		return amount, Bytes, err
	}
	return amount, Plain, err
}
