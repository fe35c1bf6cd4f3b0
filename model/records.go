package model

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
)

// record is a row that has something in it.
type record struct {
	place
	fields []string    // trimmed; good until the next record is read
	filled int         // fields up to the last one that is not empty
	broken *InputError // if the row is not CSV; it then has no fields,
	raw    string      // but this text
}

func (row record) clone() record {
	const padding = 16 // is more than any table has columns
	row.fields = slices.Clone(row.fields[:min(len(row.fields), row.filled+padding)])
	return row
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

// endMark is what Windows' copy puts after files that it joins.
const endMark = "\x1a"

func openRecords(path string, f form) (*records, *InputError) {
	file, fault := readText(path)
	if fault != nil {
		return nil, fault
	}
	r := &records{path: path, digest: file.Digest, text: bytes.TrimSuffix(file.Bytes, []byte(endMark))}
	lines := bytes.TrimRight(r.text, "\r\n")
	onlyCR := bytes.IndexByte(lines, '\n') < 0 && bytes.IndexByte(lines, '\r') >= 0 // Excel's "CSV (Macintosh)"
	if onlyCR {
		r.text = bytes.ReplaceAll(r.text, []byte("\r"), []byte("\n"))
	}
	r.rewind(r.findSeparator(f))
	if file.Marked {
		r.note(1, "a byte-order mark")
	}
	if len(r.text) < len(file.Bytes) {
		r.note(lineAt(r.text, len(r.text)), "an end-of-file mark")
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
	r.csv = newCSV(r.source, separator)
}

func newCSV(source io.Reader, separator rune) *csv.Reader {
	reader := csv.NewReader(source)
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.ReuseRecord = true
	reader.TrimLeadingSpace = separator != '\t' // it would swallow empty fields between tabs
	return reader
}

var spacedQuotes = regexp.MustCompile(` *("(?:[^"]|"")*") *`)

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
		var row record
		switch parseErr, bad := errors.AsType[*csv.ParseError](err); {
		case bad: // the library takes no space after a quoted field
			row.place = place{r.path, parseErr.StartLine}
			again, _ := newCSV(bytes.NewReader(spacedQuotes.ReplaceAll(raw, []byte("$1"))), r.separator).ReadAll()
			if len(again) != 1 {
				row.raw, row.broken = string(raw), row.fault("", `a quotation mark is out of place: quote the whole field, and write "" for a mark inside it`)
				return row, true
			}
			fields = again[0]
		case err != nil:
			if len(raw) > 0 {
				r.note(lineAt(r.text, int(from)), "a blank line")
			}
			return record{}, false
		default:
			row.file = r.path
			row.line, _ = r.csv.FieldPos(0)
		}
		row.fields, row.filled = fields, trim(fields)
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
