package main

import (
	"fmt"
	"strings"

	"place/model"
	"place/score"
)

// text is the summary for people.
func (s *summary) text() string {
	var b strings.Builder
	if len(s.Sets) == 0 {
		s.write(&b, s.Rules)
	}
	for _, v := range s.Sets {
		v.write(&b, s.Rules)
		b.WriteString("\n")
	}
	switch {
	case len(s.Sets) == 0:
	case s.Valid:
		fmt.Fprintf(&b, "mean cost of %d sets: %.6f\n", len(s.Sets), *s.Cost)
		if s.LowerBound != nil {
			fmt.Fprintf(&b, "mean lower bound: %s\n", s.gap())
		}
	default:
		b.WriteString("no mean cost: not every plan is valid\n")
	}
	if s.Run != nil {
		stopped := ""
		if s.Interrupted {
			stopped = ", interrupted"
		}
		written := s.Plan
		if s.Report != "" {
			written += " and " + s.Report
		}
		fmt.Fprintf(&b, "wrote %s in %.1f s (seed %d, %s, %s kernel%s)\n", written, s.Seconds, s.Seed, plural(s.Threads, "thread"), s.Kernel, stopped)
	}
	return b.String()
}

func (v *verdict) write(b *strings.Builder, rules string) {
	if v.Set != "" {
		fmt.Fprintf(b, "set %s: ", v.Set)
	}
	if !v.Valid {
		fmt.Fprintf(b, "invalid under the %s rules: %s\n", rules, plural(v.ViolationCount, "violation"))
		for _, violation := range v.Violations {
			fmt.Fprintf(b, "  %v\n", violation)
		}
		if more := v.ViolationCount - len(v.Violations); more > 0 {
			fmt.Fprintf(b, "  and %d more\n", more)
		}
		return
	}
	fmt.Fprintf(b, "valid under the %s rules\n", rules)
	row := rowsOf(b)
	row("fleet", "%s", describe(v.problem))
	row("cost", "%.6f", *v.Cost)
	row("  machines", "%d", v.MachinesUsed)
	row("  online excess", "%.6f", v.Parts.OnlineExcess)
	row("  job excess", "%.6f", v.Parts.JobExcess)
	if v.LowerBound != nil {
		row("before", "%.6f", *v.CostBefore)
		row("lower bound", "%s", v.gap())
	}
	row("machines used", "%d of %d", v.MachinesUsed, len(v.problem.Machines))
	var rounds []string
	for k, moves := range v.MovesPerRound {
		rounds = append(rounds, fmt.Sprintf("%d in round %d", moves, k+1))
	}
	if len(rounds) == 0 {
		rounds = []string{"in sequence"}
	}
	row("moves", "%d (%s)", v.Moves, strings.Join(rounds, ", "))
	if v.Forgone != nil {
		made := "no moves"
		if v.Moves > 0 {
			made = "only required moves"
		}
		row("", "%s: the best gain found, %.6f, is below min-gain", made, *v.Forgone)
	}
	row("job batches", "%d", v.Batches)
	if v.BreachesAtStart > 0 {
		row.list("breaches", v.Breaches, "%d at the start, %d left", v.BreachesAtStart, v.BreachCount)
	}
}

// rows writes a line with a label.
type rows func(label, format string, args ...any)

func rowsOf(b *strings.Builder) rows {
	return func(label, format string, args ...any) {
		fmt.Fprintf(b, "  %-17s%s\n", label, fmt.Sprintf(format, args...))
	}
}

// list adds the first few violations below the line.
func (row rows) list(label string, violations []score.Violation, format string, args ...any) {
	const shown = 5
	row(label, format, args...)
	for _, v := range violations[:min(len(violations), shown)] {
		row("", "%v", v)
	}
}

func (v *verdict) gap() string {
	if *v.LowerBound == 0 && *v.Cost > 0 {
		return "0"
	}
	return fmt.Sprintf("%s (the cost is at most %.2f%% above optimal)", roundDown(*v.LowerBound), score.Gap(*v.Cost, *v.LowerBound))
}

func roundDown(bound float64) string { return fmt.Sprintf("%.2f", score.RoundDown(bound)) }

func describe(p *model.Problem) string {
	return strings.Join([]string{
		plural(len(p.Machines), "machine"), plural(len(p.Instances), "instance"), plural(len(p.Apps), "app"),
		plural(len(p.Rules), "rule"), plural(len(p.Tasks), "task"),
	}, ", ")
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
