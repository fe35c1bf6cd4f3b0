package model

import (
	"slices"
	"unicode/utf8"
)

// ids numbers the names in one table.
type ids struct {
	kind, file string
	faults     *faults
	index      map[name]int32
	lines      []int
	rival      *ids // those that a swap of files or columns would put in these ones' place

	// An id on a row that was bad, or was not read, must not show again in every row that names it.
	spoiled []string
	partial bool
}

func (l *loader) newIDs(kind string, from *tableReader, rows int) *ids {
	return &ids{
		kind: kind, file: from.path, faults: &l.faults, index: make(map[name]int32, rows), lines: make([]int, 0, rows),
		spoiled: from.spoiled, partial: from.partial,
	}
}

func (s *ids) define(id name, at place) {
	if first, seen := s.index[id]; seen {
		s.faults.add(at, s.kind, "%s is on line %d too: keep one of the rows", quote(string(id)), s.lines[first])
	} else {
		s.index[id] = int32(len(s.lines))
	}
	s.lines = append(s.lines, at.line)
}

func indexOf[T any](items []T, nameOf func(T) string) map[string]int32 {
	index := make(map[string]int32, len(items))
	for k, item := range items {
		index[nameOf(item)] = int32(k)
	}
	return index
}

// namesAny reports whether a row holds one of some ids, as a title would not.
func namesAny(row record, index map[string]int32) bool {
	return slices.ContainsFunc(row.fields, func(cell string) bool {
		_, known := index[cell]
		return known
	})
}

func (s *ids) has(id name) bool {
	_, known := s.index[id]
	return known
}

func (s *ids) find(id name, at place, field string) (int32, bool) {
	k, known := s.index[id]
	if known || s.partial || s.faults.full() || slices.Contains(s.spoiled, string(id)) {
		return k, known
	}
	advice := "correct it, or add it to " + s.file
	if s.rival != nil && s.rival.has(id) {
		advice = "it is in " + s.rival.file + ", so check the order of the files and of the columns"
	} else if !utf8.ValidString(string(id)) {
		advice = "it is not in UTF-8, so save all tables in that encoding"
	}
	s.faults.add(at, field, "unknown %s %s: %s", s.kind, quote(string(id)), advice)
	return k, false
}
