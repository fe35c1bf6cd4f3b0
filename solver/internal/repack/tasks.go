package repack

import (
	"math"

	"place/model"
	"place/solver/internal/jobs"
)

// task is what a move needs to know of a model.Task. Minutes count as in a kernel.Day.
type task struct {
	cpu, memory, minutes int32
	release, deadline    int32   // its pieces keep within these, so that the DAG's order holds
	value                float32 // what a host's objective gains by running one piece
	size                 int32   // tasks of about the same CPU share one
	rank                 int32   // in the catalog
	area                 float64 // the mean CPU over the day that one piece takes
}

// piece is one of a task's pieces on a host.
type piece struct {
	task       model.TaskID
	start, end int32
}

func sizeOf(cpu int32, sizesPerDoubling float64) int32 {
	return int32(math.Round(sizesPerDoubling * math.Log2(float64(max(cpu, 1)))))
}

func newTasks(site *jobs.Site, sizesPerDoubling float64) []task {
	p := site.Problem
	// Tasks that need little but memory must be worth a place too.
	least := p.TypicalTaskCPU() / 64
	tasks := make([]task, len(p.Tasks))
	for id := range tasks {
		t := &tasks[id]
		t.cpu, t.memory = site.Need(model.TaskID(id))
		t.minutes, t.size = int32(p.Tasks[id].Minutes), sizeOf(t.cpu, sizesPerDoubling)
		t.area = max(p.Tasks[id].CPU.Float(), least) * float64(t.minutes) / float64(p.Minutes())
	}
	return tasks
}
