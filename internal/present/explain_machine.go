package present

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"place/explain"
	"place/model"
	"place/score"
)

func (row Rows) machine(p *model.Problem, m *explain.Machine) {
	price, priceNote := m.Price.String(), ""
	if p.Priced() {
		price, priceNote = "price "+price, "; its price is "+price
	}
	if m.InUse {
		row("cost", "%.6f (%s, online excess %.6f, job excess %.6f); %.6f before", m.Cost, price, m.OnlineExcess, m.JobExcess, m.CostBefore)
		for k, label := range peakLabels(m) {
			row(label, "%s", describePeak(m.Peaks[k]))
		}
		row("tightest", "%v, with %v to spare", m.Tightest.Resource, m.Tightest.Unit.Format(m.Tightest.Limit-m.Tightest.Peak))
		row.emptying(m.Emptying)
	} else {
		row("cost", "0, because it ends empty; %.6f before%s", m.CostBefore, priceNote)
	}
	row.journeys("instances", m.Instances)
	row.journeys("leaving", m.Leaving)
	row.journeys("parking", m.Parking)
	listRows(row, "tasks", m.Tasks, 10, func(s explain.Share) string {
		return fmt.Sprintf("%s: %s in minutes %d to %d", s.Task, Plural(s.Pieces, "piece"), s.Start, s.End)
	})
}

// peakLabels has a label for each of m.Peaks, if they are shown. m may be nil.
func peakLabels(m *explain.Machine) (labels []string) {
	if m == nil || !m.InUse {
		return nil
	}
	for _, peak := range m.Peaks {
		labels = append(labels, "peak "+peak.Resource)
	}
	return labels
}

func describePeak(p explain.Peak) string {
	text := fmt.Sprintf("%v of %v (%.1f%%)", p.Unit.Format(p.Peak), p.Unit.Format(p.Capacity), 100*p.Peak.Float()/p.Capacity.Float())
	if p.Minute != nil {
		text += fmt.Sprintf(" in minute %d", *p.Minute)
	}
	if p.Limit < p.Capacity {
		text += fmt.Sprintf("; its ceiling is %v", p.Unit.Format(p.Limit))
	}
	return text
}

func (row Rows) emptying(e *explain.Emptying) {
	const label = "why not emptied"
	others := Plural(e.Others, "other machine") + " in use"
	if e.Tried < e.Others {
		others = fmt.Sprintf("%d tried of the %s", e.Tried, others)
	}
	switch t := e.Trial; {
	case e.Others == 0:
		row(label, "no other machine is in use")
	case t == nil:
		row(label, "not all of its contents find a place on the %s", others)
		for _, stuck := range e.Stuck {
			row("", "%s", describeStuck(stuck))
		}
	default:
		row(label, "with its contents on the %s, the plan would cost %s", others, moreOrLess(t.CostChange))
		if row.gainRequired(t) && t.Valid {
			row("", "nothing prevents that, but other machines' contents may need the same room")
		} else if !t.Valid && roundChange(t.CostChange) < 0 {
			row.trial("", t)
		}
	}
}

var refusals = map[string]string{string(score.Unavailable): "status", string(score.Label): "labels", string(score.Interference): "interference rules"}

func describeStuck(s explain.Stuck) string {
	if s.Pinned {
		return s.Instance + " is pinned"
	}
	var counts []string
	for _, reason := range slices.SortedFunc(maps.Keys(s.Refusals), func(a, b string) int { return cmp.Or(s.Refusals[b]-s.Refusals[a], cmp.Compare(a, b)) }) {
		counts = append(counts, fmt.Sprintf("%d by %s", s.Refusals[reason], cmp.Or(refusals[reason], reason)))
	}
	return fmt.Sprintf("no place for %s; machines ruled out: %s", cmp.Or(s.Instance, "task "+s.Task), strings.Join(counts, ", "))
}
