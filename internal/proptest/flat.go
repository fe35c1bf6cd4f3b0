package proptest

import (
	"fmt"

	"place/model"
)

// Flat builds problems by hand: each app has one CPU and one memory figure all day.
type Flat struct{ model.Problem }

// NewFlat starts a problem with a day of four slots of 15 minutes.
func NewFlat() *Flat {
	return &Flat{model.Problem{Slots: 4, SlotMinutes: 15, Dimensions: []model.Dimension{{Name: "cpu", Points: 4}, {Name: "memory", Points: 4}}}}
}

// Machine adds a machine named m0, m1, and so on.
func (f *Flat) Machine(cpu, memory model.Amount) model.MachineID {
	f.Machines = append(f.Machines, model.Machine{
		Name: fmt.Sprint("m", len(f.Machines)), Capacity: []model.Amount{cpu * model.One, memory * model.One}, Price: model.One,
	})
	return model.MachineID(len(f.Machines) - 1)
}

// Instance adds i0, i1, and so on, each with an app of its own: a0, a1, and so on.
func (f *Flat) Instance(cpu, memory model.Amount, home model.MachineID) model.InstanceID {
	app := model.App{Name: fmt.Sprint("a", len(f.Apps)), Demand: make([][]model.Amount, 2)}
	for r, amount := range []model.Amount{cpu, memory} {
		for range f.Points(model.Resource(r)) {
			app.Demand[r] = append(app.Demand[r], amount*model.One)
		}
	}
	f.Instances = append(f.Instances, model.Instance{Name: fmt.Sprint("i", len(f.Instances)), App: model.AppID(len(f.Apps)), Home: home})
	f.Apps = append(f.Apps, app)
	return model.InstanceID(len(f.Instances) - 1)
}

// Task adds t0, t1, and so on, which need no memory.
func (f *Flat) Task(cpu model.Amount, count, minutes int, after ...model.TaskID) model.TaskID {
	f.Tasks = append(f.Tasks, model.Task{Name: fmt.Sprint("t", len(f.Tasks)), CPU: cpu * model.One, Count: count, Minutes: minutes, After: after})
	return model.TaskID(len(f.Tasks) - 1)
}
