package model

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"place/internal/table"
)

const exampleLabelHeader = "machine,rack,zone"

// FoldLabel is the form in which labels and their values are compared. If "East" and
// "east" differed, a typo in one row would exempt its machine from the limits on that value.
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
	recs, err := table.Open(path, table.Format{MaxBytes: fileSizeLimit, MinFields: 2, MaxFields: math.MaxInt, IsHeader: isLabelHeader})
	if err != nil {
		return nil, err
	}
	r := &labelReader{
		file: &LabelFile{Digest: recs.Digest}, lines: map[string]int{},
		machines: p.machineIndex(),
	}
	header, err := r.seekHeader(recs)
	if err != nil {
		return nil, err
	}
	r.readHeader(header)
	if len(r.errs) > 0 {
		return nil, r.errs.Err()
	}
	recs.RowsLeft(fleetLimit(maxLabelRows), "rows")
	for row, more := recs.Next(); more && !r.errs.Full(); row, more = recs.Next() {
		r.readRow(row)
	}
	if recs.Failure != nil {
		r.errs.Add(recs.Failure)
	}
	r.file.Source = Source{Path: path, Rows: len(r.lines), Bytes: recs.Size(), Filled: map[string]int{}}
	for _, label := range r.file.Labels {
		r.file.Source.Filled[label.Name] = len(slices.DeleteFunc(slices.Clone(label.Of), func(value int32) bool { return value == 0 }))
	}
	return r.file, r.errs.Err()
}

func isLabelHeader(row table.Record) bool { return row.Width > 1 && machineField(row) >= 0 }

// hostNames name the machine's column only if nothing else does, since they are common as labels and as values too.
var hostNames = table.TextColumn(machineColumn.Names[1:]...)

// machineField is the index of the machine's column in a header, or -1.
func machineField(header table.Record) int {
	for _, column := range []table.Column{table.TextColumn("machine"), table.TextColumn("id", "name"), hostNames} {
		if k := slices.IndexFunc(header.Leading(), column.IsNamed); k >= 0 {
			return k
		}
	}
	return -1
}

// seekHeader takes one of the hostNames for a header only above the machines' ids.
// Otherwise the row old-7,node of a machine that is gone would pass for one.
func (r *labelReader) seekHeader(recs *table.Reader) (table.Record, *table.Error) {
	idField := 0 // in the first row of data
	isData := func(row table.Record) bool {
		k := slices.IndexFunc(row.Leading(), r.machines.Has)
		idField = max(k, 0)
		return k >= 0
	}
	isHeader := func(row table.Record) bool {
		k := machineField(row)
		return isLabelHeader(row) && (k == idField || !hostNames.IsNamed(row.Fields[k]))
	}
	return recs.SeekHeader(isHeader, isData, "it has no header with a column machine: start it with a line such as "+exampleLabelHeader)
}

type labelReader struct {
	file     *LabelFile
	errs     table.Errors
	machines *table.Index
	lines    map[string]int // by machine

	columns []*labelColumn // by field; nil for the machine's id
	idField int
}

type labelColumn struct {
	*Label
	index map[string]int32
}

func (r *labelReader) readHeader(row table.Record) {
	at, names := row.Position, row.Fields[:row.Width]
	r.idField = machineField(row)
	if len(names)-1 > maxLabels {
		r.errs.Addf(at, "", "there are more labels than the limit of %d: keep those that the policy uses", maxLabels)
		return
	}
	r.columns = make([]*labelColumn, len(names))
	for k, name := range names {
		if name == "" || slices.ContainsFunc(names[:k], func(other string) bool { return FoldLabel(name) == FoldLabel(other) }) {
			r.errs.Addf(at, "", "column %d is named %s: give each column a name of its own", k+1, table.Quote(name))
		} else if k != r.idField {
			label := &Label{Name: FoldLabel(name), Values: []string{""}, Of: make([]int32, r.machines.Len())}
			r.columns[k], r.file.Labels = &labelColumn{label, map[string]int32{"": 0}}, append(r.file.Labels, label)
		}
	}
}

func (r *labelReader) readRow(row table.Record) {
	at := row.Position
	if row.SyntaxError != nil {
		r.errs.Add(row.SyntaxError)
		return
	}
	if len(row.Fields) < len(r.columns) || row.Width > len(r.columns) {
		r.errs.Addf(at, "", "the row has %d fields, and the header %d: write one for each column, empty if need be", max(row.Width, min(len(row.Fields), len(r.columns))), len(r.columns))
		return
	}
	id := row.Fields[r.idField]
	m, known := r.machines.Find(id)
	switch first, seen := r.lines[id]; {
	case strings.ContainsFunc(strings.Join(row.Fields, ""), unicode.IsControl):
		r.errs.Addf(at, "", "the row holds a control character: remove it")
	case id == "":
		r.errs.Addf(at, "machine", "it is empty: write an id")
	case seen:
		r.errs.Addf(at, "machine", "%s is on line %d too: keep one of the rows", table.Quote(id), first)
	case !known:
		r.file.Gone = append(r.file.Gone, id)
	default:
		for k, c := range r.columns {
			if c != nil {
				c.Of[m] = c.number(FoldLabel(row.Fields[k]))
			}
		}
	}
	r.lines[id] = row.Line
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
		rows = append(rows, []string{table.EscapeFormula(m.Name)})
	}
	for _, label := range p.Labels {
		rows[0] = append(rows[0], table.EscapeFormula(label.Name))
		for m, value := range label.Of {
			rows[1+m] = append(rows[1+m], table.EscapeFormula(label.Values[value]))
		}
	}
	return rows
}
