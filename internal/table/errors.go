package table

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
)

// Error is an error in an input file. Line and Field are zero where they do not apply.
type Error struct {
	File  string
	Line  int
	Field string
	Cause string
}

func (e *Error) Error() string {
	where := e.File
	if e.Line > 0 {
		where += ":" + strconv.Itoa(e.Line)
	}
	if e.Field != "" {
		where += ": field " + e.Field
	}
	return where + ": " + e.Cause
}

// MaxErrors is enough to correct a file in few runs, and still fits a screen.
const MaxErrors = 20

// Errors collects the first MaxErrors errors, and drops the rest.
type Errors []*Error

// Addf adds an error in a field, or in the whole row if field is empty.
func (list *Errors) Addf(at Position, field, format string, args ...any) {
	if !list.Full() {
		*list = append(*list, at.Errorf(field, format, args...))
	}
}

// Add adds as many of the errors as there is room for.
func (list *Errors) Add(more ...*Error) {
	*list = append(*list, more[:min(len(more), MaxErrors-len(*list))]...)
}

// Full reports whether further errors would be dropped.
func (list *Errors) Full() bool { return len(*list) >= MaxErrors }

// Err joins the errors, grouped by file and sorted by line. It is nil if there are none.
func (list *Errors) Err() error {
	file := func(e *Error) int {
		return slices.IndexFunc(*list, func(first *Error) bool { return first.File == e.File })
	}
	var all []error
	for _, e := range slices.SortedStableFunc(slices.Values(*list), func(a, b *Error) int { return cmp.Or(file(a)-file(b), a.Line-b.Line) }) {
		all = append(all, e)
	}
	if list.Full() {
		all = append(all, fmt.Errorf("stopped at %d problems; there may be more", MaxErrors))
	}
	return errors.Join(all...)
}

// Position is a line of a file, or the whole file if Line is 0.
type Position struct {
	File string
	Line int
}

// Errorf makes an error at this position.
func (at Position) Errorf(field, format string, args ...any) *Error {
	return &Error{File: at.File, Line: at.Line, Field: field, Cause: fmt.Sprintf(format, args...)}
}

// Limit bounds the size of an input.
type Limit struct {
	Max    int
	Advice string // ends the error for an input above Max, and says what to do about it
}

// Quote shows a piece of a file in a message: escaped, and cut if it is long.
func Quote(text string) string {
	const maxRunes = 60
	shown := fmt.Sprintf("%.*s", maxRunes, text)
	if len(shown) < len(text) {
		return strconv.Quote(shown) + "..."
	}
	return strconv.Quote(text)
}
