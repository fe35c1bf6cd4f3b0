package present

import (
	"fmt"
	"strings"

	"place/model"
	"place/score"
)

// Rows writes a line with a label.
type Rows func(label, format string, args ...any)

// NewRows returns a Rows that appends to b.
func NewRows(b *strings.Builder) Rows {
	return func(label, format string, args ...any) {
		fmt.Fprintf(b, "  %-16s %s\n", label, fmt.Sprintf(format, args...))
	}
}

// list adds the first few violations below the line.
func (row Rows) list(label string, violations []score.Violation, format string, args ...any) {
	const shown = 5
	row(label, format, args...)
	for _, v := range violations[:min(len(violations), shown)] {
		row("", "%v", v)
	}
}

func roundDown(bound float64) string { return fmt.Sprintf("%.2f", score.RoundDown(bound)) }

// FleetSize counts what a fleet has.
func FleetSize(p *model.Problem) string {
	return strings.Join([]string{
		Plural(len(p.Machines), "machine"), Plural(len(p.Instances), "instance"), Plural(len(p.Apps), "app"),
		Plural(len(p.Rules), "rule"), Plural(len(p.Tasks), "task"),
	}, ", ")
}

// Plural is a count with its noun.
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
