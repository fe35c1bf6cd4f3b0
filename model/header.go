package model

import (
	"fmt"
	"slices"
	"strings"
)

// layout says where a file has a table's columns.
type layout struct {
	header int    // its line, or 0
	cell   []int  // for each column, or -1 if it is left out
	width  int    // cells that a row must have
	named  int    // cells after these are the tail
	isTail []bool // by named cell
}

// plainLayout is that of a file without a header.
func (t table) plainLayout() layout {
	l := layout{width: len(t.columns), named: len(t.columns), isTail: make([]bool, len(t.columns))}
	for k := range t.columns {
		l.cell = append(l.cell, k)
	}
	return l
}

// nameOf is the column in a cell below the width.
func (l layout) nameOf(t table, cell int) string {
	if l.isTail[cell] {
		return t.tail.names[0]
	}
	return t.columns[slices.Index(l.cell, cell)].names[0]
}

// isHeader goes by names alone, so that a typo in a first row of data is never skipped.
func (t table) isHeader(row record) bool {
	known := 0
	for _, cell := range row.lead() {
		if t.columnNamed(cell) >= 0 {
			known++
		}
	}
	return known >= 2 && row.numbers() == 0
}

func (t table) headerLayout(row record) (layout, error) {
	l := layout{header: row.line, cell: slices.Repeat([]int{-1}, len(t.columns)), named: row.filled, isTail: make([]bool, row.filled)}
	for k, cell := range row.fields[:row.filled] {
		switch c := t.columnNamed(cell); {
		case c >= 0 && l.cell[c] >= 0:
			return l, fmt.Errorf("the header names %s twice: remove one", t.columns[c].names[0])
		case c >= 0:
			l.cell[c], l.width = k, k+1
		case t.tail != nil && t.tail.isNamed(strings.TrimRight(cell, "0123456789")):
			l.isTail[k] = true
		default:
			return l, fmt.Errorf("the header has the unknown column %s: remove it, or use the names %s", quote(cell), t.form())
		}
	}
	for c, column := range t.columns {
		if l.cell[c] < 0 && !column.optional {
			return l, fmt.Errorf("the header has no column %s: use the names %s", column.names[0], t.form())
		}
	}
	return l, nil
}

func (t table) columnNamed(cell string) int {
	return slices.IndexFunc(t.columns, func(c column) bool { return c.isNamed(cell) })
}

var withoutPunctuation = strings.NewReplacer(" ", "", "_", "", "-", "", "#", "")

// isNamed ignores case, punctuation and a closing "id" or "name", so "Machine ID" is "machine".
func (c column) isNamed(cell string) bool {
	const longestName = 40
	if len(cell) > longestName {
		return false
	}
	cell = withoutPunctuation.Replace(strings.ToLower(cell))
	return slices.ContainsFunc(c.names, func(name string) bool {
		name = withoutPunctuation.Replace(name)
		return cell == name || cell == name+"id" || cell == name+"name"
	})
}

// form spells out a row for a message.
func (t table) form() string {
	var names []string
	for _, c := range t.columns {
		names = append(names, c.names[0])
	}
	if t.tail != nil {
		names = append(names, t.tail.names[0]+"...")
	}
	return strings.Join(names, ",")
}
