package table

import "strings"

// DecimalMarks learns whether a file's decimal mark is a point or a comma. In a file whose separator is
// not a comma, 1,024 and 1.024 could each be a thousand and 24, unless other numbers show the mark.
//
// A spreadsheet writes single numbers in its own locale, but keeps a curve as the text that it was
// given. So the mark in curves says nothing about single numbers, and the two are tracked apart.
type DecimalMarks struct{ numbers, curves evidence }

type evidence struct{ point, comma mark }

type mark struct {
	isDecimal bool   // some number has it where a thousands mark cannot stand
	ambiguous *Error // about the first number in which it could be either
}

// Normalize records the marks in a number or curve, and returns it with decimal points.
func (m *DecimalMarks) Normalize(cell string, at Position, field string) string {
	kind := &m.numbers
	if strings.Contains(cell, "|") {
		kind = &m.curves
	}
	for number := range strings.SplitSeq(cell, "|") {
		number, _ = splitSuffix(strings.TrimSpace(number))
		k := strings.IndexAny(number, ".,")
		if k < 0 {
			continue
		}
		if strings.ContainsAny(number[k+1:], ".,") {
			return cell // unchanged, so that the error "not a number" quotes what was written
		}
		seen := &kind.point
		if number[k] == ',' {
			seen = &kind.comma
		}
		if k < 1 || k > 3 || len(number) != k+4 || number[0] == '0' || strings.ContainsAny(number, "eE") {
			seen.isDecimal = true
		} else if seen.ambiguous == nil {
			seen.ambiguous = at.Errorf(field, "%s could be a decimal or thousands: save the file with commas between the fields, and no thousands marks", Quote(number))
		}
	}
	return strings.ReplaceAll(cell, ",", ".")
}

// Ambiguous lists the numbers that the whole file does not settle.
func (m *DecimalMarks) Ambiguous() Errors {
	curves := m.curves
	if !curves.point.isDecimal && !curves.comma.isDecimal {
		curves.point.isDecimal, curves.comma.isDecimal = m.numbers.point.isDecimal, m.numbers.comma.isDecimal
	}
	return append(m.numbers.unsettled(), curves.unsettled()...)
}

func (e evidence) unsettled() (found Errors) {
	for _, seen := range []mark{e.point, e.comma} {
		if seen.ambiguous != nil && (!seen.isDecimal || e.point.isDecimal && e.comma.isDecimal) {
			found.Add(seen.ambiguous)
		}
	}
	return found
}
