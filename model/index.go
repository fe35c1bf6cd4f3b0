package model

import "place/internal/table"

func (p *Problem) appIndex() *table.Index {
	return table.IndexOf(p.Apps, func(a *App) string { return a.Name })
}

func (p *Problem) taskIndex() *table.Index {
	return table.IndexOf(p.Tasks, func(t *Task) string { return t.Name })
}

func (p *Problem) machineIndex() *table.Index {
	return table.IndexOf(p.Machines, func(m *Machine) string { return m.Name })
}

func (p *Problem) instanceIndex() *table.Index {
	return table.IndexOf(p.Instances, func(i *Instance) string { return i.Name })
}
