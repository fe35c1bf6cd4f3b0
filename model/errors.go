package model

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
)

// InputError is a fault in a file. Line and Field are empty where they do not apply.
type InputError struct {
	File  string
	Line  int
	Field string
	Cause string
}

func (e *InputError) Error() string {
	where := e.File
	if e.Line > 0 {
		where += ":" + strconv.Itoa(e.Line)
	}
	if e.Field != "" {
		where += ": field " + e.Field
	}
	return where + ": " + e.Cause
}

// maxFaults is enough to mend a file in few runs, and still fits a screen.
const maxFaults = 20

// faults gathers the first InputErrors of a load.
type faults []*InputError

func (f *faults) add(at place, field, format string, args ...any) {
	if !f.full() {
		*f = append(*f, at.fault(field, format, args...))
	}
}

func (f *faults) join(more ...*InputError) {
	*f = append(*f, more[:min(len(more), maxFaults-len(*f))]...)
}

func (f *faults) full() bool { return len(*f) >= maxFaults }

// err lists each file's faults by line.
func (f *faults) err() error {
	file := func(e *InputError) int {
		return slices.IndexFunc(*f, func(first *InputError) bool { return first.File == e.File })
	}
	var all []error
	for _, e := range slices.SortedStableFunc(slices.Values(*f), func(a, b *InputError) int { return cmp.Or(file(a)-file(b), a.Line-b.Line) }) {
		all = append(all, e)
	}
	if f.full() {
		all = append(all, fmt.Errorf("stopped at %d problems; there may be more", maxFaults))
	}
	return errors.Join(all...)
}

// place is where a row stands.
type place struct {
	file string
	line int
}

func (at place) fault(field, format string, args ...any) *InputError {
	return &InputError{File: at.file, Line: at.line, Field: field, Cause: fmt.Sprintf(format, args...)}
}

// quote shows a piece of a file in a message: escaped, and cut if it is long.
func quote(text string) string {
	const most = 60
	shown := fmt.Sprintf("%.*s", most, text)
	if len(shown) < len(text) {
		return strconv.Quote(shown) + "..."
	}
	return strconv.Quote(text)
}
