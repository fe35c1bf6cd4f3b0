package model

import (
	"errors"
	"fmt"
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
type faults []error

func (f *faults) add(at place, field, format string, args ...any) {
	if !f.full() {
		*f = append(*f, &InputError{File: at.file, Line: at.line, Field: field, Cause: fmt.Sprintf(format, args...)})
	}
}

func (f *faults) join(more faults) { *f = append(*f, more[:min(len(more), maxFaults-len(*f))]...) }

func (f *faults) full() bool { return len(*f) >= maxFaults }

func (f *faults) err() error {
	if f.full() {
		return errors.Join(append(*f, fmt.Errorf("stopped at %d problems; there may be more", maxFaults))...)
	}
	return errors.Join(*f...)
}

// place is where a row stands.
type place struct {
	file string
	line int
}

// quote shows a piece of a file in a message: escaped, and cut if it is long.
func quote(text string) string {
	const most = 60
	if len(text) > most {
		return strconv.Quote(text[:most]) + "..."
	}
	return strconv.Quote(text)
}
