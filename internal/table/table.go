// Package table reads delimited text files, however a spreadsheet or a database saved them: gzipped or not, with
// any usual encoding, separator and decimal mark, and with or without titles and a header. Its errors name the
// file, line and field, and say what to do.
//
// Read takes a Schema, which names the columns, and a Decoder, which converts one row.
// A file that no Schema describes is read record by record with a Reader.
package table

import (
	"errors"
	"slices"
	"strconv"
)

// Table is a file's valid rows, and the errors in its others.
type Table[T any] struct {
	File
	Rows []Row[T]
}

// Row is a valid row of a table.
type Row[T any] struct {
	At    Position
	Value T
	Tail  []string // the cells of the schema's Tail that are not empty
}

// File is the part of a Table that does not depend on the type of its rows.
type File struct {
	Schema Schema
	Layout Layout
	Units  []ColumnUnit // by column
	Path   string
	Digest string // empty if the file was not read
	Size   int    // of its text, in bytes

	Errors     Errors
	Incomplete bool // the ids of some rows, or all, could not be read

	top       []Record // the header, or else the first rows
	titles    []Record // the rows above the header
	badRowIDs []string
}

// Read reads a table, and collects its errors in the result. An empty path gives a table without rows.
func Read[T any](path string, schema Schema, decode Decoder[T]) *Table[T] {
	t := &Table[T]{File: File{Schema: schema, Layout: schema.defaultLayout(), Path: path}}
	t.Units = make([]ColumnUnit, len(t.Layout.Columns))
	if path == "" {
		return t
	}
	r, err := t.open()
	if err != nil {
		t.Errors.Add(err)
		t.Incomplete = true
		return t
	}
	t.readRows(r, decode)
	return t
}

// open sets the Layout, and returns a Reader at the first row of data.
func (f *File) open() (*Reader, *Error) {
	r, openErr := Open(f.Path, f.Schema.format())
	if openErr != nil {
		return nil, openErr
	}
	if f.Schema.CheckText != nil {
		if err := f.Schema.CheckText(r.text); err != nil {
			return nil, Position{File: f.Path}.Errorf("", "%v", err)
		}
	}
	top, hasHeader := r.top(f.Schema.isHeader)
	f.Digest, f.Size, f.top = r.Digest, r.Size(), top
	if !hasHeader {
		r.rewind(r.separator)
		return r, checkAligned(top, f.Schema.isHeader)
	}
	header := top[len(top)-1]
	layout, err := f.Schema.ParseHeader(header)
	f.top, f.Layout.HeaderLine = []Record{header}, header.Line
	if err != nil {
		return nil, header.Errorf("", "%v", err)
	}
	f.titles, f.Layout, f.Units = top[:len(top)-1], layout, make([]ColumnUnit, len(layout.Columns))
	return r, nil
}

func (t *Table[T]) readRows(r *Reader, decode Decoder[T]) {
	t.Rows = make([]Row[T], 0, r.RowsLeft(t.Schema.MaxRows, t.Schema.Name))
	t.findSizes(r)
	var marks DecimalMarks
	cells, tailCells := &Cells{Columns: t.Layout.Columns, units: t.Units, text: make([]string, len(t.Layout.Columns))}, 0
	for rec, more := r.Next(); more && !t.Errors.Full(); rec, more = r.Next() {
		tail, complete := t.arrange(rec, cells.text)
		id := cells.text[0]
		if !complete {
			t.badRowIDs = append(t.badRowIDs, id)
			continue
		}
		tailCells += len(tail)
		if limit := t.Schema.MaxTailCells; tailCells > limit.Max {
			r.Failure = rec.Errorf(t.Schema.Tail.Name(), "there are more than the limit of %d in all: %s", limit.Max, limit.Advice)
		}
		if r.AllowsDecimalCommas() {
			t.normalizeNumbers(&marks, rec.Position, cells.text)
		}
		t.noteExamples(rec.Position, cells.text)
		cells.bad = nil
		value := decode(cells)
		if len(cells.bad) == 0 {
			t.Rows = append(t.Rows, Row[T]{rec.Position, value, tail})
			continue
		}
		t.badRowIDs = append(t.badRowIDs, id)
		t.reportCells(rec, cells.bad)
		if len(t.Rows) == 0 && slices.ContainsFunc(cells.bad, t.isTextInExtra) {
			break // the column seems to be one of text, so every row would have the same error
		}
	}
	if r.Failure != nil {
		t.Errors.Add(r.Failure)
		t.Rows = nil
	}
	t.Errors.Add(marks.Ambiguous()...)
	t.Incomplete = t.Incomplete || len(t.Rows) == 0 && len(t.Errors) > 0
}

