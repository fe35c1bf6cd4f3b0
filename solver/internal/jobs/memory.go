package jobs

import (
	"place/internal/lanes"
	"place/migrate"
	"place/model"
)

// memoryUnit is the unit in which the job stage counts memory: the greatest common divisor of the tasks' needs,
// so that rounding the room down loses nothing, or a multiple of it if the amounts would overflow a lane.
// The ledger's own unit may be too coarse on large machines.
func memoryUnit(p *model.Problem) model.Amount {
	var unit, needed model.Amount
	for _, task := range p.Tasks {
		needed += task.Memory * model.Amount(task.Count)
		unit = lanes.GCD(unit, task.Memory)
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
