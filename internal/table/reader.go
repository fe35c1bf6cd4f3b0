package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"strings"
)

const maxRowBytes = 4 << 20

// Reader reads the records of a delimited file, however a spreadsheet saved it.
type Reader struct {
	Path   string
	Digest string // of the file, unpacked

	// Failure is why the reading ended early, if it did. A caller may set it to end the reading.
	Failure *Error
	// Irregular is the first departure from the strictest form of CSV, which has only
	// fields, commas and line ends. Its Cause is a noun phrase, such as "a blank line".
	Irregular *Error

	text      []byte
	separator rune
	source    *io.LimitedReader // so that no row, however it is quoted, can take all memory
	csv       *csv.Reader
}

// endMark is what Windows' copy puts after files that it joins.
const endMark = "\x1a"

// Open reads a file into memory and finds its separator.
func Open(path string, format Format) (*Reader, *Error) {
	file, err := readText(path, format.MaxBytes)
	if err != nil {
		return nil, err
	}
	r := &Reader{Path: path, Digest: file.Digest, text: bytes.TrimSuffix(file.Bytes, []byte(endMark))}
	lines := bytes.TrimRight(r.text, "\r\n")
	onlyCR := bytes.IndexByte(lines, '\n') < 0 && bytes.IndexByte(lines, '\r') >= 0 // Excel's "CSV (Macintosh)"
	if onlyCR {
		r.text = bytes.ReplaceAll(r.text, []byte("\r"), []byte("\n"))
	}
	r.rewind(r.findSeparator(format))
	if file.Marked {
		r.NoteIrregular(1, "a byte-order mark")
	}
	if len(r.text) < len(file.Bytes) {
		r.NoteIrregular(lineAt(r.text, len(r.text)), "an end-of-file mark")
	}
	if onlyCR {
		r.NoteIrregular(1, "a carriage return as its end")
	}
	if r.separator != ',' {
		r.NoteIrregular(1, "a separator other than a comma")
	}
	return r, nil
}

// Size is the length of the file's text in bytes.
func (r *Reader) Size() int { return len(r.text) }

// AllowsDecimalCommas reports whether the file's numbers need DecimalMarks.
func (r *Reader) AllowsDecimalCommas() bool { return r.separator != ',' }

func (r *Reader) rewind(separator rune) {
	r.separator, r.source, r.Failure, r.Irregular = separator, &io.LimitedReader{R: bytes.NewReader(r.text)}, nil, nil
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

// Next returns the next row that is not blank. It reports false after the last row, or a Failure.
func (r *Reader) Next() (Record, bool) {
	for r.Failure == nil {
		from := r.csv.InputOffset()
		r.source.N = maxRowBytes + 1
		fields, err := r.csv.Read()
		raw := r.text[from:r.csv.InputOffset()]
		if len(raw) > maxRowBytes {
			r.Failure = Position{r.Path, lineAt(r.text, int(from))}.Errorf("",
				"the row is above the limit of %d MiB: look for missing line ends, or an open quotation mark", maxRowBytes>>20)
			break
		}
		var row Record
		switch parseErr, bad := errors.AsType[*csv.ParseError](err); {
		case bad: // encoding/csv refuses spaces after a quoted field, so try again without them
			row.Position = Position{r.Path, parseErr.StartLine}
			again, _ := newCSV(bytes.NewReader(spacedQuotes.ReplaceAll(raw, []byte("$1"))), r.separator).ReadAll()
			if len(again) != 1 {
				row.raw, row.SyntaxError = string(raw), row.Errorf("", `a quotation mark is out of place: quote the whole field, and write "" for a mark inside it`)
				return row, true
			}
			fields = again[0]
		case err != nil:
			if len(raw) > 0 {
				r.NoteIrregular(lineAt(r.text, int(from)), "a blank line")
			}
			return Record{}, false
		default:
			row.File = r.Path
			row.Line, _ = r.csv.FieldPos(0)
		}
		row.Fields, row.Width = fields, trim(fields)
		if r.Irregular == nil {
			r.checkRegular(row, raw)
		}
		if from == 0 && strings.EqualFold(fields[0], "sep=") { // Excel's hint at the separator
			continue
		}
		if row.Width > 0 {
			return row, true
		}
	}
	return Record{}, false
}

// trim strips the space around each field, and returns the Width of their record.
func trim(fields []string) (width int) {
	fields[0] = strings.TrimPrefix(fields[0], "\ufeff") // where files were joined
	for k := range fields {
		fields[k] = strings.TrimSpace(fields[k])
		if fields[k] != "" {
			width = k + 1
		}
	}
	return width
}

// RowsLeft is an upper bound on the rows still to be read, for sizing a slice. If there are more
// than maxRows, it sets Failure, whose message calls the rows by rowsName, and returns 0.
func (r *Reader) RowsLeft(maxRows Limit, rowsName string) int {
	offset := int(r.csv.InputOffset())
	rows := lineAt(r.text[offset:], len(r.text)-offset)
	if rows <= maxRows.Max {
		return rows
	}
	rows = 0
	for line := range bytes.Lines(r.text[offset:]) {
		if len(bytes.TrimLeft(line, ",;\t \r\n\"")) > 0 {
			rows++
			if rows > maxRows.Max {
				r.Failure = Position{r.Path, lineAt(r.text, offset)}.Errorf("", "there are more %s than the limit of %d: %s", rowsName, maxRows.Max, maxRows.Advice)
				return 0
			}
		}
		offset += len(line)
	}
	return rows
}
