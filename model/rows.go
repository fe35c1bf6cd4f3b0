package model

import (
	"bytes"
	"encoding/csv"
	"errors"
	"math"
	"strconv"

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
	tableReader
	rows []row[T]
}

// tableReader is the part of a sheet that does not depend on its rows' type.
type tableReader struct {
	table        table
	path, digest string
	bytes        int
	filled       map[string]int // as in Source
	layout       layout
	first        []record // the header, or else the first rows, as they were written
	titles       []record // the rows above the header

	faults  faults
	spoiled []string // the ids of bad rows
	partial bool     // some rows, or all, gave no id
}

// read takes no path as no rows.
func (s *sheet[T]) read(path string, t table) {
	s.path, s.table, s.layout = path, t, t.plainLayout()
	if path == "" {
		return
	}
	recs := s.open()
	if s.partial = recs == nil; s.partial {
		return
	}
	s.rows = make([]row[T], 0, recs.expect(t.most, t.name))
	var marks marks
	converted, cells, links := make([]T, 1), make([]string, len(t.columns)), 0
	for rec, more := recs.next(); more && !s.faults.full(); rec, more = recs.next() {
		tail, fits := s.arrange(rec, cells)
		if links += len(tail); links > maxLinks {
			recs.failure = rec.fault(t.tail.names[0], "there are more than the limit of %d in all: split the jobs", maxLinks)
		}
		for c := 0; c < len(cells) && fits && recs.separator != ','; c++ {
			if t.columns[c].numeric {
				cells[c] = marks.read(cells[c], rec.place, t.columns[c].names[0])
			}
		}
		if id := cells[0]; fits && s.convert(rec, cells, &converted) {
			s.rows = append(s.rows, row[T]{rec.place, converted[0], tail})
		} else {
			s.spoiled = append(s.spoiled, id)
		}
	}
	if recs.failure != nil {
		s.faults.join(recs.failure)
		s.rows = nil
	}
	s.faults.join(marks.doubts()...)
	s.partial = s.partial || len(s.rows) == 0 && len(s.faults) > 0
}

// recordIn notes the file in the problem, if one was read.
func (s *sheet[T]) recordIn(p *Problem, flag string) {
	if s.digest != "" {
		p.Digests[flag], p.Sources[flag] = s.digest, Source{Path: s.path, Rows: len(s.rows), Bytes: s.bytes, Filled: s.filled}
	}
}

// open returns the rows below the header, if there is one, or nil after a fault.
func (r *tableReader) open() *records {
	const narrowest = 3 // no table has fewer columns, even with a header
	t := r.table
	least, most := narrowest, len(t.columns)
	if t.tail != nil {
		least, most = len(t.columns), math.MaxInt
	}
	recs, fault := openRecords(r.path, form{least, most, t.isHeader, nil})
	if fault != nil {
		r.faults.join(fault)
		return nil
	}
	if t.hasCurves && bytes.Count(recs.text, []byte("|")) > 2*maxPoints {
		r.faults.add(place{file: r.path}, "", "its rows times their points are above the limit of %d: split the fleet, or use longer slots", maxPoints)
		return nil
	}
	top, headed := recs.top(t.isHeader)
	r.digest, r.bytes, r.first = recs.digest, len(recs.text), top
	if !headed {
		recs.rewind(recs.separator)
		return recs
	}
	header := top[len(top)-1]
	layout, err := t.headerLayout(header)
	if r.first, r.layout = []record{header}, layout; err != nil {
		r.faults.add(header.place, "", "%v", err)
		return nil
	}
	r.titles = top[:len(top)-1]
	return recs
}

// arrange puts a row's cells in the table's order, and reports whether it has them all. The id is set in any case.
func (r *tableReader) arrange(rec record, cells []string) (tail []string, fits bool) {
	l := r.layout
	for c, k := range l.cell {
		if cells[c] = "0"; k >= 0 && k < len(rec.fields) {
			cells[c] = rec.fields[k]
		}
	}
	switch {
	case rec.broken != nil:
		r.faults.join(rec.broken)
		r.partial = true
	case rec.filled == 1 && l.header == 0 && rec.line == r.first[0].line:
		r.faults.add(rec.place, "", "the row holds only %s: write %s, or if it is a title, put that header below it", quote(rec.fields[0]), r.table.form())
	case len(rec.fields) < l.width:
		r.faults.add(rec.place, l.nameOf(r.table, len(rec.fields)),
			"it is missing, as the row has %d of %d fields: write %s, or copy the file again if it is cut short", len(rec.fields), l.width, r.table.form())
	case rec.filled > l.named && r.table.tail == nil:
		r.faults.add(rec.place, strconv.Itoa(rec.filled), "the row has %d fields, not %d: write %s", rec.filled, l.named, r.table.form())
	default:
		for k, cell := range rec.fields {
			if cell != "" && (k >= l.named || l.isTail[k]) {
				tail = append(tail, cell)
			}
		}
		return tail, true
	}
	return nil, false
}

// convert reports every bad field. gocsv stops at the first, so that one is replaced for another try.
func (r *tableReader) convert(rec record, cells []string, into any) bool {
	for tries := 0; ; tries++ {
		bad, ok := errors.AsType[*csv.ParseError](gocsv.UnmarshalCSVWithoutHeaders(oneRow(cells), into))
		if !ok {
			return tries == 0
		}
		c := bad.Column - 1
		if rec.line == r.first[0].line && rec.numbers() == 0 && r.table.columns[c].numeric {
			r.faults.add(rec.place, r.table.columns[c].names[0], "%v; or if the row is a header, use the names %s", bad.Err, r.table.form())
			return false
		}
		r.faults.add(rec.place, r.table.columns[c].names[0], "%v", bad.Err)
		cells[c] = "1"
	}
}

// oneRow is a gocsv.CSVReader.
type oneRow []string

func (r oneRow) Read() ([]string, error)      { return r, nil }
func (r oneRow) ReadAll() ([][]string, error) { return [][]string{r}, nil }
