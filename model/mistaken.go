package model

import (
	"slices"
	"strings"
)

// explain puts the cause first, and drops most of its effects, if the file has faults because it is another table.
func (r *tableReader) explain(all faults) faults {
	const enough = 5
	first := slices.DeleteFunc(slices.Clone(r.first), func(row record) bool { return row.filled < 2 })
	if first = first[:min(len(first), enough)]; len(first) == 0 {
		return all
	}
	other, atFault := resembles(first[0]), 0
	for _, row := range first {
		if resembles(row) != other {
			return all
		}
		if slices.ContainsFunc(all, func(e *InputError) bool { return e.File == r.path && e.Line == row.line }) {
			atFault++
		}
	}
	if other == "" || other == r.table.name || 2*atFault <= len(first) {
		return all
	}
	explained := faults{first[0].fault("", "it looks like a file of %s, not of %s: check the order and the names of the files", other, r.table.name)}
	explained.join(slices.DeleteFunc(all, func(e *InputError) bool { return e.File == r.path && e.Line > first[0].line })...)
	return explained
}

// resembles names what a row is one of, by a header's names or by where it has numbers.
func resembles(row record) string {
	for _, t := range []table{machineTable, appTable, instanceTable, ruleTable, taskTable, planTables[moveFields], planTables[batchFields]} {
		if _, err := t.headerLayout(row); err == nil {
			return t.name
		}
	}
	var form strings.Builder
	for _, cell := range row.fields[:min(row.filled, len(appTable.columns))] {
		switch {
		case !isNumeric(cell):
			form.WriteByte('t')
		case strings.Contains(cell, "|"):
			form.WriteByte('c')
		default:
			form.WriteByte('n')
		}
	}
	switch form.String() {
	case "tccnnnn", "tcnnnnn", "tncnnnn":
		return appTable.name
	case "tnnnnnn":
		return machineTable.name
	case "tt", "ttt":
		return instanceTable.name
	case "ttn":
		return ruleTable.name
	case "tnnnn", "tnnnnt", "tnnnntt":
		return taskTable.name
	case "ntt":
		return planTables[moveFields].name
	case "ttnn":
		return planTables[batchFields].name
	}
	return ""
}
