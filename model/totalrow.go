package model

import (
	"math"
	"regexp"
	"strings"
)

var totalLabel = regexp.MustCompile(`(?i)^((grand |sub)?totals?|sum):?$`)

// checkLastRow refuses a spreadsheet's total, which would pass for a huge app, machine or task. It has such
// a name and outweighs the others, or else has their sums, and a name without digits in any language.
func checkLastRow[T any](f *faults, s *sheet[T], read func(*T) (name, [2]Amount)) {
	const manyRows, rounding = 2, 0.001
	others := len(s.rows) - 1
	if others < 1 || len(s.rows[others].tail) > 0 {
		return
	}
	var sums [2]float64
	for k := range others {
		_, amounts := read(&s.rows[k].fields)
		sums[0], sums[1] = sums[0]+amounts[0].Float(), sums[1]+amounts[1].Float()
	}
	id, last := read(&s.rows[others].fields)
	isSum := func(k int) bool { return math.Abs(last[k].Float()-sums[k]) <= rounding*sums[k] }
	if totalLabel.MatchString(string(id)) && last[1].Float() >= sums[1]/2 || others >= manyRows && isSum(0) && isSum(1) && !strings.ContainsAny(string(id), "0123456789") {
		f.add(s.rows[others].at, s.table.columns[0].names[0],
			"the last row, %s, looks like a spreadsheet's total: remove it, or move it up if it is data", quote(string(id)))
	}
}
