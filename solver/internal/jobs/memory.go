package jobs

import (
	"place/internal/lanes"
	"place/migrate"
	"place/model"
)

// memoryUnit is what the job stage counts memory in. Machines may have too much
// for the ledger's lanes to be exact, but in a unit that divides every task's
// need, rounding the room down loses nothing.
func memoryUnit(p *model.Problem) model.Amount {
	var unit, needed model.Amount
	for _, task := range p.Tasks {
		needed += task.Memory * model.Amount(task.Count)
		for rest := task.Memory; rest != 0; {
			unit, rest = rest, unit%rest
		}
	}
	unit = max(unit, 1)
	return unit * (1 + min(needed, p.Largest(model.Memory))/unit/lanes.Largest)
}

// freeMemory writes, for each slot, what the instances leave of a machine's memory.
func freeMemory(free []model.Amount, l *migrate.Ledger, m model.MachineID) {
	for slot := range free {
		free[slot] = l.Problem.Usable(m, model.Memory)
	}
	for _, r := range l.Residents(nil, m) {
		for slot, amount := range l.Problem.Apps[r.App].Demand[model.Memory] {
			free[slot] -= amount
		}
	}
}
