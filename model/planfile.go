package model

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// PlanFile is a file of one plan for each set.
type PlanFile struct {
	Plans  []*Plan
	Digest string

	// Irregular is the first thing in the file that means nothing to the plans
	// but that the contest's judge would not read, or nil.
	Irregular *InputError
}

// ReadPlans reads a plan for each problem. A line that makes no sense goes to its plan's
// BadLines: the error is only for a file that cannot be read.
func ReadPlans(path string, problems []*Problem, rules RuleSet) (*PlanFile, error) {
	recs, err := openRecords(path, sequenceFields, batchFields)
	if err != nil {
		return nil, err
	}
	file := &PlanFile{Digest: recs.digest}
	more := true
	for _, p := range problems {
		reader := newPlanReader(recs, p, rules)
		if more {
			more = reader.read()
		} else {
			reader.reject(0, "", "the file has no plan for this set: put a line %s between the sets' plans", SetSeparator)
		}
		file.Plans = append(file.Plans, reader.plan)
	}
	if row, err := recs.next(); !errors.Is(err, io.EOF) {
		last := file.Plans[len(file.Plans)-1]
		last.BadLines = append(last.BadLines, &InputError{File: path, Line: row.line,
			Cause: "another set's plan starts here: name all of the file's sets with --set, such as --set a,b"})
	}
	file.Irregular = recs.irregular
	return file, nil
}

// The kinds of line differ in width.
const (
	sequenceFields = 2
	moveFields     = 3
	batchFields    = 4
)

var planHeaders = [][]string{
	{"instance", "machine"}, {"round", "instance", "machine"}, {"task", "machine", "start", "count"},
}

// planReader works without gocsv: a plan mixes kinds of row, and may have millions.
type planReader struct {
	*records
	rules  RuleSet
	plan   *Plan
	pieces int // of all tasks: no valid plan has more batches

	instances, machines, tasks map[string]int32
}

func newPlanReader(recs *records, p *Problem, rules RuleSet) *planReader {
	pieces := 0
	for _, task := range p.Tasks {
		pieces += task.Count
	}
	return &planReader{
		records: recs, rules: rules, plan: &Plan{}, pieces: pieces,
		instances: indexOf(p.Instances, func(i Instance) string { return i.Name }),
		machines:  indexOf(p.Machines, func(m Machine) string { return m.Name }),
		tasks:     indexOf(p.Tasks, func(t Task) string { return t.Name }),
	}
}

func indexOf[T any](items []T, nameOf func(T) string) map[string]int32 {
	index := make(map[string]int32, len(items))
	for k, item := range items {
		index[nameOf(item)] = int32(k)
	}
	return index
}

// read takes one set's lines, and reports whether a separator ended them.
func (r *planReader) read() bool {
	for {
		row, err := r.next()
		if bad, ok := errors.AsType[*InputError](err); ok {
			r.plan.BadLines = append(r.plan.BadLines, bad)
			continue
		}
		if err != nil {
			return false
		}
		fields := row.fields[:row.filled]
		if len(fields) == 1 && fields[0] == SetSeparator {
			return true
		}
		if r.isHeader(fields) {
			r.note(row.line, "a header")
		} else {
			r.readLine(row.line, fields)
		}
	}
}

func (r *planReader) isHeader(fields []string) bool {
	return slices.ContainsFunc(planHeaders, func(header []string) bool {
		if !slices.EqualFunc(header, fields, strings.EqualFold) {
			return false
		}
		_, isMachine := r.machines[fields[slices.Index(header, "machine")]]
		return !isMachine
	})
}

func (r *planReader) readLine(line int, f []string) {
	before := len(r.plan.BadLines)
	switch sequential := r.rules.Sequential(); {
	case len(f) == sequenceFields && sequential:
		r.addMove(before, Move{Line: line}, f)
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
			r.plan.Batches = make([]Batch, 0, min(r.mostRows(), r.pieces))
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
	_, startsWithInstance := r.instances[f[0]]
	switch sequential := r.rules.Sequential(); {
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

func (r *planReader) id(line int, kind string, index map[string]int32, text string) int32 {
	id, known := index[text]
	if !known {
		r.reject(line, kind, "unknown %s %s", kind, quote(text))
	}
	return id
}

func (r *planReader) number(line int, field, text string) int {
	if n, err := strconv.ParseInt(text, 10, 32); err == nil {
		return int(n)
	}
	n, err := parseWhole(text)
	if err != nil {
		r.reject(line, field, "%v", err)
	} else {
		r.note(line, "a number that is not plain digits")
	}
	return n
}

func (r *planReader) reject(line int, field, format string, args ...any) {
	r.plan.BadLines = append(r.plan.BadLines, &InputError{File: r.path, Line: line, Field: field, Cause: fmt.Sprintf(format, args...)})
}
