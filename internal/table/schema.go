package table

import (
	"math"
	"slices"
	"strings"
)

// Schema describes a kind of table.
type Schema struct {
	Name    string   // of its rows, in the plural, for messages
	Columns []Column // in the order of a file without a header; the first holds the row's id
	Tail    *Column  // if set, any number of cells of this column may follow the others

	MaxBytes     Limit // in the file, unpacked
	MaxRows      Limit
	MaxTailCells Limit // in all rows together

	// CheckText, if set, may refuse the whole file before its rows take up memory.
	CheckText func(text []byte) error
}

// Column describes one column of a table.
type Column struct {
	Names    []string // as a header may spell it; messages use the first
	Numeric  bool     // it holds a number or a curve, which may have decimal commas
	Optional bool     // a header may leave it out, and its cells then read as 0
}

// TextColumn is a required column of text.
func TextColumn(names ...string) Column { return Column{Names: names} }

// NumberColumn is a required column of numbers or curves.
func NumberColumn(names ...string) Column { return Column{Names: names, Numeric: true} }

// Name is what messages call the column.
func (c Column) Name() string { return c.Names[0] }

var withoutPunctuation = strings.NewReplacer(" ", "", "_", "", "-", "", "#", "")

// IsNamed reports whether a header's cell names the column. It ignores case,
// punctuation and a closing "id" or "name", so "Item ID" is "item".
func (c Column) IsNamed(cell string) bool {
	const longestName = 40
	if len(cell) > longestName {
		return false
	}
	cell = withoutPunctuation.Replace(strings.ToLower(cell))
	return slices.ContainsFunc(c.Names, func(name string) bool {
		name = withoutPunctuation.Replace(name)
		return cell == name || cell == name+"id" || cell == name+"name"
	})
}

// Header spells out the columns for a message, such as "id,size,tags...".
func (s Schema) Header() string {
	var names []string
	for _, c := range s.Columns {
		names = append(names, c.Name())
	}
	if s.Tail != nil {
		names = append(names, s.Tail.Name()+"...")
	}
	return strings.Join(names, ",")
}

// format is what tells the separator of a file of this kind.
func (s Schema) format() Format {
	const narrowest = 3 // fields in a row, even if a header leaves out the optional columns
	format := Format{MaxBytes: s.MaxBytes, MinFields: narrowest, MaxFields: len(s.Columns), IsHeader: s.isHeader}
	if s.Tail != nil {
		format.MinFields, format.MaxFields = len(s.Columns), math.MaxInt
	}
	return format
}
