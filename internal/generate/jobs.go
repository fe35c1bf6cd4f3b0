package generate

import (
	"fmt"
	"slices"

	"place/model"
)

// A job's longest chain stays well inside the day.
const (
	mostTasks   = 6
	mostMinutes = 144
)

// addJob draws a DAG in which each task waits for up to two earlier ones.
func (g generator) addJob(job int) {
	first := len(g.p.Tasks)
	for k := range min(1+g.IntN(mostTasks), g.scaled(tasksPerMachine)-first) {
		cores := pick(g, 0.5, 0.5, 1, 1, 2, 4, 8)
		// No task is wide enough to swamp a small fleet.
		width := min(pick(g, 1.0, 10, 40, 150, 300), 10*float64(len(g.p.Machines)))
		task := model.Task{
			Name: fmt.Sprintf("%d-%d", job, k+1), CPU: amount(cores), Memory: amount(cores * pick(g, 0.5, 0.5, 1)),
			Count: 1 + int(width/cores*g.Float64()), Minutes: 10 + g.IntN(mostMinutes-9),
		}
		for range min(k, g.IntN(3)) {
			if before := model.TaskID(first + g.IntN(k)); !slices.Contains(task.After, before) {
				task.After = append(task.After, before)
			}
		}
		slices.Sort(task.After)
		g.p.Tasks = append(g.p.Tasks, task)
	}
}
