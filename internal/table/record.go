package table

import (
	"slices"
	"strings"
)

// Record is a row of a file as text.
type Record struct {
	Position
	Fields []string // trimmed; valid until the next record is read
	Width  int      // the number of fields, without the empty ones at the end

	// SyntaxError is set if the row is not CSV. It then has no Fields.
	SyntaxError *Error
	raw         string // the text of a row with a SyntaxError
}

// clone keeps only a few of the empty fields at the end, of which a row may have millions.
func (row Record) clone() Record {
	const maxEmptyFields = 16
	row.Fields = slices.Clone(row.Fields[:min(len(row.Fields), row.Width+maxEmptyFields)])
	return row
}

// leadingFields are enough to tell what a row is. It may have millions.
const leadingFields = 200

// Leading returns the first fields, enough to tell a header from a title or from data.
func (row Record) Leading() []string { return row.Fields[:min(row.Width, leadingFields)] }

// numbers counts the leading fields that are numeric.
func (row Record) numbers() (n int) {
	for _, cell := range row.Leading() {
		if isNumeric(cell) {
			n++
		}
	}
	return n
}

// Pattern has a letter for each of the first maxFields fields: n for a number, c for a curve and t for other text.
func (row Record) Pattern(maxFields int) string {
	var kinds strings.Builder
	for _, cell := range row.Fields[:min(row.Width, maxFields)] {
		switch {
		case !isNumeric(cell):
			kinds.WriteByte('t')
		case strings.Contains(cell, "|"):
			kinds.WriteByte('c')
		default:
			kinds.WriteByte('n')
		}
	}
	return kinds.String()
}

// CouldBeData tells a row of data, even a mistyped one, from a title: by its numbers, by a known id,
// or by having no prose. known are the ids that the table's rows refer to, if they refer to any.
func (row Record) CouldBeData(known ...*Index) bool {
	words := strings.FieldsFunc(strings.Join(append(slices.Clip(row.Leading()), row.raw), ","), func(r rune) bool { return strings.ContainsRune(",;\t\"\r\n", r) })
	numbers, prose := 0, false
	for _, word := range words[:min(len(words), leadingFields)] {
		if len(words) > 1 && slices.ContainsFunc(known, func(ids *Index) bool { return ids.Has(strings.TrimSpace(word)) }) {
			return true
		}
		prose = prose || strings.Contains(word, " ")
		if isNumeric(word) {
			numbers++
		}
	}
	return len(words) > 2 && (numbers > 1 || !prose && numbers+len(known) > 0)
}
