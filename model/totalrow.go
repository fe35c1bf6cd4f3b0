package model

import (
	"slices"

	"place/internal/table"
)

// A real row may equal the sum of a few others by chance. Fewer machines are
// allowed to, because a plan would move instances to a machine that does not exist.
const maxChanceMachines, maxChanceAppsOrTasks = 2, 16

// checkTotalRows refuses a spreadsheet's total at the end of the three tables that have amounts.
func (l *loader) checkTotalRows(apps *table.Table[appRow], machines *table.Table[machineRow], instances *table.Table[instanceRow], tasks *table.Table[Task]) {
	apps.CheckTotalRow(&l.errs, table.TotalRow[appRow]{
		MaxChanceRows: maxChanceAppsOrTasks,
		Read: func(f *appRow) (table.ID, [2]Amount) {
			return f.Name, [2]Amount{f.demand(cpuColumn)[0], f.demand(memoryColumn)[0]}
		},
		IsReferenced: func(id table.ID) bool {
			return slices.ContainsFunc(instances.Rows, func(r table.Row[instanceRow]) bool { return r.Value.App == id })
		},
	})
	machines.CheckTotalRow(&l.errs, table.TotalRow[machineRow]{
		MaxChanceRows: maxChanceMachines,
		Read: func(f *machineRow) (table.ID, [2]Amount) {
			return f.Name, [2]Amount{f.amount(cpuColumn), f.amount(memoryColumn)}
		},
		IsReferenced: func(id table.ID) bool {
			return slices.ContainsFunc(instances.Rows, func(r table.Row[instanceRow]) bool { return table.ID(r.Value.Machine) == id })
		},
	})
	tasks.CheckTotalRow(&l.errs, table.TotalRow[Task]{
		MaxChanceRows: maxChanceAppsOrTasks,
		Read:          func(f *Task) (table.ID, [2]Amount) { return table.ID(f.Name), [2]Amount{f.CPU, Amount(f.Count) * One} },
		IsReferenced: func(id table.ID) bool {
			return slices.ContainsFunc(tasks.Rows, func(r table.Row[Task]) bool { return slices.Contains(r.Tail, string(id)) })
		},
	})
}
