package table

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"place/internal/fixed"
)

var decimal = regexp.MustCompile(`^[+-]?(\d{1,40}(\.\d{0,60})?|\.\d{1,60})([eE][+-]?\d{1,3})?$`)

var (
	errEmpty     = errors.New("it is empty: write a number")
	errNotNumber = errors.New("is not a number: write it like 1234.5")
)

func notANumber(text string) error {
	if text == "" {
		return errEmpty
	}
	return fmt.Errorf("%s %w", Quote(text), errNotNumber)
}

func negative(text string) error { return fmt.Errorf("%s is negative: write 0 or more", text) }

// parseAmount rounds a decimal down to millionths, and reports whether that lost nothing.
func parseAmount(text string) (amount fixed.Amount, exact bool, err error) {
	if amount, ok := parsePlain(text); ok {
		return amount, true, nil
	}
	if !decimal.MatchString(text) {
		return 0, false, notANumber(text)
	}
	return plain.parseDecimal(text)
}

// parseDecimal is the slow path, for any text that matches decimal.
func (n notation) parseDecimal(text string) (amount fixed.Amount, exact bool, err error) {
	value, _ := new(big.Rat).SetString(text)
	if value.Sign() < 0 {
		return 0, false, negative(text)
	}
	if n == plain {
		value.Mul(value, big.NewRat(int64(fixed.One), 1))
	}
	if value.Cmp(big.NewRat(int64(fixed.Max), 1)) > 0 {
		return 0, false, n.tooLarge(text)
	}
	return fixed.Amount(new(big.Int).Quo(value.Num(), value.Denom()).Int64()), value.IsInt(), nil
}

// ParseAmount reads a decimal that is 0 or more, and rounds it down to millionths.
func ParseAmount(text string) (fixed.Amount, error) {
	amount, _, err := parseAmount(text)
	return amount, err
}

// parsePlain is the fast path. It reads up to nine digits and six decimals, which covers nearly every number in a table.
func parsePlain(text string) (fixed.Amount, bool) {
	var amount fixed.Amount
	k := 0
	for ; k < len(text) && k < 9 && text[k]-'0' <= 9; k++ {
		amount = amount*10 + fixed.Amount(text[k]-'0')
	}
	if k == 0 || (k < len(text) && text[k] != '.') {
		return 0, false
	}
	for range 6 {
		amount *= 10
		k++
		if k < len(text) {
			if text[k]-'0' > 9 {
				return 0, false
			}
			amount += fixed.Amount(text[k] - '0')
		}
	}
	return amount, k+1 >= len(text)
}

// ParseWhole reads a count, which may be written like 60, 060, 60.0 or 6e1.
func ParseWhole(text string) (int, error) {
	amount, exact, err := parseAmount(text)
	if err == nil && (!exact || amount%fixed.One != 0) {
		err = fmt.Errorf("%s has a fraction: write a whole number", text)
	}
	return int(amount / fixed.One), err
}

// ParseNearest reads a decimal that is 0 or more, and rounds it to the nearest millionth.
// relativeError is |rounded - written| / written, so it is 1 if a positive number becomes 0.
func ParseNearest(text string) (amount fixed.Amount, relativeError float64, err error) {
	amount, exact, err := parseAmount(text)
	if exact || err != nil {
		return amount, 0, err
	}
	written, _ := strconv.ParseFloat(text, 64) // parseAmount has checked it
	amount = fixed.Amount(math.Round(written * float64(fixed.One)))
	if amount == 0 {
		return 0, 1, nil
	}
	return amount, math.Abs(amount.Float()-written) / written, nil
}

// isNumeric is true of a quantity or a curve, with either decimal mark.
func isNumeric(cell string) bool {
	first, _, _ := strings.Cut(cell, "|")
	number, _ := splitSuffix(strings.TrimSpace(first))
	return decimal.MatchString(strings.Replace(number, ",", ".", 1))
}
