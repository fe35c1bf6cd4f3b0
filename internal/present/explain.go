package present

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"place/explain"
	"place/model"
	"place/score"
)

// Explanation is the result of explain, and the shape of its --json.
type Explanation struct {
	*explain.Answer
	Valid        bool    `json:"valid"`
	Cost         float64 `json:"cost"`
	MachinesUsed int     `json:"machines_used"`
	Moves        int     `json:"moves"`
	Rules        string  `json:"rules"`
	Version      string  `json:"version"`

	Problem *model.Problem `json:"-"` // for its prices, and the names and units of its resources
}

// Text is the result for people.
func (e Explanation) Text() string {
	var b strings.Builder
	row := NewRows(&b, peakLabels(e.Machine)...)
	if inst := e.Instance; inst != nil {
		fmt.Fprintf(&b, "instance %s of app %s\n", inst.ID, inst.App)
		row.instance(e.Problem, inst)
	}
	if m := e.Machine; m != nil {
		fmt.Fprintf(&b, "machine %s, %s\n", m.ID, m.Status)
		row.machine(e.Problem, m)
	}
	if t := e.Task; t != nil {
		fmt.Fprintf(&b, "task %s: %s of %s, each with %s and %s\n", t.ID, Plural(t.Pieces, "piece"), Plural(t.Minutes, "minute"),
			e.Problem.Describe(model.CPU, t.CPU), e.Problem.Describe(model.Memory, t.Memory))
		row.task(t)
	}
	if app := e.App; app != nil {
		fmt.Fprintf(&b, "app %s\n", app.ID)
		var peaks []string
		for r, d := range e.Problem.Dimensions {
			if peak := app.Peak[d.Name]; peak > 0 || model.Resource(r) == model.CPU {
				peaks = append(peaks, e.Problem.Describe(model.Resource(r), peak))
			}
		}
		row("peak of each", "%s", strings.Join(peaks, ", "))
		row.journeys("instances", app.Instances)
	}
	return b.String()
}

// gainRequired says if a change saves less than move-cost or min-gain requires, and reports whether it saves enough.
func (row Rows) gainRequired(t *explain.Trial) bool {
	switch saving := -roundChange(t.CostChange); {
	case saving <= 0:
	case saving < t.MoveCost:
		row("", "that is less than the %.6f that move-cost asks of the further moves", t.MoveCost)
	case saving < t.MinGain:
		row("", "under min-gain, the moves that are not required must together save %.6f", t.MinGain)
	default:
		return true
	}
	return false
}

// trial says whether a change is valid, or what stands in its way.
func (row Rows) trial(label string, t *explain.Trial) {
	var way explain.Way
	if len(t.Ways) > 0 {
		way = t.Ways[len(t.Ways)-1]
	}
	switch {
	case len(t.Obstacles) > 0:
		row(label, "the end state would not be valid")
		row.obstacles("", t.Obstacles)
	case !t.Valid && way.Round == 0 && len(t.Ways) == 1:
		row(label, "the end state would be valid, but not the way there")
		row.obstacles("", way.Obstacles)
	case !t.Valid:
		row(label, "the end state would be valid, but no direct move is")
		row.ways(t.Ways)
	case t.WorsensBreach:
		row(label, "it would leave more of a breach, which a plan repairs before it saves anything")
		row.obstacles("", t.Breaches)
	case way.Round+way.Line > 0:
		row(label, "it would be valid, by a direct move (%s)", when(way.Round, way.Line))
	default:
		row(label, "it would be valid")
	}
}

func (row Rows) ways(ways []explain.Way) {
	sameCause := func(a, b score.Violation) bool { return a.Message == b.Message }
	if len(ways) > 1 && len(slices.CompactFunc(slices.Clone(ways), func(a, b explain.Way) bool { return slices.EqualFunc(a.Obstacles, b.Obstacles, sameCause) })) == 1 {
		row.obstacles("  at any time", ways[0].Obstacles)
		return
	}
	for _, way := range ways {
		row.obstacles("  "+when(way.Round, way.Line), way.Obstacles)
	}
}

func (row Rows) obstacles(label string, violations []score.Violation) {
	const shown = 4
	for _, v := range violations[:min(len(violations), shown)] {
		if v.Slot != nil {
			v.Message += fmt.Sprintf(" (slot %d)", *v.Slot)
		}
		row(label, "%s", v.Message)
		label = ""
	}
	if len(violations) > shown {
		row("", "and more, which --json lists")
	}
}

func (row Rows) journeys(label string, journeys []explain.Journey) {
	listRows(row, label, journeys, 50, func(j explain.Journey) string {
		stops := []string{cmp.Or(j.Start, "unplaced")}
		for _, hop := range j.Route {
			stops = append(stops, fmt.Sprintf("%s (%s)", hop.To, when(hop.Round, hop.Line)))
		}
		if len(j.Route) == 0 {
			stops[0] += ", stays"
		}
		return fmt.Sprintf("%s of %s: %s", j.ID, j.App, strings.Join(stops, " -> "))
	})
}

// listRows prints how many items there are, if any, and the first few.
func listRows[T any](row Rows, label string, items []T, shown int, describe func(T) string) {
	if len(items) > 0 {
		row(label, "%d", len(items))
	}
	for _, item := range items[:min(len(items), shown)] {
		row("", "%s", describe(item))
	}
	if len(items) > shown {
		row("", "and %d more, which --json lists", len(items)-shown)
	}
}

// when names a round, or a place in a sequence.
func when(round, line int) string {
	switch {
	case round > 0:
		return fmt.Sprintf("round %d", round)
	case line > 0:
		return fmt.Sprintf("line %d", line)
	}
	return "at the end"
}

// roundChange rounds a change in cost to the digits shown, so that noise has no sign.
func roundChange(change float64) float64 { return math.Round(change*1e6) / 1e6 }

func moreOrLess(change float64) string {
	switch change := roundChange(change); {
	case change > 0:
		return fmt.Sprintf("%.6f more", change)
	case change < 0:
		return fmt.Sprintf("%.6f less", -change)
	}
	return "the same"
}
