package model

import "strings"

// marks learns whether a file's decimal mark is a point or a comma. Where commas do not part
// the fields, 1,024 and 1.024 could each be thousands, unless other numbers show the mark.
type marks struct{ point, comma mark }

type mark struct {
	sure  bool
	doubt *InputError // about the first number that could be either
}

// read returns a cell of one or more numbers with decimal points.
func (m *marks) read(cell string, at place, field string) string {
	for number := range strings.SplitSeq(cell, "|") {
		number = strings.TrimSpace(number)
		k := strings.IndexAny(number, ".,")
		if k < 0 {
			continue
		}
		if strings.ContainsAny(number[k+1:], ".,") {
			return cell // as it was written, for the message that it is no number
		}
		seen := &m.point
		if number[k] == ',' {
			seen = &m.comma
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
func (m *marks) doubts() (open faults) {
	for _, seen := range []mark{m.point, m.comma} {
		if seen.doubt != nil && (!seen.sure || m.point.sure && m.comma.sure) {
			open.join(seen.doubt)
		}
	}
	return open
}
