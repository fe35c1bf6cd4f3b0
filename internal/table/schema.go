package table

import (
	"math"
	"slices"
	"strings"
)

// Schema describes a kind of table.
type Schema struct {
	Name    string   // of its rows, in the plural, for messages
	Columns []Column // that every file has, in the order of one without a header; the first holds the row's id
	Extras  *Extras  // if set, a header may name further columns
	Tail    *Column  // if set, any number of cells of this column may follow the others

	MaxBytes     Limit // in the file, unpacked
	MaxRows      Limit
	MaxTailCells Limit // in all rows together

	// CheckText, if set, may refuse the whole file before its rows take up memory.
	CheckText func(text []byte) error
}

// Extras describes the columns that a file may have beyond its schema's. Each is a SizeColumn, unless it is Known.
type Extras struct {
	Default    []string // their names in a file without a header
	Known      []Column
	MaxColumns Limit  // in a header, with the schema's own
	IfText     string // says what to do with a column that holds text
}

// Column describes one column of a table.
type Column struct {
	Names      []string // as a header may spell it; messages use the first
	Numeric    bool     // it holds a number or a curve, which may have decimal commas
	AllowSizes bool     // its numbers may be sizes, such as 16Gi

	isExtra bool // the schema does not know its name
}

// TextColumn is a column of text.
func TextColumn(names ...string) Column { return Column{Names: names} }

// NumberColumn is a column of numbers or curves.
func NumberColumn(names ...string) Column { return Column{Names: names, Numeric: true} }

// SizeColumn is a NumberColumn that may hold sizes instead.
func SizeColumn(names ...string) Column { return Column{Names: names, Numeric: true, AllowSizes: true} }

// Name is what messages call the column.
func (c Column) Name() string { return c.Names[0] }

// IsNamed reports whether a header's cell names the column.
func (c Column) IsNamed(cell string) bool {
	return slices.ContainsFunc(c.Names, func(name string) bool { return SameName(name, cell) })
}

// maxNameBytes has room for the longest name of a Kubernetes resource.
const maxNameBytes = 320

// SameName compares the names of columns. It ignores case, punctuation and a closing "id" or "name", so "Item ID" is "item".
func SameName(a, b string) bool {
	return len(a) <= maxNameBytes && len(b) <= maxNameBytes && foldName(a) == foldName(b)
}

var withoutPunctuation = strings.NewReplacer(" ", "", "_", "", "-", "", "#", "")

func foldName(name string) string {
	name = withoutPunctuation.Replace(strings.ToLower(name))
	for _, suffix := range []string{"id", "name"} {
		if stem, found := strings.CutSuffix(name, suffix); found && stem != "" {
			return stem
		}
	}
	return name
}

// Header spells out the columns of a file without a header, such as "id,size,tags...".
func (s Schema) Header() string { return s.spell(s.defaultLayout()) }

// spell lists a layout's columns in the order of their fields.
func (s Schema) spell(l Layout) string {
	var names []string
	for _, k := range slices.Sorted(slices.Values(l.FieldOf)) {
		names = append(names, l.Columns[slices.Index(l.FieldOf, k)].Name())
	}
	if s.Tail != nil {
		names = append(names, s.Tail.Name()+"...")
	}
	return strings.Join(names, ",")
}

// format is what tells the separator of a file of this kind.
func (s Schema) format() Format {
	format := Format{MaxBytes: s.MaxBytes, MinFields: len(s.Columns), MaxFields: len(s.defaultLayout().Columns), IsHeader: s.isHeader}
	if s.Tail != nil {
		format.MaxFields = math.MaxInt
	}
	return format
}
