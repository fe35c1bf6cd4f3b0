package present

import (
	"cmp"
	"fmt"
	"slices"

	"place/explain"
	"place/model"
)

func (row Rows) instance(p *model.Problem, inst *explain.Instance) {
	row("start", "%s", cmp.Or(inst.Start, "unplaced"))
	for k, hop := range inst.Route {
		if k+1 < len(inst.Route) {
			row(when(hop.Round, hop.Line), "parks on %s", hop.To)
		} else {
			row(when(hop.Round, hop.Line), "moves to %s", hop.To)
		}
	}
	switch stay := inst.Staying; {
	case len(inst.Route) == 0 && inst.Pinned:
		row("route", "it stays, and is pinned")
	case len(inst.Route) == 0:
		row("route", "it stays")
	case stay == nil:
		row("why it moves", "every instance must be placed")
	default:
		row.trial("why not stay", stay.Trial)
		if roundChange(stay.CostChange) > 0 {
			row("the move saves", "%.6f against staying%s", stay.CostChange, switches(p, stay))
		} else {
			row("the move saves", "nothing by itself: staying would cost %s%s", moreOrLess(stay.CostChange), switches(p, stay))
		}
	}
	if direct := inst.Direct; direct != nil && direct.Valid {
		way := direct.Ways[len(direct.Ways)-1]
		row("why it parks", "it need not: one direct move is valid too (%s)", when(way.Round, way.Line))
	} else if direct != nil {
		row("why it parks", "no direct move to %s is valid", inst.End)
		row.ways(direct.Ways)
	}
	if to := inst.To; to != nil && to.Machine == inst.End {
		row("why not there", "it does end on %s", to.Machine)
	} else if to != nil {
		row.trial("why not there", to.Trial)
		if len(to.Obstacles) == 0 {
			row("", "on %s the plan would cost %s%s", to.Machine, moreOrLess(to.CostChange), switches(p, to))
			row.gainRequired(to.Trial)
		}
	}
}

func switches(p *model.Problem, a *explain.Alternative) string {
	switch {
	case a.Opens && !a.Closes:
		return fmt.Sprintf(", with %v for keeping %s on", priceOf(p, a.Machine), a.Machine)
	case a.Closes && !a.Opens:
		return ", with one machine fewer in use"
	}
	return ""
}

// priceOf takes the name of one of p's machines.
func priceOf(p *model.Problem, machine string) model.Amount {
	return p.Machines[slices.IndexFunc(p.Machines, func(m model.Machine) bool { return m.Name == machine })].Price
}
