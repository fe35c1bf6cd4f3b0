package model

import "bytes"

// noteForm compares a row with the text that it came from, for what the contest's judge would not read.
func (r *records) noteForm(row record, raw []byte) {
	plain := len(row.fields) - 1
	for _, field := range row.fields {
		plain += len(field)
	}
	line := bytes.TrimSuffix(bytes.TrimSuffix(raw, []byte("\n")), []byte("\r"))
	switch {
	case raw[0] == '\n' || raw[0] == '\r':
		r.note(row.line-1, "a blank line")
	case row.filled == 0:
		r.note(row.line, "a blank line")
	case row.filled < len(row.fields):
		r.note(row.line, "empty cells")
	case bytes.HasSuffix(line, []byte("\r")):
		r.note(row.line, "more than one carriage return at its end")
	case len(line) != plain:
		r.note(row.line, "spaces or quotes around a field")
	}
}

func (r *records) note(line int, what string) {
	if r.irregular == nil {
		r.irregular = &InputError{File: r.path, Line: line, Cause: what}
	}
}
