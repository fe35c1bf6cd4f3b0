package migrate

import (
	"place/internal/kernel"
	"place/model"
)

// hasRoom reports, exactly, whether m has room for one more of app in a stage.
func (l *Ledger) hasRoom(m model.MachineID, stage int, app model.AppID) bool {
	room, demand, doubt := l.room(m, stage), l.Table.Demand(app), l.doubt(m)
	if stage == l.end {
		room = l.room(m, l.top)
	}
	if demand[l.Table.Scarce]-room[l.Table.Scarce] > doubt {
		return false
	}
	short := l.Kernel.Shortfall(room, demand)
	if short <= 0 || short > doubt {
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

// doubt is the most by which rounding can make m look short of room for two more instances.
func (l *Ledger) doubt(m model.MachineID) int32 {
	if l.Table.Exact {
		return 0
	}
	return int32(len(l.machines[m].stays)) + 3
}

// lacks counts in the model's own amounts, which is exact and slow.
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

// Fits reports whether the end state could take one more of app on m. There may still be no way there.
func (l *Ledger) Fits(m model.MachineID, app model.AppID) bool {
	return l.hasRoom(m, l.end, app) && !l.barred(m, app).has(l.end)
}

// MayTrade is false if a or b would end over its capacity or ceiling: a quick test to make before Move.
func (l *Ledger) MayTrade(a, b model.MachineID, rows *kernel.Exchange) bool {
	return l.Kernel.TradeShortfall(l.room(a, l.top), l.room(b, l.top), l.Table.Demands, rows) <= max(l.doubt(a), l.doubt(b))
}

// Linked reports whether a rule limits two apps, which may be the same, on one machine.
func (l *Ledger) Linked(a, b model.AppID) bool {
	_, linked := l.conflicts.link(a, b)
	return linked || a == b && l.conflicts.mostOwn[a] != unlimited
}

func (l *Ledger) barred(m model.MachineID, app model.AppID) stages {
	return l.conflicts.barred(l.machines[m].stays, app)
}
