package present

import (
	"fmt"
	"strings"

	"place/internal/planstore"
	"place/score"
)

// Summary is the result of the commands that make or score a plan.
type Summary struct{ *planstore.Summary }

// Text is the result for people.
func (s Summary) Text() string {
	var b strings.Builder
	if len(s.Sets) == 0 {
		writeResult(&b, &s.Result, s.Rules)
	}
	for _, v := range s.Sets {
		writeResult(&b, &v, s.Rules)
		b.WriteString("\n")
	}
	switch {
	case len(s.Sets) == 0:
	case s.Valid:
		fmt.Fprintf(&b, "mean cost of %d sets: %.6f\n", len(s.Sets), *s.Cost)
		if s.LowerBound != nil {
			fmt.Fprintf(&b, "mean lower bound: %s\n", gap(&s.Result))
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
		fmt.Fprintf(&b, "wrote %s in %.1f s (seed %d, %s, %s kernel%s)\n", written, s.Seconds, s.Seed, Plural(s.Threads, "thread"), s.Kernel, stopped)
	}
	return b.String()
}

func writeResult(b *strings.Builder, v *planstore.Result, rules string) {
	if v.Set != "" {
		fmt.Fprintf(b, "set %s: ", v.Set)
	}
	if !v.Valid {
		fmt.Fprintf(b, "invalid under the %s rules: %s\n", rules, Plural(v.ViolationCount, "violation"))
		for _, violation := range v.Violations {
			fmt.Fprintf(b, "  %v\n", violation)
		}
		if more := v.ViolationCount - len(v.Violations); more > 0 {
			fmt.Fprintf(b, "  and %d more\n", more)
		}
		return
	}
	fmt.Fprintf(b, "valid under the %s rules\n", rules)
	row := NewRows(b)
	row("fleet", "%s", FleetSize(v.Problem))
	row("cost", "%.6f", *v.Cost)
	if v.Problem.Priced() {
		row("  machines", "%.6f (the prices of %d in use)", v.CostParts.Machines, v.MachinesUsed)
	} else {
		row("  machines", "%d", v.MachinesUsed)
	}
	row("  online excess", "%.6f", v.CostParts.OnlineExcess)
	row("  job excess", "%.6f", v.CostParts.JobExcess)
	if v.LowerBound != nil {
		row("before", "%.6f", *v.CostBefore)
		row("lower bound", "%s", gap(v))
	}
	row("machines used", "%d of %d", v.MachinesUsed, len(v.Problem.Machines))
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

func gap(v *planstore.Result) string {
	if *v.LowerBound == 0 && *v.Cost > 0 {
		return "0"
	}
	if v.Optimal {
		return inFull(*v.LowerBound) + " (the cost is optimal)"
	}
	return fmt.Sprintf("%s (the cost is at most %.2f%% above optimal)", roundDown(*v.LowerBound), score.Gap(*v.Cost, *v.LowerBound))
}

// inFull shows a bound with the six decimals of a cost, less the zeros that it has beyond those of roundDown.
func inFull(bound float64) string {
	text := fmt.Sprintf("%.6f", bound)
	brief := len(text) - 6 + score.Decimals(bound)
	return text[:brief] + strings.TrimRight(text[brief:], "0")
}
