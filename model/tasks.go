package model

import (
	"fmt"
	"slices"
	"strings"
)

// Successors lists, for each task, the tasks that wait for it.
func (p *Problem) Successors() [][]TaskID {
	next := make([][]TaskID, len(p.Tasks))
	for id, task := range p.Tasks {
		for _, before := range task.After {
			next[before] = append(next[before], TaskID(id))
		}
	}
	return next
}

// TaskOrder lists the tasks so that each comes after its predecessors.
// It leaves out those that wait on a cycle, which Load refuses.
func (p *Problem) TaskOrder() []TaskID {
	var order []TaskID
	waits := make([]int, len(p.Tasks))
	for id, task := range p.Tasks {
		waits[id] = len(task.After)
		if waits[id] == 0 {
			order = append(order, TaskID(id))
		}
	}
	next := p.Successors()
	for k := 0; k < len(order); k++ {
		for _, id := range next[order[k]] {
			waits[id]--
			if waits[id] == 0 {
				order = append(order, id)
			}
		}
	}
	return order
}

// Pieces is the sum of the tasks' counts.
func (p *Problem) Pieces() (pieces int) {
	for _, task := range p.Tasks {
		pieces += task.Count
	}
	return pieces
}

// Work is the CPU time of some of the task's pieces: CPU × pieces × Minutes.
func (t *Task) Work(pieces int) float64 { return t.CPU.Float() * float64(pieces) * float64(t.Minutes) }

// JobLoad is the CPU and memory that the jobs use on average over the day, in whole units.
func (p *Problem) JobLoad() (cpu, memory float64) {
	for _, task := range p.Tasks {
		running := float64(task.Count) * float64(task.Minutes) / float64(p.Minutes())
		cpu += running * task.CPU.Float()
		memory += running * task.Memory.Float()
	}
	return cpu, memory
}

// TypicalTaskCPU is the mean CPU of a piece, with each counted by its share of the jobs' load.
func (p *Problem) TypicalTaskCPU() float64 {
	var sum, load float64
	for _, task := range p.Tasks {
		work := task.Work(task.Count)
		sum, load = sum+work*task.CPU.Float(), load+work
	}
	return sum / max(load, 1e-9)
}

// taskCycle returns tasks that each wait for the next, and the last for the first, or nil.
func (p *Problem) taskCycle() []TaskID {
	ordered := make([]bool, len(p.Tasks))
	for _, id := range p.TaskOrder() {
		ordered[id] = true
	}
	id := TaskID(slices.Index(ordered, false))
	if id < 0 {
		return nil
	}
	// Every task left out has a predecessor that was left out, so the walk must loop.
	var path []TaskID
	for seen := make([]bool, len(p.Tasks)); !seen[id]; {
		seen[id] = true
		path = append(path, id)
		after := p.Tasks[id].After
		id = after[slices.IndexFunc(after, func(t TaskID) bool { return !ordered[t] })]
	}
	return path[slices.Index(path, id):]
}

// describeCycle words a cycle for a message, and shortens a long one.
func (p *Problem) describeCycle(cycle []TaskID) string {
	const shown = 20
	var names []string
	for _, id := range cycle[:min(len(cycle), shown)] {
		names = append(names, p.Tasks[id].Name)
	}
	if len(cycle) > shown {
		names[shown-1] = fmt.Sprintf("a chain of %d more, which", len(cycle)-shown+1)
	}
	return strings.Join(append(names, names[0]), " waits for ")
}
