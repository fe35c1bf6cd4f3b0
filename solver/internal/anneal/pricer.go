package anneal

import (
	"place/internal/kernel"
	"place/internal/lanes"
	"place/internal/objective"
	"place/migrate"
	"place/model"
)

// Measure prices a ledger's end state from scratch.
func Measure(l *migrate.Ledger, o *objective.Objective) State {
	return MeasureOnly(l, o, l.Problem.MachineIDs())
}

// MeasureOnly prices some of the machines.
func MeasureOnly(l *migrate.Ledger, o *objective.Objective, machines []model.MachineID) State {
	var state State
	for _, m := range machines {
		state.Machines += min(l.Count(m), 1)
		state.Cost += l.Cost(o, m)
	}
	return state
}

// pricer has the kernels evaluate the objective for trials on a ledger.
type pricer struct {
	l         *migrate.Ledger
	objective *objective.Objective
}

// price adds to each trial what a and b would then pay for their excess and their fragmentation.
func (p pricer) price(f fragmentation, a, b model.MachineID, trials []kernel.Trial) {
	pair := p.pair(f, p.l.Room(a)[:p.l.Table.CPUWidth], p.partner(f, a), p.l.Room(b))
	other := p.partner(f, b)
	for k := range trials {
		trials[k].B = other
	}
	p.l.Kernel.Price(&pair, p.l.Table.Demands, trials)
}

// pair is machine A with this room, whose partners have theirs in rooms.
func (p pricer) pair(f fragmentation, room []int32, a kernel.Partner, rooms []int32) kernel.Pair {
	return kernel.Pair{
		RoomA: room, RoomB: rooms, ShareA: a.Share, Headroom: p.objective.Headroom(),
		Waste: kernel.Waste{DeepA: a.Deep, Depth: f.depth, Weight: f.weight},
	}
}

func (p pricer) partner(f fragmentation, m model.MachineID) kernel.Partner {
	share := p.l.Table.Share(m)
	return kernel.Partner{Share: share, Deep: int32(p.objective.Headroom()/share) + f.depth}
}

// weight is a trial's weight for m if it holds this many instances.
func (p pricer) weight(m model.MachineID, instances int) float32 {
	return p.objective.PointWeight(m, instances, p.l.Problem.Slots)
}

// weightStep is what each instance adds to that.
func (p pricer) weightStep(m model.MachineID) float32 {
	return p.objective.PointWeightStep(m, p.l.Problem.Slots)
}

// opened is 1 if a machine whose count of instances changes like this comes into use, −1 if it empties, and else 0.
func opened(before, after int) int { return min(after, 1) - min(before, 1) }

// fixedCost is the change in cost from opening or emptying two machines.
func (p pricer) fixedCost(a model.MachineID, openedA int, b model.MachineID, openedB int) float64 {
	return float64(openedA)*p.objective.Price(a) + float64(openedB)*p.objective.Price(b)
}

// shift is the exchange in which one instance of app goes from A to B.
func (p pricer) shift(app model.AppID) kernel.Exchange {
	return kernel.Exchange{p.l.Table.Row(app), lanes.Nothing, lanes.Nothing, lanes.Nothing}
}
