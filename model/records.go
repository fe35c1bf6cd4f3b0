package model

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
)

// record is a row that has something in it.
type record struct {
	place
	fields []string    // trimmed; good until the next record is read
	filled int         // fields up to the last one that is not empty
	broken *InputError // if the row is not CSV; it then has no fields
}

func (row record) clone() record {
	const padding = 16 // is more than any table has columns
	row.fields = slices.Clone(row.fields[:min(len(row.fields), row.filled+padding)])
	return row
}

// namesAny reports whether a row holds one of some ids, as a title would not.
func (row record) namesAny(ids *index) bool { return slices.ContainsFunc(row.fields, ids.has) }

// lead is enough of a row to tell what it is. A row may have millions of fields.
func (row record) lead() []string { return row.fields[:min(row.filled, 2*maxLabels)] }

func (row record) numbers() (n int) {
	for _, cell := range row.lead() {
		if isNumeric(cell) {
			n++
		}
	}
	return n
}

// records reads the rows of a table or plan, however a spreadsheet saved it.
type records struct {
	path      string
	digest    string
	text      []byte
	separator rune
	source    *io.LimitedReader // so that no row, however it is quoted, can take all memory
	csv       *csv.Reader

	// failure is why the reading ended early, if it did.
	failure *InputError
	// irregular is the first thing seen that the contest's judge would not read.
	irregular *InputError
}

// openRecords reads a file whose rows should have from least to most fields.
func openRecords(path string, least, most int) (*records, *InputError) {
	file, fault := readText(path)
	if fault != nil {
		return nil, fault
	}
	r := &records{path: path, digest: file.Digest, text: file.Bytes}
	onlyCR := bytes.IndexByte(r.text, '\n') < 0 && bytes.IndexByte(r.text, '\r') >= 0 // Excel's "CSV (Macintosh)"
	if onlyCR {
		r.text = bytes.ReplaceAll(r.text, []byte("\r"), []byte("\n"))
	}
	r.rewind(r.findSeparator(least, most))
	if file.Marked {
		r.note(1, "a byte-order mark")
	}
	if onlyCR {
		r.note(1, "a carriage return as its end")
	}
	if r.separator != ',' {
		r.note(1, "a separator other than a comma")
	}
	return r, nil
}

func (r *records) rewind(separator rune) {
	r.separator, r.source, r.failure, r.irregular = separator, &io.LimitedReader{R: bytes.NewReader(r.text)}, nil, nil
	r.csv = csv.NewReader(r.source)
	r.csv.Comma = separator
	r.csv.FieldsPerRecord = -1
	r.csv.ReuseRecord = true
	r.csv.TrimLeadingSpace = separator != '\t' // it would swallow empty fields between tabs
}

// topRows is how many show a file's separator, and may stand above its header.
const topRows = 20

// top reads the first rows, or up to one that is the last wanted.
func (r *records) top(isLast func(record) bool) (rows []record, found bool) {
	for len(rows) < topRows && !found {
		row, more := r.next()
		if !more {
			break
		}
		rows, found = append(rows, row.clone()), isLast(row)
	}
	return rows, found
}

// findSeparator picks the one that gives the first rows a fitting width, and most numbers: decimal commas can give that width too.
func (r *records) findSeparator(least, most int) rune {
	best, bestScore := ',', []int{0, 0}
	for _, separator := range ",;\t" {
		r.rewind(separator)
		rows, _ := r.top(func(record) bool { return false })
		sense, fields := 0, 0
		for _, row := range rows {
			if fields += len(row.fields); len(row.fields) >= least && row.filled <= most {
				sense += 1 + row.numbers()
			}
		}
		if score := []int{sense, fields}; slices.Compare(score, bestScore) > 0 {
			best, bestScore = separator, score
		}
	}
	return best
}

// next is false after the last row, or a failure.
func (r *records) next() (record, bool) {
	for r.failure == nil {
		from := r.csv.InputOffset()
		r.source.N = maxRowBytes + 1
		fields, err := r.csv.Read()
		raw := r.text[from:r.csv.InputOffset()]
		if len(raw) > maxRowBytes {
			r.failure = place{r.path, lineAt(r.text, int(from))}.fault("",
				"the row is above the limit of %d MiB: look for missing line ends, or an open quotation mark", maxRowBytes>>20)
			break
		}
		if parseErr, ok := errors.AsType[*csv.ParseError](err); ok {
			at := place{r.path, parseErr.StartLine}
			return record{place: at, broken: at.fault("", `a quotation mark is out of place: quote the whole field, and write "" for a mark inside it`)}, true
		}
		if err != nil {
			if len(raw) > 0 {
				r.note(lineAt(r.text, int(from)), "a blank line")
			}
			break
		}
		line, _ := r.csv.FieldPos(0)
		row := record{place: place{r.path, line}, fields: fields, filled: trim(fields)}
		if r.irregular == nil {
			r.noteForm(row, raw)
		}
		if from == 0 && strings.EqualFold(fields[0], "sep=") { // Excel's hint at the separator
			continue
		}
		if row.filled > 0 {
			return row, true
		}
	}
	return record{}, false
}

// trim strips the space around each field, and counts up to the last that is not empty.
func trim(fields []string) (filled int) {
	fields[0] = strings.TrimPrefix(fields[0], "\ufeff") // where files were joined
	for k := range fields {
		if fields[k] = strings.TrimSpace(fields[k]); fields[k] != "" {
			filled = k + 1
		}
	}
	return filled
}

// noteForm compares a row with the text that it came from.
func (r *records) noteForm(row record, raw []byte) {
	plain := len(row.fields) - 1
	for _, field := range row.fields {
		plain += len(field)
	}
	switch {
	case raw[0] == '\n' || raw[0] == '\r':
		r.note(row.line-1, "a blank line")
	case row.filled == 0:
		r.note(row.line, "a blank line")
	case row.filled < len(row.fields):
		r.note(row.line, "empty cells")
	case len(bytes.TrimRight(raw, "\r\n")) != plain:
		r.note(row.line, "spaces or quotes around a field")
	}
}

func (r *records) note(line int, what string) {
	if r.irregular == nil {
		r.irregular = &InputError{File: r.path, Line: line, Cause: what}
	}
}

// expect fails at once if more than so many rows are left, and is otherwise room enough for a slice of them.
func (r *records) expect(most int, what string) int {
	offset := int(r.csv.InputOffset())
	rows := lineAt(r.text[offset:], len(r.text)-offset)
	if rows <= most {
		return rows
	}
	rows = 0
	for line := range bytes.Lines(r.text[offset:]) {
		if len(bytes.TrimLeft(line, ",;\t \r\n\"")) > 0 {
			if rows++; rows > most {
				r.failure = place{r.path, lineAt(r.text, offset)}.fault("", "there are more %s than the limit of %d: split the fleet", what, most)
				return 0
			}
		}
		offset += len(line)
	}
	return rows
}
