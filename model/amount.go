package model

import (
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
)

// Amount is a quantity of a resource in millionths, so that sums are exact.
type Amount int64

// One is a whole unit: a core, a gigabyte, or whatever the tables count in.
const One Amount = 1_000_000

// MaxAmount is the largest number that a table may hold.
const MaxAmount = 1_000_000_000 * One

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

var decimal = regexp.MustCompile(`^[+-]?(\d{1,40}(\.\d{0,60})?|\.\d{1,60})([eE][+-]?\d{1,3})?$`)

// parseAmount rounds a decimal down to millionths, and reports whether that lost nothing.
func parseAmount(text string) (amount Amount, exact bool, err error) {
	if amount, ok := parsePlain(text); ok {
		return amount, true, nil
	}
	if text == "" {
		return 0, false, errors.New("it is empty: write a number")
	}
	if !decimal.MatchString(text) {
		return 0, false, fmt.Errorf("%s is not a number: write it like 1234.5", quote(text))
	}
	value, _ := new(big.Rat).SetString(text)
	if value.Sign() < 0 {
		return 0, false, fmt.Errorf("%s is negative: write 0 or more", text)
	}
	if value.Mul(value, big.NewRat(int64(One), 1)).Cmp(big.NewRat(int64(MaxAmount), 1)) > 0 {
		return 0, false, fmt.Errorf("%s is above the limit of %v: correct it, or use a larger unit", text, MaxAmount)
	}
	return Amount(new(big.Int).Quo(value.Num(), value.Denom()).Int64()), value.IsInt(), nil
}

// ParseAmount reads a decimal that is 0 or more, and rounds it down to millionths.
func ParseAmount(text string) (Amount, error) {
	amount, _, err := parseAmount(text)
	return amount, err
}

// parsePlain reads up to nine digits and six decimals: nearly every number in a table.
func parsePlain(text string) (Amount, bool) {
	var amount Amount
	k := 0
	for ; k < len(text) && k < 9 && text[k]-'0' <= 9; k++ {
		amount = amount*10 + Amount(text[k]-'0')
	}
	if k == 0 || (k < len(text) && text[k] != '.') {
		return 0, false
	}
	for range 6 {
		amount *= 10
		if k++; k < len(text) {
			if text[k]-'0' > 9 {
				return 0, false
			}
			amount += Amount(text[k] - '0')
		}
	}
	return amount, k+1 >= len(text)
}

// parseWhole reads a count, which may be written like 60, 060, 60.0 or 6e1.
func parseWhole(text string) (int, error) {
	amount, exact, err := parseAmount(text)
	if err == nil && (!exact || amount%One != 0) {
		err = fmt.Errorf("%s has a fraction: write a whole number", text)
	}
	return int(amount / One), err
}
