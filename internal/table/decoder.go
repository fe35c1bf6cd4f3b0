package table

import (
	"encoding/csv"
	"errors"

	"github.com/gocarina/gocsv"
)

// Decoder converts a row's cells to a value, or lists every bad cell from left to right.
// There is one cell for each of the Layout's Columns, in their order. The slice is
// reused for the next row, so a Decoder may change it and must not keep it.
type Decoder[T any] func(cells []string) (T, []CellError)

// CellError is a cell that a Decoder could not convert.
type CellError struct {
	Column int // an index into the cells
	Err    error
}

// StructDecoder decodes rows of a fixed width, with one field of the struct T for each column.
// The result is not safe for concurrent use.
func StructDecoder[T any]() Decoder[T] {
	const validInAnyColumn = "1"
	decoded := make([]T, 1)
	return func(cells []string) (T, []CellError) {
		var bad []CellError
		for {
			parseErr, failed := errors.AsType[*csv.ParseError](gocsv.UnmarshalCSVWithoutHeaders(oneRow(cells), &decoded))
			if !failed {
				return decoded[0], bad
			}
			// gocsv stops at the first bad cell, so replace that one to find the next.
			column := parseErr.Column - 1
			bad = append(bad, CellError{column, parseErr.Err})
			cells[column] = validInAnyColumn
		}
	}
}

// oneRow is a gocsv.CSVReader.
type oneRow []string

func (r oneRow) Read() ([]string, error)      { return r, nil }
func (r oneRow) ReadAll() ([][]string, error) { return [][]string{r}, nil }
