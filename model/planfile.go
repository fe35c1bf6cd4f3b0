package model

import (
	"slices"
	"strconv"

	"place/internal/table"
)

// PlanFile is a file of one plan for each set.
type PlanFile struct {
	Plans  []*Plan
	Digest string

	// Irregular is the first detail of formatting, such as a header or a blank line,
	// that is accepted here but not by the contest's judge. It is nil if there is none.
	Irregular *InputError
}

// ReadPlans reads a plan for each problem. A line that makes no sense goes to its plan's
// BadLines: the error is only for a file that cannot be read.
func ReadPlans(path string, problems []*Problem, rules RuleSet) (*PlanFile, error) {
	recs, err := table.Open(path, table.Format{
		MaxBytes: fileSizeLimit, MinFields: sequenceFields, MaxFields: batchFields,
		IsHeader:  func(row table.Record) bool { return planHeader(row) != nil },
		IsKnownID: problems[0].machineIndex().Has,
	})
	if err != nil {
		return nil, err
	}
	file, rows, more := &PlanFile{Digest: recs.Digest}, recs.RowsLeft(fleetLimit(maxPlanRows), "rows"), true
	var order planOrder
	for _, p := range problems {
		reader := newPlanReader(recs, p, rules, rows)
		reader.order = &order
		if more {
			more = reader.read()
		} else {
			reader.reject(0, "", "the file has no plan for this set: put a line %s between the sets' plans", SetSeparator)
		}
		file.Plans = append(file.Plans, reader.plan)
	}
	if row, more := recs.Next(); more {
		last := file.Plans[len(file.Plans)-1]
		last.BadLines = append(last.BadLines, row.Errorf("", "another set's plan starts here: name all of the file's sets with --set, such as --set a,b"))
	}
	if recs.Failure != nil {
		return nil, recs.Failure
	}
	file.Irregular = recs.Irregular
	return file, nil
}

// After maxBadLines the rest of a set's plan is skipped: the file is for another fleet, or is no plan at all.
const maxBadLines = 1000

// planOrder has the field of each column, by the width of a row, as the last header of that width gave it.
// It is nil for a width that has had no header.
type planOrder [len(planSchemas)][]int

// planReader works without gocsv: a plan mixes kinds of row, and may have millions.
type planReader struct {
	*table.Reader
	rules   RuleSet
	p       *Problem
	plan    *Plan
	batches int // the capacity to give plan.Batches at the first batch
	marks   table.DecimalMarks

	instances, machines, tasks *table.Index

	order *planOrder
	rows  int // that have been read
	// titleRows counts the latest bad rows that could be titles. Their errors are
	// BadLines[titlesFrom:], and are dropped if a header follows.
	titleRows, titlesFrom int
}

func newPlanReader(recs *table.Reader, p *Problem, rules RuleSet, rows int) *planReader {
	return &planReader{
		Reader: recs, p: p, rules: rules, plan: &Plan{}, batches: min(rows, p.Pieces()),
		instances: p.instanceIndex(), machines: p.machineIndex(), tasks: p.taskIndex(),
	}
}

// read takes one set's lines, and reports whether a separator ended them.
func (r *planReader) read() bool {
	row, more := r.Next()
	for ; more && (row.Width != 1 || row.Fields[0] != SetSeparator); row, more = r.Next() {
		if len(r.plan.BadLines) < maxBadLines {
			r.readRow(row)
		}
	}
	r.plan.BadLines = append(r.plan.BadLines, r.marks.Ambiguous()...)
	return more
}

func (r *planReader) readRow(row table.Record) {
	before := len(r.plan.BadLines)
	if row.SyntaxError != nil {
		r.plan.BadLines = append(r.plan.BadLines, row.SyntaxError)
	} else {
		r.readLine(row.Line, r.arrange(row))
	}
	r.rows++
	if r.titleRows == 0 {
		r.titlesFrom = before
	}
	if len(r.plan.BadLines) == before {
		r.titleRows = 0
	} else if order := planHeader(row); order != nil {
		r.order[row.Width], r.plan.BadLines, r.titleRows = order, r.plan.BadLines[:r.titlesFrom], 0
		r.NoteIrregular(row.Line, "a header")
	} else {
		r.titleRows++
		if r.titleRows == table.TopRows || row.CouldBeData(r.machines, r.instances, r.tasks) {
			r.titleRows = 0
			r.checkIsPlan(row)
		}
	}
}

