package model

// ids numbers the names in one table.
type ids struct {
	kind, file string
	faults     *faults
	index      map[name]int32
	lines      []int
}

func (l *loader) newIDs(kind, file string, rows int) *ids {
	return &ids{kind: kind, file: file, faults: &l.faults, index: make(map[name]int32, rows)}
}

func (s *ids) define(id name, at place) {
	if first, seen := s.index[id]; seen {
		s.faults.add(at, s.kind, "%s is on line %d too: keep one of the rows", quote(string(id)), s.lines[first])
	} else {
		s.index[id] = int32(len(s.lines))
	}
	s.lines = append(s.lines, at.line)
}

func (s *ids) find(id name, at place, field string) (int32, bool) {
	k, known := s.index[id]
	if !known {
		s.faults.add(at, field, "unknown %s %s: correct it, or add it to %s", s.kind, quote(string(id)), s.file)
	}
	return k, known
}
