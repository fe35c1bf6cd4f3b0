// Package firstfit fits a plan's batches onto the fleet as it starts. The policy's rule on
// the gain of moves is defined by this fit, so the checker and the solver must share it.
package firstfit

import (
	"slices"

	"place/model"
)

// Batches gives the batches' pieces machines on which they can run at their times with no instance
// moved. It uses only the room that a machine has all day. Every instance must have a home.
func Batches(p *model.Problem, batches []model.Batch) (fitted []model.Batch, fit bool) {
	type run struct {
		room   *room
		task   *model.Task
		pieces model.Amount
	}
	rooms, next := steadyRooms(p), 0
	ends, minute := make([][]run, p.Minutes()+1), 0
	for _, b := range slices.SortedFunc(slices.Values(batches), func(a, b model.Batch) int { return a.Start - b.Start }) {
		for ; minute <= b.Start; minute++ {
			for _, r := range ends[minute] {
				r.room.take(r.task, -r.pieces)
			}
		}
		task, left := &p.Tasks[b.Task], model.Amount(b.Count)
		for tried := 0; left > 0; tried, next = tried+1, next+1 {
			if tried == len(rooms) {
				return nil, false
			}
			r := &rooms[next%len(rooms)]
			if n := r.holds(task, left); n > 0 {
				r.take(task, n)
				left -= n
				fitted = append(fitted, model.Batch{Task: b.Task, Machine: r.machine, Start: b.Start, Count: int(n)})
				ends[b.Start+task.Minutes] = append(ends[b.Start+task.Minutes], run{r, task, n})
			}
		}
	}
	return fitted, true
}

// room is what a machine has free.
type room struct {
	machine     model.MachineID
	cpu, memory model.Amount
}

// holds is how many of the pieces fit.
func (r *room) holds(task *model.Task, pieces model.Amount) model.Amount {
	if task.CPU > 0 {
		pieces = min(pieces, r.cpu/task.CPU)
	}
	if task.Memory > 0 {
		pieces = min(pieces, r.memory/task.Memory)
	}
	return pieces
}

func (r *room) take(task *model.Task, pieces model.Amount) {
	r.cpu -= pieces * task.CPU
	r.memory -= pieces * task.Memory
}

// steadyRooms is what the machines that may take jobs have free at the start, beyond their instances' peaks.
func steadyRooms(p *model.Problem) (rooms []room) {
	peaks := make([]room, len(p.Machines))
	for _, inst := range p.Instances {
		peaks[inst.Home].cpu += slices.Max(p.Apps[inst.App].Demand[model.CPU])
		peaks[inst.Home].memory += slices.Max(p.Apps[inst.App].Demand[model.Memory])
	}
	statuses := p.Statuses()
	for _, m := range p.MachineIDs() {
		if statuses[m] == model.Available && (peaks[m] != room{} || !p.Policy.MaxMachines.Set) {
			rooms = append(rooms, room{m, p.Usable(m, model.CPU) - peaks[m].cpu, p.Usable(m, model.Memory) - peaks[m].memory})
		}
	}
	return rooms
}
