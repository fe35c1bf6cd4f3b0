package table

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// IDs numbers the ids that one table defines, and reports duplicates and references to unknown ids.
type IDs struct {
	*Index
	File string

	// ConfusedWith, if set, are the ids that a swap of files or columns would put in the place of these.
	ConfusedWith *IDs
	// InLists says that rows refer to several of these ids at once, so a user may have put several in one field.
	InLists bool
	// Incomplete says that the table has ids that were not read. An unknown id is then no error.
	Incomplete bool

	kind      string
	errors    *Errors
	lines     []int    // by number
	badRowIDs []string // their rows have an error already, so references to them get none
}

// NewIDs has room for the ids of t's rows, and reports to errs. Messages call an id by kind, a singular noun.
func (t *Table[T]) NewIDs(kind string, errs *Errors) *IDs {
	return &IDs{
		Index: NewIndex(len(t.Rows)), File: t.Path, Incomplete: t.Incomplete,
		kind: kind, errors: errs, lines: make([]int, 0, len(t.Rows)), badRowIDs: t.badRowIDs,
	}
}

// Define gives an id the next number, and reports it if it is a duplicate.
func (s *IDs) Define(id ID, at Position) {
	if first, isNew := s.add(string(id)); !isNew {
		s.errors.Addf(at, s.kind, "%s is on line %d too: keep one of the rows", Quote(string(id)), s.lines[first])
	}
	s.lines = append(s.lines, at.Line)
}

// RequireAny reports an empty table. References to it then give no further errors.
func (s *IDs) RequireAny() {
	if len(s.lines) == 0 && !s.Incomplete {
		s.errors.Addf(Position{File: s.File}, "", "it lists no %ss: export the table again", s.kind)
		s.Incomplete = true
	}
}

// Resolve finds the number of an id that another row refers to, and reports the id if it is unknown.
func (s *IDs) Resolve(id ID, at Position, field string) (number int32, known bool) {
	number, known = s.Find(string(id))
	if known || s.Incomplete || s.errors.Full() || slices.Contains(s.badRowIDs, string(id)) {
		return number, known
	}
	advice := "correct it, or add it to " + s.File
	switch {
	case s.ConfusedWith != nil && s.ConfusedWith.Has(string(id)):
		advice = "it is in " + s.ConfusedWith.File + ", so check the order of the files and of the columns"
	case strings.EqualFold(string(id), "null") || id == `\N`:
		advice = "if it stands for nothing, leave the field empty"
	case s.InLists && strings.ContainsAny(string(id), ",; |"):
		advice = "if these are several, give each a field of its own"
	case !utf8.ValidString(string(id)):
		advice = "it is not in UTF-8, so save all tables in that encoding"
	}
	s.errors.Addf(at, field, "unknown %s %s: %s", s.kind, Quote(string(id)), advice)
	return number, false
}
