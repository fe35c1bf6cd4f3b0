package table

import (
	"fmt"
	"slices"
	"strings"
)

// Layout says which columns one file has, and in which fields.
type Layout struct {
	HeaderLine int      // 0 if the file has no header
	Columns    []Column // those that the file's rows are decoded by
	FieldOf    []int    // by column: its index in a record, or -1 if the header leaves it out

	minFields   int    // that a record must have
	namedFields int    // any fields after these belong to the tail
	isTail      []bool // by named field
}

// defaultLayout is that of a file without a header.
func (s Schema) defaultLayout() Layout {
	n := len(s.Columns)
	l := Layout{Columns: s.Columns, minFields: n, namedFields: n, isTail: make([]bool, n)}
	for k := range n {
		l.FieldOf = append(l.FieldOf, k)
	}
	return l
}

// isHeader goes by names alone, so that a first row of data with a typo is never skipped as a header.
func (s Schema) isHeader(row Record) bool {
	known := 0
	for _, cell := range row.Leading() {
		if s.columnNamed(cell) >= 0 {
			known++
		}
	}
	return known >= 2 && row.numbers() == 0
}

// ParseHeader finds the schema's columns in a header.
func (s Schema) ParseHeader(row Record) (Layout, error) {
	l := Layout{
		HeaderLine: row.Line, Columns: s.Columns, FieldOf: slices.Repeat([]int{-1}, len(s.Columns)),
		namedFields: row.Width, isTail: make([]bool, row.Width),
	}
	for k, cell := range row.Fields[:row.Width] {
		switch c := s.columnNamed(cell); {
		case c >= 0 && l.FieldOf[c] >= 0:
			return l, fmt.Errorf("the header names %s twice: remove one", s.Columns[c].Name())
		case c >= 0:
			l.FieldOf[c], l.minFields = k, k+1
		case s.Tail != nil && s.Tail.IsNamed(strings.TrimRight(cell, "0123456789")):
			l.isTail[k] = true
		default:
			return l, fmt.Errorf("the header has the unknown column %s: remove it, or use the names %s", Quote(cell), s.Header())
		}
	}
	for c, column := range s.Columns {
		if l.FieldOf[c] < 0 && !column.Optional {
			return l, fmt.Errorf("the header has no column %s: use the names %s", column.Name(), s.Header())
		}
	}
	return l, nil
}

func (s Schema) columnNamed(cell string) int {
	return slices.IndexFunc(s.Columns, func(c Column) bool { return c.IsNamed(cell) })
}
