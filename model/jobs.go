package model

import "slices"

// Jobs groups the tasks that wait for each other, directly or not. Within a job, each comes after its predecessors.
func (p *Problem) Jobs() (jobs [][]TaskID) {
	next, jobOf := p.Successors(), slices.Repeat([]int{-1}, len(p.Tasks))
	for first := range p.Tasks {
		if jobOf[first] >= 0 {
			continue
		}
		for open := []TaskID{TaskID(first)}; len(open) > 0; {
			id := open[len(open)-1]
			open = open[:len(open)-1]
			if jobOf[id] < 0 {
				jobOf[id], open = len(jobs), append(append(open, next[id]...), p.Tasks[id].After...)
			}
		}
		jobs = append(jobs, nil)
	}
	for _, id := range p.TaskOrder() {
		jobs[jobOf[id]] = append(jobs[jobOf[id]], id)
	}
	return jobs
}

// TasksOf copies the tasks with these ids, which must make up whole jobs, and renumbers their predecessors by position in ids.
func (p *Problem) TasksOf(ids []TaskID) (tasks []Task) {
	index := make(map[TaskID]TaskID, len(ids))
	for k, id := range ids {
		index[id] = TaskID(k)
	}
	for _, id := range ids {
		task := p.Tasks[id]
		task.After = slices.Clone(task.After)
		for n, earlier := range task.After {
			task.After[n] = index[earlier]
		}
		tasks = append(tasks, task)
	}
	return tasks
}

// Chains gives for each task the minutes of the longest chain that it waits for, and of the longest that waits for it.
func (p *Problem) Chains() (before, after []int) {
	order := p.TaskOrder()
	before, after = make([]int, len(p.Tasks)), make([]int, len(p.Tasks))
	for _, id := range order {
		for _, earlier := range p.Tasks[id].After {
			before[id] = max(before[id], before[earlier]+p.Tasks[earlier].Minutes)
		}
	}
	for _, id := range slices.Backward(order) {
		for _, earlier := range p.Tasks[id].After {
			after[earlier] = max(after[earlier], p.Tasks[id].Minutes+after[id])
		}
	}
	return before, after
}
