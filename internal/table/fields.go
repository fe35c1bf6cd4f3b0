package table

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"place/internal/fixed"
)

// These field types parse their cells strictly. With plain types, gocsv reads 3.9 as 3, 010 as 8 and an empty cell as 0.
type (
	// OptionalID is text without control characters. It may be empty.
	OptionalID string
	// ID is an OptionalID that must not be empty.
	ID string
	// Whole is a whole number, 0 or more.
	Whole int
	// RoundedUp is an amount, rounded up to millionths.
	RoundedUp fixed.Amount
	// RoundedDown is an amount, rounded down to millionths.
	RoundedDown fixed.Amount
)

// UnmarshalCSV implements gocsv.TypeUnmarshaller.
func (id *OptionalID) UnmarshalCSV(text string) error {
	if strings.ContainsFunc(text, unicode.IsControl) {
		return fmt.Errorf("%s holds a control character: remove it", Quote(text))
	}
	*id = OptionalID(strings.Clone(text)) // or it would keep its whole row in memory
	return nil
}

// UnmarshalCSV implements gocsv.TypeUnmarshaller.
func (id *ID) UnmarshalCSV(text string) error {
	if text == "" {
		return errors.New("it is empty: write an id")
	}
	return (*OptionalID)(id).UnmarshalCSV(text)
}

// UnmarshalCSV implements gocsv.TypeUnmarshaller.
func (w *Whole) UnmarshalCSV(text string) error {
	n, err := ParseWhole(text)
	*w = Whole(n)
	return err
}

// UnmarshalCSV implements gocsv.TypeUnmarshaller.
func (a *RoundedUp) UnmarshalCSV(text string) error {
	amount, exact, err := parseAmount(text)
	if !exact {
		amount++
	}
	*a = RoundedUp(amount)
	return err
}

// UnmarshalCSV implements gocsv.TypeUnmarshaller.
func (a *RoundedDown) UnmarshalCSV(text string) error {
	amount, err := ParseAmount(text)
	*a = RoundedDown(amount)
	return err
}

// MarshalCSV implements gocsv.TypeMarshaller.
func (id OptionalID) MarshalCSV() (string, error) { return EscapeFormula(string(id)), nil }

// MarshalCSV implements gocsv.TypeMarshaller.
func (id ID) MarshalCSV() (string, error) { return EscapeFormula(string(id)), nil }

// MarshalCSV implements gocsv.TypeMarshaller.
func (w Whole) MarshalCSV() (string, error) { return strconv.Itoa(int(w)), nil }

// MarshalCSV implements gocsv.TypeMarshaller.
func (a RoundedUp) MarshalCSV() (string, error) { return fixed.Amount(a).String(), nil }

// MarshalCSV implements gocsv.TypeMarshaller.
func (a RoundedDown) MarshalCSV() (string, error) { return fixed.Amount(a).String(), nil }
