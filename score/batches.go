package score

import "place/model"

// playBatches checks the schedule's counts and order, and deals the batches to their machines.
func (r *replay) playBatches(batches []model.Batch) {
	if !r.rules.Jobs {
		for _, b := range batches {
			r.report(Violation{Kind: Batch, Line: b.Line}, noJobs{r.rules.Name})
		}
		return
	}

	runs := make([]taskRun, len(r.p.Tasks))
	for k := range batches {
		b := &batches[k]
		inDay := r.checkBatch(b)
		if b.Count <= 0 {
			continue
		}
		run, task := &runs[b.Task], &r.p.Tasks[b.Task]
		run.started += b.Count
		run.lastLine = b.Line
		run.end = max(run.end, b.Start+task.Minutes)
		// Surplus pieces are a violation already, and without them no sum can overflow.
		if inDay && run.started <= task.Count {
			r.batches[b.Machine] = append(r.batches[b.Machine], b)
		}
	}
	r.checkCounts(runs)
	r.checkOrder(batches, runs)
}

// taskRun sums up a task's batches.
type taskRun struct {
	started  int
	end      int
	lastLine int
}

func (r *replay) checkBatch(b *model.Batch) bool {
	task := &r.p.Tasks[b.Task]
	v := Violation{Kind: Batch, Line: b.Line, Task: task.Name, Machine: r.p.Machines[b.Machine].Name}
	r.checkBatchMachine(b)
	switch late := b.Start + task.Minutes - r.p.Minutes(); {
	case b.Count <= 0:
		r.report(v, emptyBatch{b.Count})
	case b.Start < 0:
		v.By = count(-b.Start)
		r.report(v, beforeTheDay{})
	case late > 0:
		v.By = count(late)
		r.report(v, afterTheDay{b.Start + task.Minutes})
	default:
		return true
	}
	return false
}

func (r *replay) checkCounts(runs []taskRun) {
	for id, task := range r.p.Tasks {
		if run := runs[id]; run.started != task.Count {
			off := max(run.started-task.Count, task.Count-run.started)
			r.report(Violation{Kind: TaskCount, Line: run.lastLine, Task: task.Name, By: count(off)}, wrongCount{run.started, task.Count})
		}
	}
}

func (r *replay) checkOrder(batches []model.Batch, runs []taskRun) {
	ready := make([]int, len(runs))
	holdUp := make([]string, len(runs)) // the predecessor that ends last
	for id, task := range r.p.Tasks {
		for _, before := range task.After {
			if runs[before].end > ready[id] {
				ready[id], holdUp[id] = runs[before].end, r.p.Tasks[before].Name
			}
		}
	}
	for _, b := range batches {
		if early := ready[b.Task] - b.Start; early > 0 && holdUp[b.Task] != "" {
			name := r.p.Tasks[b.Task].Name
			r.report(Violation{Kind: Precedence, Line: b.Line, Task: name, Machine: r.p.Machines[b.Machine].Name, By: count(early)},
				beforePredecessor{b.Start, holdUp[b.Task]})
		}
	}
}
