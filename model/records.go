package model

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"strings"
)

// record is a row that has something in it.
type record struct {
	line   int
	fields []string // trimmed; good until the next record is read
	filled int      // fields up to the last one that is not empty
}

// records reads the rows of a table or plan, however a spreadsheet saved it.
type records struct {
	path      string
	digest    string
	text      []byte
	separator rune
	csv       *csv.Reader

	// irregular is the first thing seen that the contest's judge would not read.
	irregular *InputError
}

// openRecords reads a file whose rows should have from least to most fields.
func openRecords(path string, least, most int) (*records, error) {
	file, err := ReadText(path)
	if err != nil {
		return nil, err
	}
	text := file.Bytes
	onlyCR := bytes.IndexByte(text, '\n') < 0 && bytes.IndexByte(text, '\r') >= 0 // Excel's "CSV (Macintosh)"
	if onlyCR {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	r := &records{path: path, digest: file.Digest, text: text, separator: findSeparator(text, least, most)}
	r.csv = newCSV(text, r.separator)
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

func newCSV(text []byte, separator rune) *csv.Reader {
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.ReuseRecord = true
	reader.TrimLeadingSpace = separator != '\t' // it would swallow empty fields between tabs
	return reader
}

// findSeparator picks the one that gives most of the first rows a fitting width.
func findSeparator(text []byte, least, most int) rune {
	const sampleRows = 20
	best, bestFitting := ',', 0
	for _, separator := range ",;\t" {
		reader, fitting := newCSV(text, separator), 0
		for range sampleRows {
			fields, err := reader.Read()
			if err == nil && len(fields) >= least && trim(fields) <= most {
				fitting++
			}
		}
		if fitting > bestFitting {
			best, bestFitting = separator, fitting
		}
	}
	return best
}

// trim strips the space around each field, and counts up to the last that is not empty.
func trim(fields []string) (filled int) {
	for k := range fields {
		if fields[k] = strings.TrimSpace(fields[k]); fields[k] != "" {
			filled = k + 1
		}
	}
	return filled
}

// next returns io.EOF after the last row, and an *InputError for a row that
// is not CSV. Reading may go on after that.
func (r *records) next() (record, error) {
	for {
		from := r.csv.InputOffset()
		fields, err := r.csv.Read()
		raw := r.text[from:r.csv.InputOffset()]
		if err != nil {
			return record{}, r.failure(err, raw)
		}
		row := record{fields: fields, filled: trim(fields)}
		row.line, _ = r.csv.FieldPos(0)
		if r.irregular == nil {
			r.noteForm(row, raw)
		}
		if from == 0 && strings.EqualFold(fields[0], "sep=") { // Excel's hint at the separator
			continue
		}
		if row.filled > 0 {
			return row, nil
		}
	}
}

func (r *records) failure(err error, raw []byte) error {
	if parseErr, ok := errors.AsType[*csv.ParseError](err); ok {
		return &InputError{File: r.path, Line: parseErr.StartLine,
			Cause: `a quotation mark is out of place: quote the whole field, and write "" for a mark inside it`}
	}
	if errors.Is(err, io.EOF) && len(raw) > 0 {
		r.note(bytes.Count(r.text[:len(r.text)-len(raw)], []byte("\n"))+1, "a blank line")
	}
	return err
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

// mostRows is enough room for a slice of the rows, within reason.
func (r *records) mostRows() int {
	const shortestRow = len("a,b,c\n")
	return min(bytes.Count(r.text, []byte("\n"))+1, len(r.text)/shortestRow, 1<<21)
}

func (r *records) note(line int, what string) {
	if r.irregular == nil {
		r.irregular = &InputError{File: r.path, Line: line, Cause: what}
	}
}
