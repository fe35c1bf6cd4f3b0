package table

import "slices"

// CheckKind returns a WrongFile error if the file's first rows all have an error among found, and all look like rows
// of one other table. classify returns the Name of the schema that a row looks like, or "" if there is none.
func (f *File) CheckKind(found []*Error, classify func(Record) string) *Error {
	const sampleRows = 5
	sample := slices.DeleteFunc(slices.Clone(f.top), func(row Record) bool { return row.Width < 2 })
	sample = sample[:min(len(sample), sampleRows)]
	if len(sample) == 0 {
		return nil
	}
	kind := classify(sample[0])
	if kind == "" || kind == f.Schema.Name {
		return nil
	}
	for _, row := range sample {
		if classify(row) != kind || !slices.ContainsFunc(found, func(e *Error) bool { return e.File == f.Path && e.Line == row.Line }) {
			return nil
		}
	}
	return WrongFile(sample[0].Position, kind, f.Schema.Name)
}

// WrongFile is the error for a file of another table than the wanted one. Both are given by their schema's Name.
func WrongFile(at Position, actual, wanted string) *Error {
	return at.Errorf("", "it looks like a file of %s, not of %s: check the order and the names of the files", actual, wanted)
}
