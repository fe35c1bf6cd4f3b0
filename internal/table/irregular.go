package table

import "bytes"

// checkRegular compares a row with the text that it came from, and notes anything that a strict reader would refuse.
func (r *Reader) checkRegular(row Record, raw []byte) {
	plain := len(row.Fields) - 1
	for _, field := range row.Fields {
		plain += len(field)
	}
	line := bytes.TrimSuffix(bytes.TrimSuffix(raw, []byte("\n")), []byte("\r"))
	switch {
	case raw[0] == '\n' || raw[0] == '\r':
		r.NoteIrregular(row.Line-1, "a blank line")
	case row.Width == 0:
		r.NoteIrregular(row.Line, "a blank line")
	case row.Width < len(row.Fields):
		r.NoteIrregular(row.Line, "empty cells")
	case bytes.HasSuffix(line, []byte("\r")):
		r.NoteIrregular(row.Line, "more than one carriage return at its end")
	case len(line) != plain:
		r.NoteIrregular(row.Line, "spaces or quotes around a field")
	}
}

// NoteIrregular sets Irregular, unless it is set already.
func (r *Reader) NoteIrregular(line int, what string) {
	if r.Irregular == nil {
		r.Irregular = &Error{File: r.Path, Line: line, Cause: what}
	}
}
