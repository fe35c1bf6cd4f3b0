package model

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// These types give gocsv strict fields. With plain ones it reads 3.9 as 3,
// 010 as 8 and an empty cell as 0.
type (
	optionalName string
	name         string
	whole        int
	demand       Amount // rounded up, so that a plan never needs more than it was checked for
	capacity     Amount // rounded down, for the same reason
	curve        []Amount
)

func (n *optionalName) UnmarshalCSV(text string) error {
	if strings.ContainsFunc(text, unicode.IsControl) {
		return fmt.Errorf("%s holds a control character: remove it", quote(text))
	}
	*n = optionalName(strings.Clone(text)) // or it would keep its whole row in memory
	return nil
}

func (n *name) UnmarshalCSV(text string) error {
	if text == "" {
		return errors.New("it is empty: write an id")
	}
	return (*optionalName)(n).UnmarshalCSV(text)
}

func (w *whole) UnmarshalCSV(text string) error {
	n, err := parseWhole(text)
	*w = whole(n)
	return err
}

func (d *demand) UnmarshalCSV(text string) error {
	amount, exact, err := parseAmount(text)
	if !exact {
		amount++
	}
	*d = demand(amount)
	return err
}

func (c *capacity) UnmarshalCSV(text string) error {
	amount, err := ParseAmount(text)
	*c = capacity(amount)
	return err
}

func (c *curve) UnmarshalCSV(text string) error {
	points := strings.Count(text, "|") + 1
	if points > MaxSlots {
		return fmt.Errorf("the curve has %d points, above the limit of %d: use longer slots", points, MaxSlots)
	}
	*c = make(curve, 0, points)
	for point := range strings.SplitSeq(text, "|") {
		var d demand
		if err := d.UnmarshalCSV(strings.TrimSpace(point)); err != nil && points == 1 {
			return err
		} else if err != nil {
			return fmt.Errorf("point %d: %w", len(*c)+1, err)
		}
		*c = append(*c, Amount(d))
	}
	return nil
}

func (n optionalName) MarshalCSV() (string, error) { return asCell(string(n)), nil }
func (n name) MarshalCSV() (string, error)         { return asCell(string(n)), nil }
func (w whole) MarshalCSV() (string, error)        { return strconv.Itoa(int(w)), nil }
func (d demand) MarshalCSV() (string, error)       { return Amount(d).String(), nil }
func (c capacity) MarshalCSV() (string, error)     { return Amount(c).String(), nil }

func (c curve) MarshalCSV() (string, error) {
	points := make([]string, len(c))
	for t, amount := range c {
		points[t] = amount.String()
	}
	return strings.Join(points, "|"), nil
}
