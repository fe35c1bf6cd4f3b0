package present

import "place/explain"

func (row Rows) task(t *explain.Task) {
	row("runs", "from minute %d to %d, on %s", t.Start, t.End, Plural(t.Machines, "machine"))
	row("window", "from minute %d to %d in this plan; from %d to %d in any plan", t.Ready, t.Due, t.Earliest, t.Latest)
	opens, closes := "with the day", "with the day"
	if t.WaitsFor != "" {
		opens = "when its predecessor " + t.WaitsFor + " ends"
	}
	if t.HoldsUp != "" {
		closes = "when its successor " + t.HoldsUp + " starts"
	}
	row("  opens", "%s", opens)
	row("  closes", "%s", closes)
	row("slack", "%s", Plural(t.Slack, "minute"))
	if t.Critical {
		row("critical path", "on its job's longest chain")
	} else {
		row("critical path", "not on its job's longest chain")
	}
	row.shift("why not sooner", t.Sooner, t.Ready)
	row.shift("why not later", t.Later, t.Due-t.Minutes)
}

func (row Rows) shift(label string, t *explain.Trial, start int) {
	switch {
	case t == nil:
		row(label, "every piece is at that edge of its window")
	case t.Valid:
		row(label, "if every piece started in minute %d, on the same machines, the plan would cost %s", start, moreOrLess(t.CostChange))
	default:
		row(label, "if every piece started in minute %d, on the same machines, the plan would not be valid", start)
		row.obstacles("", t.Obstacles)
	}
}
