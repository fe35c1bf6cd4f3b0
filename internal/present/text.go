package present

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"place/model"
	"place/score"
)

// Rows writes a line with a label.
type Rows func(label, format string, args ...any)

// NewRows returns a Rows that appends to b. Its column of labels is widened to hold longLabels.
func NewRows(b *strings.Builder, longLabels ...string) Rows {
	width := columnWidth(16, longLabels)
	return func(label, format string, args ...any) {
		fmt.Fprintf(b, "  %-*s %s\n", width, label, fmt.Sprintf(format, args...))
	}
}

func columnWidth(least int, cells []string) int {
	for _, cell := range cells {
		least = max(least, utf8.RuneCountInString(cell))
	}
	return least
}

// list adds the first few violations below the line.
func (row Rows) list(label string, violations []score.Violation, format string, args ...any) {
	const shown = 5
	row(label, format, args...)
	for _, v := range violations[:min(len(violations), shown)] {
		row("", "%v", v)
	}
}

func roundDown(bound float64) string {
	return fmt.Sprintf("%.*f", score.Decimals(bound), score.RoundDown(bound))
}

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
