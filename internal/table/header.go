package table

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Layout says which columns one file has, and in which fields.
type Layout struct {
	HeaderLine int      // 0 if the file has no header
	Columns    []Column // the schema's, and then the file's extra ones from left to right
	FieldOf    []int    // by column: its index in a record

	namedFields int    // any fields after these belong to the tail
	isTail      []bool // by named field
}

// Find returns the index of the column with this name, or -1.
func (l Layout) Find(name string) int { return columnNamed(l.Columns, name) }

func columnNamed(columns []Column, name string) int {
	return slices.IndexFunc(columns, func(c Column) bool { return c.IsNamed(name) })
}

// defaultLayout is that of a file without a header.
func (s Schema) defaultLayout() Layout {
	l := Layout{Columns: slices.Clone(s.Columns)}
	if s.Extras != nil {
		for _, name := range s.Extras.Default {
			l.Columns = append(l.Columns, SizeColumn(name))
		}
	}
	for k := range l.Columns {
		l.FieldOf = append(l.FieldOf, k)
	}
	l.namedFields, l.isTail = len(l.Columns), make([]bool, len(l.Columns))
	return l
}

// isHeader goes by names alone, so that a first row of data with a typo is never skipped as a header.
func (s Schema) isHeader(row Record) bool {
	known, columns := 0, s.defaultLayout().Columns
	for _, cell := range row.Leading() {
		if columnNamed(columns, cell) >= 0 {
			known++
		}
	}
	return known >= 2 && row.numbers() == 0
}

// ParseHeader finds the schema's columns in a header, and any extra ones.
func (s Schema) ParseHeader(row Record) (Layout, error) {
	if s.Extras != nil && row.Width > s.Extras.MaxColumns.Max {
		return Layout{}, fmt.Errorf("the header has %d columns, above the limit of %d: %s", row.Width, s.Extras.MaxColumns.Max, s.Extras.MaxColumns.Advice)
	}
	l := Layout{
		HeaderLine: row.Line, Columns: slices.Clone(s.Columns), FieldOf: slices.Repeat([]int{-1}, len(s.Columns)),
		namedFields: row.Width, isTail: make([]bool, row.Width),
	}
	for k, cell := range row.Fields[:row.Width] {
		switch c := l.Find(cell); {
		case c >= 0 && l.FieldOf[c] >= 0:
			return Layout{}, fmt.Errorf("the header names %s twice: remove one", l.Columns[c].Name())
		case c >= 0:
			l.FieldOf[c] = k
		case s.Tail != nil && s.Tail.IsNamed(strings.TrimRight(cell, "0123456789")):
			l.isTail[k] = true
		case s.Extras == nil:
			return Layout{}, fmt.Errorf("the header has the unknown column %s: remove it, or use the names %s", Quote(cell), s.Header())
		case !isValidName(cell):
			return Layout{}, fmt.Errorf("column %d of the header is named %s: remove it, or give it a name in UTF-8 of 1 to %d bytes, which is not a number", k+1, Quote(cell), maxNameBytes)
		default:
			l.Columns, l.FieldOf = append(l.Columns, s.Extras.column(cell)), append(l.FieldOf, k)
		}
	}
	if c := slices.Index(l.FieldOf, -1); c >= 0 {
		return Layout{}, fmt.Errorf("the header has no column %s: use the names %s", s.Columns[c].Name(), Schema{Columns: s.Columns, Tail: s.Tail}.Header())
	}
	return l, nil
}

// isValidName is true of a name that can be shown in messages and written to JSON.
func isValidName(name string) bool {
	return len(name) <= maxNameBytes && foldName(name) != "" && utf8.ValidString(name) && !strings.ContainsFunc(name, unicode.IsControl) && !isNumeric(name)
}

func (e *Extras) column(name string) Column {
	if c := columnNamed(e.Known, name); c >= 0 {
		return e.Known[c]
	}
	column := SizeColumn(name)
	column.isExtra = true
	return column
}
