package model

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const labelsForm = "machine,rack,zone"

// FoldLabel is the form in which labels and their values are compared. Were
// "East" not "east", a slip in one row would take its machine out of every limit.
func FoldLabel(text string) string { return strings.ToLower(norm.NFKC.String(text)) }

// LabelFile is the labels of a fleet's machines.
type LabelFile struct {
	Labels []*Label
	Gone   []string // machines that the file lists and the fleet lacks
	Digest string
	Source Source
}

// ReadLabels reads a table whose header names the machine's column and the labels.
func ReadLabels(path string, p *Problem) (*LabelFile, error) {
	recs, fault := openRecords(path, form{2, math.MaxInt, isLabelHeader, nil})
	if fault != nil {
		return nil, fault
	}
	r := &labelReader{
		file: &LabelFile{Digest: recs.digest}, lines: map[string]int{},
		machines: p.machineIndex(),
	}
	// Labels have any names, so a title can pass for a header. The last one above the data is meant.
	top, endsInData := recs.top(func(row record) bool { return slices.ContainsFunc(row.lead(), r.machines.has) })
	if endsInData && len(top) > 1 {
		top = top[:len(top)-1]
	}
	for len(top) > 0 && !isLabelHeader(top[len(top)-1]) {
		top = top[:len(top)-1]
	}
	switch {
	case len(top) > 0:
		header := top[len(top)-1]
		recs.rewind(recs.separator)
		recs.top(func(row record) bool { return row.line == header.line })
		r.readHeader(header)
	case recs.failure == nil:
		r.faults.add(place{path, 1}, "", "it has no header with a column machine: start it with a line such as %s", labelsForm)
	}
	if len(r.faults) > 0 {
		return nil, r.faults.err()
	}
	recs.expect(maxLabelRows, "rows")
	for row, more := recs.next(); more && !r.faults.full(); row, more = recs.next() {
		r.readRow(row)
	}
	if recs.failure != nil {
		r.faults.join(recs.failure)
	}
	r.file.Source = Source{Path: path, Rows: len(r.lines), Bytes: len(recs.text), Filled: map[string]int{}}
	for _, label := range r.file.Labels {
		r.file.Source.Filled[label.Name] = len(slices.DeleteFunc(slices.Clone(label.Of), func(value int32) bool { return value == 0 }))
	}
	return r.file, r.faults.err()
}

func isLabelHeader(row record) bool { return row.filled > 1 && idColumn(row) >= 0 }

func idColumn(header record) int {
	if k := slices.IndexFunc(header.lead(), textColumn("machine").isNamed); k >= 0 {
		return k
	}
	return slices.IndexFunc(header.lead(), machineTable.columns[0].isNamed)
}

type labelReader struct {
	file     *LabelFile
	faults   faults
	machines *index
	lines    map[string]int // by machine

	columns []*labelColumn // nil at the machine's
	idAt    int
}

type labelColumn struct {
	*Label
	index map[string]int32
}

func (r *labelReader) readHeader(row record) {
	at, names := row.place, row.fields[:row.filled]
	if r.idAt = idColumn(row); len(names)-1 > maxLabels {
		r.faults.add(at, "", "there are more labels than the limit of %d: keep those that the policy uses", maxLabels)
		return
	}
	r.columns = make([]*labelColumn, len(names))
	for k, name := range names {
		if name == "" || slices.ContainsFunc(names[:k], func(other string) bool { return FoldLabel(name) == FoldLabel(other) }) {
			r.faults.add(at, "", "column %d is named %s: give each column a name of its own", k+1, quote(name))
		} else if k != r.idAt {
			label := &Label{Name: FoldLabel(name), Values: []string{""}, Of: make([]int32, len(r.machines.names))}
			r.columns[k], r.file.Labels = &labelColumn{label, map[string]int32{"": 0}}, append(r.file.Labels, label)
		}
	}
}

func (r *labelReader) readRow(row record) {
	at := row.place
	if row.broken != nil {
		r.faults.join(row.broken)
		return
	}
	if len(row.fields) < len(r.columns) || row.filled > len(r.columns) {
		r.faults.add(at, "", "the row has %d fields, and the header %d: write one for each column, empty if need be", max(row.filled, min(len(row.fields), len(r.columns))), len(r.columns))
		return
	}
	id := row.fields[r.idAt]
	m, known := r.machines.find(id)
	switch first, seen := r.lines[id]; {
	case strings.ContainsFunc(strings.Join(row.fields, ""), unicode.IsControl):
		r.faults.add(at, "", "the row holds a control character: remove it")
	case id == "":
		r.faults.add(at, "machine", "it is empty: write an id")
	case seen:
		r.faults.add(at, "machine", "%s is on line %d too: keep one of the rows", quote(id), first)
	case !known:
		r.file.Gone = append(r.file.Gone, id)
	default:
		for k, c := range r.columns {
			if c != nil {
				c.Of[m] = c.number(FoldLabel(row.fields[k]))
			}
		}
	}
	r.lines[id] = row.line
}

func (c *labelColumn) number(value string) int32 {
	if _, seen := c.index[value]; !seen {
		c.index[value], c.Values = int32(len(c.Values)), append(c.Values, value)
	}
	return c.index[value]
}

// labelRecords are the rows of a file that ReadLabels reads.
func (p *Problem) labelRecords() [][]string {
	rows := [][]string{{"machine"}}
	for _, m := range p.Machines {
		rows = append(rows, []string{asCell(m.Name)})
	}
	for _, label := range p.Labels {
		rows[0] = append(rows[0], asCell(label.Name))
		for m, value := range label.Of {
			rows[1+m] = append(rows[1+m], asCell(label.Values[value]))
		}
	}
	return rows
}
