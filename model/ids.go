package model

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// ids numbers the names in one table.
type ids struct {
	kind, file string
	faults     *faults
	index      *index
	lines      []int
	rival      *ids // those that a swap of files or columns would put in these ones' place

	// An id on a row that was bad, or was not read, must not show again in every row that names it.
	spoiled []string
	partial bool
}

func (l *loader) newIDs(kind string, from *tableReader, rows int) *ids {
	return &ids{
		kind: kind, file: from.path, faults: &l.faults, index: newIndex(rows), lines: make([]int, 0, rows),
		spoiled: from.spoiled, partial: from.partial,
	}
}

func (s *ids) define(id name, at place) {
	if first, isNew := s.index.add(string(id)); !isNew {
		s.faults.add(at, s.kind, "%s is on line %d too: keep one of the rows", quote(string(id)), s.lines[first])
	}
	s.lines = append(s.lines, at.line)
}

// needSome reports an empty table once.
func (s *ids) needSome() {
	if len(s.lines) == 0 && !s.partial {
		s.faults.add(place{file: s.file}, "", "it lists no %ss: export the table again", s.kind)
		s.partial = true
	}
}

func (s *ids) find(id name, at place, field string) (int32, bool) {
	k, known := s.index.find(string(id))
	if known || s.partial || s.faults.full() || slices.Contains(s.spoiled, string(id)) {
		return k, known
	}
	advice := "correct it, or add it to " + s.file
	switch {
	case s.rival != nil && s.rival.index.has(string(id)):
		advice = "it is in " + s.rival.file + ", so check the order of the files and of the columns"
	case strings.EqualFold(string(id), "null") || id == `\N`:
		advice = "if it stands for nothing, leave the field empty"
	case s.kind == "task" && strings.ContainsAny(string(id), ",; |"):
		advice = "if these are several, give each a field of its own"
	case !utf8.ValidString(string(id)):
		advice = "it is not in UTF-8, so save all tables in that encoding"
	}
	s.faults.add(at, field, "unknown %s %s: %s", s.kind, quote(string(id)), advice)
	return k, false
}