// checkIsPlan fails on a file that starts with a row of one of the fleet's own tables.
func (r *planReader) checkIsPlan(row table.Record) {
	if r.rows > 1 || len(row.Fields) < moveFields || r.machines.Has(row.Fields[1]) || r.instances.Has(row.Fields[1]) {
		return
	}
	isOwn := slices.ContainsFunc([]*table.Index{r.instances, r.machines, r.tasks, r.p.appIndex()}, func(ids *table.Index) bool { return ids.Has(row.Fields[0]) })
	if kind := classify(row); isOwn && kind != "" && kind != planRowsName {
		r.Failure = table.WrongFile(row.Position, kind, planRowsName)
	}
}

// planHeader returns the field of each column if the row is a header, or else nil.
func planHeader(row table.Record) []int {
	if row.Width < sequenceFields || row.Width > batchFields {
		return nil
	}
	layout, err := planSchemas[row.Width].ParseHeader(row)
	if err != nil {
		return nil
	}
	return layout.FieldOf
}

// arrange puts a row's fields in the judge's order.
func (r *planReader) arrange(row table.Record) []string {
	if row.Width > batchFields || r.order[row.Width] == nil {
		return row.Fields[:row.Width]
	}
	fields := make([]string, row.Width)
	for c, k := range r.order[row.Width] {
		fields[c] = row.Fields[k]
	}
	return fields
}

func (r *planReader) readLine(line int, f []string) {
	before := len(r.plan.BadLines)
	switch sequential := r.rules.Sequential(); {
	case len(f) == sequenceFields && sequential:
		r.addMove(before, Move{Line: line}, f)
	case len(f) == moveFields && r.rules.Jobs && r.tasks.Has(f[0]) && r.machines.Has(f[1]) && !r.instances.Has(f[1]):
		r.reject(line, "count", "it is missing: write task,machine,start,count, or copy the file again if it is cut short")
	case len(f) == moveFields && !sequential:
		r.addMove(before, Move{Line: line, Round: r.number(line, "round", f[0])}, f[1:])
	case len(f) == batchFields && r.rules.Jobs:
		batch := Batch{
			Line:    line,
			Task:    TaskID(r.id(line, "task", r.tasks, f[0])),
			Machine: MachineID(r.id(line, "machine", r.machines, f[1])),
			Start:   r.number(line, "start", f[2]),
			Count:   r.number(line, "count", f[3]),
		}
		if r.plan.Batches == nil {
			r.plan.Batches = make([]Batch, 0, r.batches)
		}
		if len(r.plan.BadLines) == before {
			r.plan.Batches = append(r.plan.Batches, batch)
		}
	default:
		r.rejectWidth(line, f)
	}
}

func (r *planReader) addMove(badBefore int, move Move, f []string) {
	move.Instance = InstanceID(r.id(move.Line, "instance", r.instances, f[0]))
	move.To = MachineID(r.id(move.Line, "machine", r.machines, f[1]))
	if len(r.plan.Batches) > 0 {
		r.reject(move.Line, "", "a move follows a batch: put all moves first")
	}
	if len(r.plan.BadLines) == badBefore {
		r.plan.Moves = append(r.plan.Moves, move)
	}
}

func (r *planReader) rejectWidth(line int, f []string) {
	startsWithInstance := r.instances.Has(f[0])
	switch sequential := r.rules.Sequential(); {
	case len(f) == 1 && table.IsPadded(f[0]):
		r.reject(line, "", table.AlignedAdvice)
	case sequential && len(f) == moveFields && !startsWithInstance:
		r.reject(line, "", "the line is in the semifinal form round,instance,machine: use --rules semifinal")
	case sequential:
		r.reject(line, "", "the line has the wrong number of fields, %d: write instance,machine", len(f))
	case len(f) == sequenceFields && startsWithInstance:
		r.reject(line, "", "the line is in the preliminary form instance,machine: use --rules preliminary")
	default:
		r.reject(line, "", "the line has the wrong number of fields, %d: write round,instance,machine or task,machine,start,count", len(f))
	}
}

func (r *planReader) id(line int, kind string, ids *table.Index, text string) int32 {
	id, known := ids.Find(text)
	if !known {
		r.reject(line, kind, "unknown %s %s: correct it, or use the tables that the plan was made for", kind, table.Quote(text))
	}
	return id
}

func (r *planReader) number(line int, field, text string) int {
	if n, err := strconv.ParseInt(text, 10, 32); err == nil {
		return int(n)
	}
	if r.AllowsDecimalCommas() {
		text = r.marks.Normalize(text, table.Position{File: r.Path, Line: line}, field)
	}
	n, err := table.ParseWhole(text)
	if err != nil {
		r.reject(line, field, "%v", err)
	} else {
		r.NoteIrregular(line, "a number that is not plain digits")
	}
	return n
}

func (r *planReader) reject(line int, field, format string, args ...any) {
	r.plan.BadLines = append(r.plan.BadLines, table.Position{File: r.Path, Line: line}.Errorf(field, format, args...))
}
