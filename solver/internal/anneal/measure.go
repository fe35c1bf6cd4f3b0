package anneal

import (
	"place/internal/kernel"
	"place/internal/lanes"
	"place/migrate"
	"place/model"
)

// Measure prices a ledger's end state from scratch.
func Measure(l *migrate.Ledger, rules model.RuleSet) State {
	return MeasureOnly(l, rules, l.Problem.MachineIDs())
}

// MeasureOnly prices some of the machines.
func MeasureOnly(l *migrate.Ledger, rules model.RuleSet, machines []model.MachineID) State {
	var state State
	for _, m := range machines {
		if l.Count(m) == 0 {
			continue
		}
		share, excess := float64(l.Table.Share(m)), 0.0
		for _, room := range l.Room(m)[:l.Problem.Slots] {
			excess += rules.Excess(1 - float64(room)*share)
		}
		state.Machines++
		state.Cost += 1 + rules.Weight(l.Count(m))*excess/float64(l.Problem.Slots)
	}
	return state
}

// price adds to each trial what a and b would then pay for their excess and their shallows.
func price(l *migrate.Ledger, rules model.RuleSet, s shallows, a, b model.MachineID, trials []kernel.Trial) {
	pair := s.pair(rules, l.Room(a)[:l.Table.CPUWidth], partner(l, rules, s, a), l.Room(b))
	other := partner(l, rules, s, b)
	for k := range trials {
		trials[k].B = other
	}
	l.Kernel.Price(&pair, l.Table.Demands, trials)
}

func partner(l *migrate.Ledger, rules model.RuleSet, s shallows, m model.MachineID) kernel.Partner {
	share := l.Table.Share(m)
	return kernel.Partner{Share: share, Deep: int32(float32(1-rules.TargetCPU)/share) + s.depth}
}

// shift is the exchange in which one instance of app goes from A to B.
func shift(l *migrate.Ledger, app model.AppID) kernel.Exchange {
	return kernel.Exchange{l.Table.Row(app), lanes.Nothing, lanes.Nothing, lanes.Nothing}
}

// slotWeight is a trial's weight for a machine with so many instances.
func slotWeight(l *migrate.Ledger, rules model.RuleSet, instances int) float32 {
	return float32(rules.Weight(instances)) / float32(l.Problem.Slots)
}
