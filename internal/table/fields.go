package table

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// None is what kubectl prints in a cell that has no value.
const None = "<none>"

// These field types parse their cells strictly. With plain types, gocsv reads 3.9 as 3, 010 as 8 and an empty cell as 0.
type (
	// OptionalID is text without control characters. It may be empty.
	OptionalID string
	// ID is an OptionalID that must not be empty.
	ID string
	// Whole is a whole number, 0 or more.
	Whole int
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

// MarshalCSV implements gocsv.TypeMarshaller.
func (id OptionalID) MarshalCSV() (string, error) { return EscapeFormula(string(id)), nil }

// MarshalCSV implements gocsv.TypeMarshaller.
func (id ID) MarshalCSV() (string, error) { return EscapeFormula(string(id)), nil }

// MarshalCSV implements gocsv.TypeMarshaller.
func (w Whole) MarshalCSV() (string, error) { return strconv.Itoa(int(w)), nil }
