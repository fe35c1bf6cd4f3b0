package model

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/gocarina/gocsv"
)

// row is a line of a table with its fields converted.
type row[T any] struct {
	at     place
	fields T
	tail   []string
}

// sheet is a table's good rows, and what is wrong with the others.
type sheet[T any] struct {
	path   string
	digest string
	rows   []row[T]
	faults faults
}

// read takes no path as no rows.
func (s *sheet[T]) read(path string, t table) {
	if s.path = path; path == "" {
		return
	}
	reader, err := openTable(path, t)
	if err != nil {
		s.faults = append(s.faults, err)
		return
	}
	s.digest, s.rows = reader.digest, make([]row[T], 0, reader.mostRows())
	converted := make([]T, 1)
	var lastID string
	for !s.faults.full() {
		rec, err := reader.next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			s.faults = append(s.faults, err)
			continue
		}
		at := place{path, rec.line}
		cells, tail, err := reader.arrange(rec)
		if err == nil {
			// One row at a time, because gocsv stops at the first bad field.
			err = gocsv.UnmarshalCSVWithoutHeaders(oneRow(cells), &converted)
		}
		if fieldErr, ok := errors.AsType[*csv.ParseError](err); ok {
			s.faults.add(at, t.columns[fieldErr.Column-1].names[0], "%v", fieldErr.Err)
		} else if err != nil {
			s.faults.add(at, "", "%v", err)
		} else {
			s.rows = append(s.rows, row[T]{at, converted[0], tail})
			lastID = cells[0]
		}
	}
	if totalLabel.MatchString(lastID) { // it would pass for a huge machine or task
		s.faults.add(s.rows[len(s.rows)-1].at, t.columns[0].names[0],
			"the last row, %s, looks like a spreadsheet's total: remove it, or move it up if it is data", quote(lastID))
	}
}

// oneRow is a gocsv.CSVReader.
type oneRow []string

func (r oneRow) Read() ([]string, error)      { return r, nil }
func (r oneRow) ReadAll() ([][]string, error) { return [][]string{r}, nil }

// tableReader is positioned after a file's header, if it has one.
type tableReader struct {
	*records
	table        table
	layout       layout
	decimalComma bool
}

var (
	totalLabel         = regexp.MustCompile(`(?i)^((grand |sub)?totals?|sum):?$`)
	surelyDecimalComma = regexp.MustCompile(`\d,(\d{1,2}|\d{4,})\b|\b0,\d`)
	maybeThousands     = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)
)

func openTable(path string, t table) (*tableReader, error) {
	const narrowest = 3 // no table has fewer columns, even with a header
	least, most := narrowest, len(t.columns)
	if t.tail != nil {
		least, most = len(t.columns), math.MaxInt
	}
	recs, err := openRecords(path, least, most)
	if err != nil {
		return nil, err
	}
	r := &tableReader{records: recs, table: t, layout: t.plainLayout()}
	r.decimalComma = r.separator != ',' && bytes.IndexByte(r.text, ',') >= 0 && surelyDecimalComma.Match(r.text)

	first, err := r.next()
	for err == nil && first.filled == 1 { // a title, if a header follows
		first, err = r.next()
	}
	if err != nil || !t.isHeader(first) {
		r.csv = newCSV(r.text, r.separator)
		return r, nil //nolint:nilerr // the rows are read again, and it is reported then
	}
	if r.layout, err = t.headerLayout(first); err != nil {
		return nil, &InputError{File: path, Line: first.line, Cause: err.Error()}
	}
	return r, nil
}

// arrange puts a row's cells in the table's order, with decimal points.
func (r *tableReader) arrange(rec record) (cells, tail []string, err error) {
	l := r.layout
	if rec.filled == 1 {
		return nil, nil, fmt.Errorf("the row holds only %s: write %s, or if it is a title, put that header below it",
			quote(rec.fields[0]), r.table.form())
	}
	if len(rec.fields) < l.width {
		return nil, nil, fmt.Errorf("the row has %d of %d fields: write %s", len(rec.fields), l.width, r.table.form())
	}
	if rec.filled > l.named && r.table.tail == nil {
		return nil, nil, fmt.Errorf("the row has %d fields, not %d: write %s", rec.filled, l.named, r.table.form())
	}
	cells = make([]string, len(l.cell))
	for c, k := range l.cell {
		if cells[c] = "0"; k >= 0 {
			cells[c] = rec.fields[k]
		}
		if r.table.columns[c].numeric && r.separator != ',' {
			if cells[c], err = r.withDecimalPoints(cells[c]); err != nil {
				return nil, nil, &csv.ParseError{Column: c + 1, Err: err}
			}
		}
	}
	for k, cell := range rec.fields {
		if cell != "" && (k >= l.named || slices.Contains(l.tail, k)) {
			tail = append(tail, cell)
		}
	}
	return cells, tail, nil
}

// withDecimalPoints refuses 1,024 or 1.024 unless its mark is the file's decimal mark.
func (r *tableReader) withDecimalPoints(cell string) (string, error) {
	otherMark := ","
	if r.decimalComma {
		otherMark = "."
	}
	for number := range strings.SplitSeq(cell, "|") {
		if strings.Contains(number, otherMark) && maybeThousands.MatchString(strings.TrimSpace(number)) {
			return "", fmt.Errorf("%s could be a decimal or thousands: save with decimal points and no thousands marks", number)
		}
	}
	return strings.ReplaceAll(cell, ",", "."), nil
}
