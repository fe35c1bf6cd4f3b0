package model

import (
	"slices"
	"strings"
)

// mistaken is the cause of a file's faults if its first rows all have one, and look like another table's. It is nil otherwise.
func (r *tableReader) mistaken(found []*InputError) *InputError {
	const enough = 5
	first := slices.DeleteFunc(slices.Clone(r.first), func(row record) bool { return row.filled < 2 })
	if first = first[:min(len(first), enough)]; len(first) == 0 {
		return nil
	}
	other := resembles(first[0])
	if other == "" || other == r.table.name || r.table.hasCurves && other == machineTable.name && r.layout.header == 0 { // as flat curves do
		return nil
	}
	for _, row := range first {
		if resembles(row) != other || !slices.ContainsFunc(found, func(e *InputError) bool { return e.File == r.path && e.Line == row.line }) {
			return nil
		}
	}
	return wrongFile(first[0], other, r.table.name)
}

func wrongFile(row record, is, wanted string) *InputError {
	return row.fault("", "it looks like a file of %s, not of %s: check the order and the names of the files", is, wanted)
}

// resembles names what a row is one of, by a header's names or by where it has numbers.
func resembles(row record) string {
	for _, t := range []table{machineTable, appTable, instanceTable, ruleTable, taskTable, planTables[moveFields], planTables[batchFields]} {
		if _, err := t.headerLayout(row); err == nil {
			return t.name
		}
	}
	var kinds strings.Builder
	for _, cell := range row.fields[:min(row.filled, len(appTable.columns))] {
		switch {
		case !isNumeric(cell):
			kinds.WriteByte('t')
		case strings.Contains(cell, "|"):
			kinds.WriteByte('c')
		default:
			kinds.WriteByte('n')
		}
	}
	switch kinds.String() {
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
	case "ntt", "ttnn":
		return planRows
	}
	return ""
}
