package migrate

import (
	"place/internal/kernel"
	"place/model"
)

// hasRoom reports, exactly, whether m has room for one more of app in a stage.
func (l *Ledger) hasRoom(m model.MachineID, stage int, app model.AppID) bool {
	room, demand, tolerance := l.room(m, stage), l.Table.Demand(app), l.roundingTolerance(m)
	if stage == l.end {
		room = l.room(m, l.top)
	}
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
	for r, demand := range p.Apps[app].Demand {
		for slot, load := range demand {
			for _, s := range l.machines[m].stays {
				if s.held().has(stage) {
					load += p.Apps[s.app()].Demand[r][slot]
				}
			}
			if load > most(m, model.Resource(r), slot) {
				return model.Resource(r), true
			}
		}
	}
	return 0, false
}

// Fits reports whether the end state could take one more instance of app on m. There may still be no route there.
func (l *Ledger) Fits(m model.MachineID, app model.AppID) bool {
	return l.hasRoom(m, l.end, app) && !l.conflicting(m, app).has(l.end)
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

func (l *Ledger) conflicting(m model.MachineID, app model.AppID) stages {
	return l.conflicts.conflicting(l.machines[m].stays, app)
}
