package table

import (
	"encoding/csv"
	"errors"

	"github.com/gocarina/gocsv"

	"place/internal/fixed"
)

// Decoder converts a row's cells to a value. The value is dropped if any cell was bad.
type Decoder[T any] func(*Cells) T

// Cells is a row, with one cell for each of the Layout's Columns. Its methods take a column's index,
// and record an error if the cell is bad. It is reused for the next row.
type Cells struct {
	Columns []Column

	units []ColumnUnit
	text  []string
	bad   []cellError
}

type cellError struct {
	column int
	err    error
}

// Parse reads a cell with any function.
func Parse[V any](c *Cells, column int, parse func(text string) (V, error)) V {
	value, err := parse(c.text[column])
	if err != nil {
		c.bad = append(c.bad, cellError{column, err})
	}
	return value
}

// ID reads an id.
func (c *Cells) ID(column int) ID {
	return Parse(c, column, func(text string) (id ID, err error) {
		err = id.UnmarshalCSV(text)
		return id, err
	})
}

// RoundedUp reads a quantity, and rounds it up to millionths, or to bytes in a column of sizes.
func (c *Cells) RoundedUp(column int) fixed.Amount {
	return Parse(c, column, c.notation(column).roundUp)
}

// RoundedDown is like RoundedUp.
func (c *Cells) RoundedDown(column int) fixed.Amount {
	return Parse(c, column, c.notation(column).roundDown)
}

// Curve reads quantities that are separated by "|", and rounds each up.
func (c *Cells) Curve(column int, maxPoints Limit) []fixed.Amount {
	return Parse(c, column, func(text string) ([]fixed.Amount, error) { return c.notation(column).curve(text, maxPoints) })
}

func (c *Cells) notation(column int) notation {
	if c.units[column].Sized {
		return sizes
	}
	return plain
}

// StructDecoder decodes rows of a fixed width, with one field of the struct T for each column.
// The result is not safe for concurrent use.
func StructDecoder[T any]() Decoder[T] {
	const validInAnyColumn = "1"
	decoded := make([]T, 1)
	return func(c *Cells) T {
		for {
			parseErr, failed := errors.AsType[*csv.ParseError](gocsv.UnmarshalCSVWithoutHeaders(oneRow(c.text), &decoded))
			if !failed {
				return decoded[0]
			}
			// gocsv stops at the first bad cell, so replace that one to find the next.
			column := parseErr.Column - 1
			c.bad = append(c.bad, cellError{column, parseErr.Err})
			c.text[column] = validInAnyColumn
		}
	}
}

// oneRow is a gocsv.CSVReader.
type oneRow []string

func (r oneRow) Read() ([]string, error)      { return r, nil }
func (r oneRow) ReadAll() ([][]string, error) { return [][]string{r}, nil }
