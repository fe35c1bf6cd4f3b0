package table

import "strings"

// AlignedAdvice is the message for a file whose columns are separated by spaces. Such
// a file is not read, because an id may hold spaces and an empty cell leaves no trace.
const AlignedAdvice = "the columns are aligned with spaces, as kubectl prints them: separate them with commas, as sed -E 's/ +/,/g' does"

// IsPadded reports whether a line has the runs of spaces that align columns.
func IsPadded(line string) bool { return strings.Contains(line, "  ") }

// checkAligned looks among the top rows of a file without a header for a single field that is padded, or whose words make
// a header. A title may be like that too, but then the next row starts with an id, which has no spaces as a rule.
func checkAligned(top []Record, isHeader func(Record) bool) *Error {
	for k, row := range top {
		if row.Width != 1 || k+1 < len(top) && (top[k+1].Width == 0 || !strings.Contains(top[k+1].Fields[0], " ")) {
			continue
		}
		words := strings.Fields(row.Fields[0])
		if IsPadded(row.Fields[0]) || isHeader(Record{Fields: words, Width: len(words)}) {
			return row.Errorf("", AlignedAdvice)
		}
	}
	return nil
}
