package generate

import (
	"fmt"
	"math"
	"slices"

	"place/model"
)

// The limits on a job's tasks and on a task's minutes keep the longest chain well inside the day.
const (
	maxTasks   = 6
	maxMinutes = 144
)

// Jobs makes the given number of jobs, sized for a large fleet. The problem has no instances, and only three machines, in
// the proportions of shapes that Fleet uses.
func Jobs(jobs int, seed uint64) *model.Problem {
	g := newGenerator(3, seed)
	for job := range jobs {
		g.addJob(job+1, maxTasks, math.Inf(1))
	}
	return g.p
}

// addJob draws a DAG of at most tasks tasks, each of which waits for up to two earlier ones. maxCores caps the cores of all
// the pieces of a task, give or take one piece.
func (g generator) addJob(job, tasks int, maxCores float64) {
	first := len(g.p.Tasks)
	for k := range min(1+g.IntN(maxTasks), tasks) {
		cores := pick(g, 0.5, 0.5, 1, 1, 2, 4, 8)
		width := min(pick(g, 1.0, 10, 40, 150, 300), maxCores)
		task := model.Task{
			Name: fmt.Sprintf("%d-%d", job, k+1), CPU: amount(cores), Memory: amount(cores * pick(g, 0.5, 0.5, 1)),
			Count: 1 + int(width/cores*g.Float64()), Minutes: 10 + g.IntN(maxMinutes-9),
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