// arrange copies a record's fields to cells in the order of the columns. If the record has the
// wrong width it adds an error, but still copies what there is, so that the row's id is known.
func (f *File) arrange(rec Record, cells []string) (tail []string, complete bool) {
	l := &f.Layout
	minFields := slices.Max(l.FieldOf) + 1
	for c, k := range l.FieldOf {
		cells[c] = ""
		if k < len(rec.Fields) {
			cells[c] = rec.Fields[k]
		}
	}
	switch {
	case rec.SyntaxError != nil:
		f.Errors.Add(rec.SyntaxError)
		f.Incomplete = true
	case rec.Width == 1 && l.HeaderLine == 0 && rec.Line == f.top[0].Line:
		f.Errors.Addf(rec.Position, "", "the row holds only %s: write %s, or if it is a title, put that header below it", Quote(rec.Fields[0]), f.Schema.Header())
	case len(rec.Fields) < minFields:
		f.Errors.Addf(rec.Position, f.fieldName(len(rec.Fields)),
			"it is missing, as the row has %d of %d fields: write %s, or copy the file again if it is cut short", len(rec.Fields), minFields, f.Schema.spell(*l))
	case rec.Width > l.namedFields && f.Schema.Tail == nil:
		f.Errors.Addf(rec.Position, strconv.Itoa(rec.Width), "the row has %d fields, not %d: write %s", rec.Width, l.namedFields, f.Schema.spell(*l))
	default:
		for k, cell := range rec.Fields {
			if cell != "" && (k >= l.namedFields || l.isTail[k]) {
				tail = append(tail, cell)
			}
		}
		return tail, true
	}
	return nil, false
}

// fieldName is the name of the column in one of the layout's named fields.
func (f *File) fieldName(field int) string {
	if f.Layout.isTail[field] {
		return f.Schema.Tail.Name()
	}
	return f.Layout.Columns[slices.Index(f.Layout.FieldOf, field)].Name()
}

func (f *File) normalizeNumbers(marks *DecimalMarks, at Position, cells []string) {
	for c, column := range f.Layout.Columns {
		if column.Numeric {
			cells[c] = marks.Normalize(cells[c], at, column.Name())
		}
	}
}

// reportCells adds an error for each bad cell. A first row without
// any number may be a header with unknown names, so it gets only one for its numbers.
func (f *File) reportCells(rec Record, bad []cellError) {
	couldBeHeader := rec.Line == f.top[0].Line && rec.numbers() == 0
	for _, cell := range bad {
		column := f.Layout.Columns[cell.column]
		if couldBeHeader && column.Numeric {
			f.Errors.Addf(rec.Position, column.Name(), "%v; or if the row is a header, use the names %s", cell.err, f.Schema.Header())
			return
		}
		if f.isTextInExtra(cell) {
			f.Errors.Addf(rec.Position, column.Name(), "%v; or if the column is text, %s", cell.err, f.Schema.Extras.IfText)
		} else {
			f.Errors.Addf(rec.Position, column.Name(), "%v", cell.err)
		}
	}
}

func (f *File) isTextInExtra(cell cellError) bool {
	return f.Layout.Columns[cell.column].isExtra && errors.Is(cell.err, errNotNumber)
}

// HeaderPosition is the header's line, or the whole file if it has no header.
func (f *File) HeaderPosition() Position { return Position{f.Path, f.Layout.HeaderLine} }

// IsBlank reports whether the file has neither rows nor a header.
func (f *File) IsBlank() bool { return len(f.top) == 0 && !f.Incomplete }

// CheckTitles reports to errs each row above the header that CouldBeData, since it would be skipped as a title.
func (f *File) CheckTitles(errs *Errors, known ...*Index) {
	for _, row := range f.titles {
		if row.CouldBeData(known...) {
			errs.Addf(row.Position, "", "the row could be data, but the header is below it: move the row down, or remove it")
		}
	}
}
