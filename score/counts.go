package score

import (
	"cmp"
	"maps"
	"slices"

	"place/model"
)

// cell is a value of a label, or a round, under one CountLimit.
type cell struct {
	limit model.LimitID
	index int
}

// Tally counts the instances of a state under each limit on Residents.
type Tally struct {
	limits []model.CountLimit
	byApp  [][]model.LimitID
	counts map[cell]int
}

// NewTally counts the instances where they are. Those on NoMachine do not count.
func NewTally(p *model.Problem, where func(model.InstanceID) model.MachineID) *Tally {
	t := &Tally{p.Policy.Limits, p.LimitsByApp(model.Residents), map[cell]int{}}
	for i, inst := range p.Instances {
		if m := where(model.InstanceID(i)); m != model.NoMachine {
			t.Add(inst.App, m, 1)
		}
	}
	return t
}

// Add counts n more instances of an app on m. n may be negative.
func (t *Tally) Add(app model.AppID, m model.MachineID, n int) {
	for _, id := range t.byApp[app] {
		t.counts[cell{id, t.limits[id].Cell(m)}] += n
	}
}

// HasRoom reports whether the limits allow one more instance of an app on m.
// from is the machine that the instance would leave, or NoMachine.
func (t *Tally) HasRoom(app model.AppID, from, m model.MachineID) bool {
	for _, id := range t.byApp[app] {
		limit := &t.limits[id]
		if index := limit.Cell(m); (from == model.NoMachine || index != limit.Cell(from)) && t.counts[cell{id, index}] >= limit.In(index) {
			return false
		}
	}
	return true
}

// Each calls visit for each cell that holds instances, in no fixed order.
func (t *Tally) Each(visit func(limit model.LimitID, cell, held int)) {
	for c, held := range t.counts {
		visit(c.limit, c.index, held)
	}
}

// over lists the cells that are above their limits.
func (t *Tally) over() []cell {
	cells := slices.DeleteFunc(slices.Collect(maps.Keys(t.counts)), func(c cell) bool { return t.counts[c] <= t.limits[c.limit].In(c.index) })
	slices.SortFunc(cells, func(a, b cell) int { return cmp.Or(cmp.Compare(a.limit, b.limit), cmp.Compare(a.index, b.index)) })
	return cells
}

// checkResidents lets no cell end above both its limit and its count at the start.
func (r *replay) checkResidents() {
	before := NewTally(r.p, func(i model.InstanceID) model.MachineID { return r.p.Instances[i].Home })
	after := NewTally(r.p, func(i model.InstanceID) model.MachineID { return r.where[i] })
	r.breaches.atStart += len(before.over())
	for _, c := range after.over() {
		limit := &r.p.Policy.Limits[c.limit]
		held, most, found := after.counts[c], limit.In(c.index), &r.breaches.findings
		if held > before.counts[c] {
			found = &r.findings
		}
		r.breaches.size += float64(held - most)
		found.report(Violation{Kind: Spread, App: r.p.Apps[limit.Apps[0]].Name, By: count(held - most), Origin: limit.Origin},
			tooManyResidents{r.p.NameApps(limit.Apps), limit.Label.Name, limit.Label.Values[c.index], held, most, before.counts[c]})
	}
}

// checkRestart counts a move before it is made, and blames the first that passes a limit. A first start disturbs nothing.
func (r *replay) checkRestart(move model.Move) {
	if r.where[move.Instance] == model.NoMachine || r.rules.Sequential() {
		return
	}
	for _, id := range r.restartLimits[r.p.Instances[move.Instance].App] {
		limit, c := &r.p.Policy.Limits[id], cell{id, move.Round - 1}
		r.restarts[c]++
		if most := limit.In(c.index); r.restarts[c] == most+1 {
			v := r.aboutMove(move)
			v.Kind, v.Origin = PerRound, limit.Origin
			r.report(v, tooManyRestarts{r.p.NameApps(limit.Apps), move.Round, most})
		}
	}
}

// checkTotals holds the plan against the limits on the whole fleet.
func (r *replay) checkTotals(moves []model.Move, machines int) {
	if limit := r.p.Policy.MaxMoves; !limit.Allows(len(moves)) {
		r.report(Violation{Kind: MaxMoves, Line: moves[limit.Most].Line, By: count(len(moves) - limit.Most), Origin: limit.Origin}, tooManyMoves{len(moves), limit.Most})
	}
	if limit := r.p.Policy.MaxMachines; !limit.Allows(machines) {
		r.report(Violation{Kind: MaxMachines, By: count(machines - limit.Most), Origin: limit.Origin}, tooManyMachines{machines, limit.Most})
	}
}
