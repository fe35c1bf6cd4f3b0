package jobs

import (
	"math"
	"slices"

	"place/migrate"
	"place/model"
)

// task is a model.Task in the kernels' units, with its place in the DAG.
type task struct {
	cpu, memory    int32
	count, minutes int
	predecessors   int
	successors     []model.TaskID

	latest    int     // the last minute at which it can start and its job still end in time
	due       float64 // the same, allowing for tasks whose pieces are too many to run all at once
	headStart float64 // minutes of extra priority for having large pieces, which are hard to fit
}

// newTasks gives a task whose piece fills a large machine a head start of fullHeadStart days.
func newTasks(l *migrate.Ledger, memoryUnit model.Amount, fullHeadStart float64) []task {
	p := l.Problem
	mostCPU, mostMemory := p.LargestUsual(model.CPU).Float(), max(p.LargestUsual(model.Memory), 1).Float()
	allCPU, allMemory := p.TotalCapacity(model.CPU), p.TotalCapacity(model.Memory)
	successors, order := p.Successors(), p.TaskOrder()

	tasks := make([]task, len(p.Tasks))
	for _, id := range slices.Backward(order) {
		source := &p.Tasks[id]
		t := task{
			cpu: l.Table.Need(model.CPU, source.CPU), memory: int32((source.Memory + memoryUnit - 1) / memoryUnit),
			count: source.Count, minutes: source.Minutes, predecessors: len(source.After), successors: successors[id],
			latest: p.Minutes(), due: float64(p.Minutes()),
			headStart: fullHeadStart * float64(p.Minutes()) * max(source.CPU.Float()/mostCPU, source.Memory.Float()/mostMemory),
		}
		for _, next := range t.successors {
			t.latest, t.due = min(t.latest, tasks[next].latest), min(t.due, tasks[next].due)
		}
		share := max(source.CPU.Float()/allCPU, source.Memory.Float()/max(allMemory, 1e-9))
		t.latest -= t.minutes
		t.due -= float64(t.minutes) * max(1, math.Ceil(share*float64(t.count)))
		tasks[id] = t
	}
	return tasks
}

// pieces is how many of the task's pieces fit in the given room.
func (t *task) pieces(cpu, memory int32) int {
	if cpu < t.cpu || memory < t.memory {
		return 0
	}
	n := t.count
	if t.cpu > 0 {
		n = min(n, int(cpu/t.cpu))
	}
	if t.memory > 0 {
		n = min(n, int(memory/t.memory))
	}
	return n
}
