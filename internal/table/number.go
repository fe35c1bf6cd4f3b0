package table

import (
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"strings"

	"place/internal/fixed"
)

var decimal = regexp.MustCompile(`^[+-]?(\d{1,40}(\.\d{0,60})?|\.\d{1,60})([eE][+-]?\d{1,3})?$`)

// parseAmount rounds a decimal down to millionths, and reports whether that lost nothing.
func parseAmount(text string) (amount fixed.Amount, exact bool, err error) {
	if amount, ok := parsePlain(text); ok {
		return amount, true, nil
	}
	if text == "" {
		return 0, false, errors.New("it is empty: write a number")
	}
	if !decimal.MatchString(text) {
		return 0, false, fmt.Errorf("%s is not a number: write it like 1234.5", Quote(text))
	}
	value, _ := new(big.Rat).SetString(text)
	if value.Sign() < 0 {
		return 0, false, fmt.Errorf("%s is negative: write 0 or more", text)
	}
	if value.Mul(value, big.NewRat(int64(fixed.One), 1)).Cmp(big.NewRat(int64(fixed.Max), 1)) > 0 {
		return 0, false, fmt.Errorf("%s is above the limit of %v: correct it, or use a larger unit", text, fixed.Max)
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

// ParseCurve reads amounts that are separated by "|", and rounds each up to millionths.
func ParseCurve(text string, maxPoints Limit) ([]fixed.Amount, error) {
	points := strings.Count(text, "|") + 1
	if points > maxPoints.Max {
		return nil, fmt.Errorf("the curve has %d points, above the limit of %d: %s", points, maxPoints.Max, maxPoints.Advice)
	}
	curve := make([]fixed.Amount, 0, points)
	for point := range strings.SplitSeq(text, "|") {
		var amount RoundedUp
		if err := amount.UnmarshalCSV(strings.TrimSpace(point)); err != nil && points == 1 {
			return nil, err
		} else if err != nil {
			return nil, fmt.Errorf("point %d: %w", len(curve)+1, err)
		}
		curve = append(curve, fixed.Amount(amount))
	}
	return curve, nil
}

// FormatCurve writes a curve as ParseCurve reads it.
func FormatCurve(curve []fixed.Amount) string {
	points := make([]string, len(curve))
	for t, amount := range curve {
		points[t] = amount.String()
	}
	return strings.Join(points, "|")
}

// isNumeric is true of a number or a curve, with either decimal mark.
func isNumeric(cell string) bool {
	first, _, _ := strings.Cut(cell, "|")
	return decimal.MatchString(strings.Replace(strings.TrimSpace(first), ",", ".", 1))
}
