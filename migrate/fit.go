package migrate

import (
	"place/internal/kernel"
	"place/model"
)

// noApp needs nothing: its row of the table of demands is lanes.Nothing.
const noApp model.AppID = -1

// RoomIn is what m has free in a stage, which for the end state is the room under its ceilings. The caller must not change it.
func (l *Ledger) RoomIn(m model.MachineID, stage int) []int32 {
	if stage == l.end {
		stage = l.top
	}
	return l.room(m, stage)
}

// hasRoom reports, exactly, whether m has room for one more of app in a stage.
func (l *Ledger) hasRoom(m model.MachineID, stage int, app model.AppID) bool {
	room, demand, tolerance := l.RoomIn(m, stage), l.Table.Demand(app), l.roundingTolerance(m)
	if demand[l.Table.Scarce]-room[l.Table.Scarce] > tolerance {
		return false
	}
	short := l.Kernel.Shortfall(room, demand)
	if short <= 0 || short > tolerance {
		return short <= 0
	}
	most := l.capacity
	if stage == l.end {
		most = l.Most
	}
	_, lacking := l.lacks(m, stage, app, most)
	return !lacking
}

func (l *Ledger) capacity(m model.MachineID, r model.Resource, _ int) model.Amount {
	return l.Problem.Machines[m].Capacity[r]
}

// roundingTolerance is the largest shortfall, in lane units, that rounding alone can cause when two more
// instances join m: one unit for each demand, which is rounded up, and one for the capacity, which is rounded down.
func (l *Ledger) roundingTolerance(m model.MachineID) int32 {
	if l.Table.Exact {
		return 0
	}
	return int32(len(l.machines[m].stays)) + 3
}

// lacks returns the first resource in which one more instance of app would take m above the limit `most` in a stage.
// It counts in the model's own amounts, which is exact and slow.
func (l *Ledger) lacks(m model.MachineID, stage int, app model.AppID, most func(model.MachineID, model.Resource, int) model.Amount) (model.Resource, bool) {
	p := l.Problem
	for r := range p.Resources() {
		for slot := range p.Points(r) {
			var load model.Amount
			if app != noApp {
				load = p.Apps[app].Demand[r][slot]
			}
			for _, s := range l.machines[m].stays {
				if s.held().Has(stage) {
					load += p.Apps[s.app()].Demand[r][slot]
				}
			}
			if load > most(m, r, slot) {
				return r, true
			}
		}
	}
	return 0, false
}

// Fits reports whether the end state could take one more instance of app on m. There may still be no route there.
func (l *Ledger) Fits(m model.MachineID, app model.AppID) bool {
	return l.hasRoom(m, l.end, app) && !l.conflicting(m, app).Has(l.end)
}

// MayTrade is false if the exchange would leave a or b over its capacity or ceiling: a quick test to make before Move.
func (l *Ledger) MayTrade(a, b model.MachineID, rows *kernel.Exchange) bool {
	return l.Kernel.TradeShortfall(l.room(a, l.top), l.room(b, l.top), l.Table.Demands, rows) <= max(l.roundingTolerance(a), l.roundingTolerance(b))
}

// Linked reports whether there is an interference rule between two apps, which may be the same.
func (l *Ledger) Linked(a, b model.AppID) bool {
	_, linked := l.conflicts.link(a, b)
	return linked || a == b && l.conflicts.mostOwn[a] != unlimited
}

func (l *Ledger) conflicting(m model.MachineID, app model.AppID) Stages {
	return l.conflicts.conflicting(l.machines[m].stays, app)
}
