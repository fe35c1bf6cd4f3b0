package table

import (
	"bytes"
	"slices"
	"strings"
)

// ColumnUnit says whether a file's column holds sizes, such as 16Gi, or plain numbers. One size makes it a column of sizes.
type ColumnUnit struct {
	Sized bool

	// The column's first size, or else its first number above 0. Zeros suit either unit, so a column of them has no example.
	example string
	at      Position
	column  string
}

// CheckSameUnit reports whether any of these columns, which hold one resource in several files, has sizes.
// It then reports to errs each of the others that has numbers without units.
func CheckSameUnit(errs *Errors, columns ...ColumnUnit) (sized bool) {
	k := slices.IndexFunc(columns, func(u ColumnUnit) bool { return u.Sized })
	if k < 0 {
		return false
	}
	for _, u := range columns {
		switch {
		case u.Sized || u.example == "":
		case strings.HasSuffix(u.example, "m"):
			errs.Addf(u.at, u.column, "%v", milliBytes(u.example))
		default:
			errs.Addf(u.at, u.column, "%s has no unit, but %s gives sizes with units, such as %s: write units in every table, or in none",
				u.example, columns[k].at.File, columns[k].example)
		}
	}
	return true
}

// findSizes reads the rows once before they are decoded, because a size in any row decides what the numbers in all others mean.
func (f *File) findSizes(r *Reader) {
	rows := r.text[r.csv.InputOffset():]
	mayHaveSizes := strings.ContainsFunc(sizeInitials, func(letter rune) bool { return bytes.ContainsRune(rows, letter) })
	if !mayHaveSizes || r.Failure != nil || !slices.ContainsFunc(f.Layout.Columns, func(c Column) bool { return c.AllowSizes }) {
		return
	}
	ahead := &Reader{Path: r.Path, text: r.text, separator: r.separator}
	ahead.seekPast(f.Layout.HeaderLine)
	for rec, more := ahead.Next(); more; rec, more = ahead.Next() {
		for c, k := range f.Layout.FieldOf {
			if f.Layout.Columns[c].AllowSizes && !f.Units[c].Sized && k < len(rec.Fields) && strings.ContainsAny(rec.Fields[k], sizeInitials) {
				size := firstNumber(rec.Fields[k], sizeInitials)
				f.Units[c] = ColumnUnit{size != "", size, rec.Position, f.Layout.Columns[c].Name()}
			}
		}
	}
}

// noteExamples gives an example to each column of plain numbers that has none yet.
func (f *File) noteExamples(at Position, cells []string) {
	const nonZero = "123456789"
	for c, column := range f.Layout.Columns {
		if column.AllowSizes && f.Units[c].example == "" && strings.ContainsAny(cells[c], nonZero) {
			f.Units[c] = ColumnUnit{false, firstNumber(cells[c], nonZero), at, column.Name()}
		}
	}
}

// firstNumber is the first point in a cell that is numeric and contains any of chars, or "".
func firstNumber(cell, chars string) string {
	for point := range strings.SplitSeq(cell, "|") {
		if strings.ContainsAny(point, chars) && isNumeric(point) {
			return strings.Clone(strings.TrimSpace(point))
		}
	}
	return ""
}
