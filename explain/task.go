package explain

import (
	"slices"

	"place/model"
	"place/score"
)

// Window is when a task can run, in minutes of the day.
type Window struct {
	// Earliest and Latest bound its start and its end in any plan, by the lengths of the chains before and after it.
	Earliest int `json:"earliest"`
	Latest   int `json:"latest"`
	// Ready is when its last predecessor ends in this plan, and Due when its first successor starts or the day ends.
	Ready int `json:"ready"`
	Due   int `json:"due"`
	// WaitsFor names that predecessor and HoldsUp that successor. Each is empty if there is none.
	WaitsFor string `json:"waits_for,omitempty"`
	HoldsUp  string `json:"holds_up,omitempty"`
	// Critical reports whether it is on a longest chain of its job.
	Critical bool `json:"critical"`
}

// Windows returns each task's Window, given when the tasks run.
func Windows(p *model.Problem, runs []score.Run) []Window {
	windows := make([]Window, len(p.Tasks))
	before, after := p.Chains()
	for _, job := range p.Jobs() {
		chain := func(id model.TaskID) int { return before[id] + p.Tasks[id].Minutes + after[id] }
		longest := 0
		for _, id := range job {
			longest = max(longest, chain(id))
		}
		for _, id := range job {
			windows[id] = Window{Earliest: before[id], Latest: p.Minutes() - after[id], Due: p.Minutes(), Critical: chain(id) == longest}
		}
	}
	for id, task := range p.Tasks {
		for _, earlier := range task.After {
			if w := &windows[id]; runs[earlier].End > w.Ready {
				w.Ready, w.WaitsFor = runs[earlier].End, p.Tasks[earlier].Name
			}
			if w := &windows[earlier]; runs[id].Batches > 0 && runs[id].Start < w.Due {
				w.Due, w.HoldsUp = runs[id].Start, task.Name
			}
		}
	}
	return windows
}

// Task explains what the plan does with a task.
type Task struct {
	ID      string       `json:"id"`
	CPU     model.Amount `json:"cpu"`
	Memory  model.Amount `json:"memory"`
	Pieces  int          `json:"pieces"`
	Minutes int          `json:"minutes"`

	Start    int `json:"start"` // of its first batch
	End      int `json:"end"`   // of its last
	Batches  int `json:"batches"`
	Machines int `json:"machines"`
	Slack    int `json:"slack"` // from End to Due
	Window

	// Sooner is the trial that starts every batch at Ready, and Later the one that ends every batch at Due, on the same
	// machines. Either is nil if the plan does that already.
	Sooner *Trial `json:"sooner,omitempty"`
	Later  *Trial `json:"later,omitempty"`
}

// Task gives a task's window, and what would happen if it ran sooner or later.
func (e *Explainer) Task(id model.TaskID) *Task {
	task, run, window := &e.p.Tasks[id], e.after.Runs()[id], Windows(e.p, e.after.Runs())[id]
	about := &Task{
		ID: task.Name, CPU: task.CPU, Memory: task.Memory, Pieces: task.Count, Minutes: task.Minutes,
		Start: run.Start, End: run.End, Batches: run.Batches, Machines: run.Machines, Slack: window.Due - run.End, Window: window,
	}
	if run.End > window.Ready+task.Minutes {
		about.Sooner = e.startAt(id, window.Ready)
	}
	if last := window.Due - task.Minutes; run.Start < last {
		about.Later = e.startAt(id, last)
	}
	return about
}

func (e *Explainer) startAt(id model.TaskID, minute int) *Trial {
	batches := slices.Clone(e.plan.Batches)
	for k := range batches {
		if batches[k].Task == id {
			batches[k].Start = minute
		}
	}
	return e.try(change{batches: batches})
}
