package model

import "strings"

// marks learns whether a file's decimal mark is a point or a comma. Where commas do not part
// the fields, 1,024 and 1.024 could each be thousands, unless other numbers show the mark.
//
// A spreadsheet writes its numbers in its own locale, but keeps a curve as the text that it was
// given. So curves say nothing about the cells of one number.
type marks struct{ numbers, curves evidence }

type evidence struct{ point, comma mark }

type mark struct {
	sure  bool
	doubt *InputError // about the first number that could be either
}

// read returns a cell of one or more numbers with decimal points.
func (m *marks) read(cell string, at place, field string) string {
	kind := &m.numbers
	if strings.Contains(cell, "|") {
		kind = &m.curves
	}
	for number := range strings.SplitSeq(cell, "|") {
		number = strings.TrimSpace(number)
		k := strings.IndexAny(number, ".,")
		if k < 0 {
			continue
		}
		if strings.ContainsAny(number[k+1:], ".,") {
			return cell // as it was written, for the message that it is no number
		}
		seen := &kind.point
		if number[k] == ',' {
			seen = &kind.comma
		}
		if k < 1 || k > 3 || len(number) != k+4 || number[0] == '0' || strings.ContainsAny(number, "eE") {
			seen.sure = true
		} else if seen.doubt == nil {
			seen.doubt = at.fault(field, "%s could be a decimal or thousands: save the file with commas between the fields, and no thousands marks", quote(number))
		}
	}
	return strings.ReplaceAll(cell, ",", ".")
}

// doubts are the numbers that the whole file leaves open.
func (m *marks) doubts() faults {
	curves := m.curves
	if !curves.point.sure && !curves.comma.sure {
		curves.point.sure, curves.comma.sure = m.numbers.point.sure, m.numbers.comma.sure
	}
	return append(m.numbers.doubts(), curves.doubts()...)
}

func (e evidence) doubts() (open faults) {
	for _, seen := range []mark{e.point, e.comma} {
		if seen.doubt != nil && (!seen.sure || e.point.sure && e.comma.sure) {
			open.join(seen.doubt)
		}
	}
	return open
}
