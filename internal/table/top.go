package table

import (
	"cmp"
	"slices"
)

// TopRows is how many rows are read to find a file's separator. Its titles and header must be among them.
const TopRows = 20

// top reads TopRows rows, or stops after the first for which isLast is true.
func (r *Reader) top(isLast func(Record) bool) (rows []Record, found bool) {
	for len(rows) < TopRows && !found {
		row, more := r.Next()
		if !more {
			break
		}
		rows, found = append(rows, row.clone()), isLast(row)
	}
	return rows, found
}

// Format says what a file's rows should look like, from which Open infers its separator.
type Format struct {
	MaxBytes             Limit // in the file, unpacked
	MinFields, MaxFields int
	IsHeader             func(Record) bool
	IsKnownID            func(id string) bool // optional, for rows that refer to ids from another file
}

// findSeparator tries each separator on the top rows. It prefers, in this order: the widest header, the most rows with
// known ids, the most rows of a valid width plus their numbers, and the most fields. The numbers count because
// splitting at decimal commas can give a valid width too.
func (r *Reader) findSeparator(format Format) rune {
	best, bestScore := ',', []int{0, 0, 0, 0}
	for _, separator := range ",;\t" {
		r.rewind(separator)
		rows, _ := r.top(func(Record) bool { return false })
		headerWidth, known, plausible, fields := 0, 0, 0, 0
		for _, row := range rows {
			fields += len(row.Fields)
			if len(row.Fields) >= format.MinFields && row.Width <= format.MaxFields {
				plausible += 1 + row.numbers()
			}
			if format.IsKnownID != nil && slices.ContainsFunc(row.Leading(), format.IsKnownID) {
				known++
			}
			if format.IsHeader(row) {
				headerWidth = max(headerWidth, row.Width)
			}
		}
		if score := []int{headerWidth, known, plausible, fields}; slices.Compare(score, bestScore) > 0 {
			best, bestScore = separator, score
		}
	}
	return best
}

// SeekHeader moves past the last header above the first row of data, and returns it. It is for a table
// whose columns may have any names, so that a title can pass for a header. ifMissing is the cause of the error if there is none.
func (r *Reader) SeekHeader(isHeader, isData func(Record) bool, ifMissing string) (Record, *Error) {
	top, endsInData := r.top(isData)
	above := top
	if endsInData && len(top) > 1 {
		above = top[:len(top)-1]
	}
	for _, header := range slices.Backward(above) {
		if isHeader(header) {
			r.seekPast(header.Line)
			return header, nil
		}
	}
	return Record{}, cmp.Or(r.Failure, checkAligned(top, isHeader), Position{r.Path, 1}.Errorf("", "%s", ifMissing))
}

// seekPast moves to the row after the header, or to the first row if headerLine is 0.
func (r *Reader) seekPast(headerLine int) {
	r.rewind(r.separator)
	if headerLine > 0 {
		r.top(func(row Record) bool { return row.Line == headerLine })
	}
}
