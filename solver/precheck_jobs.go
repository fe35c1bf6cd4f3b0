package solver

import (
	"cmp"
	"fmt"
	"slices"

	"place/model"
	"place/solver/internal/bound"
)

// noRoomForJobs proves that no placement leaves the jobs enough CPU or memory. The DAG's chains must fit the day.
func noRoomForJobs(p *model.Problem) (reasons []string) {
	if len(p.Tasks) == 0 {
		return nil
	}
	p = underCeilings(p, model.CPU, bound.AtHome(p))
	for _, r := range []model.Resource{model.CPU, model.Memory} {
		room := newJobRoom(p, r)
		if reason := cmp.Or(room.tooManyLargePieces(), room.tooLittleOnAverage(), room.tooLittleAtOnce()); reason != "" {
			reasons = append(reasons, reason)
		}
	}
	return reasons
}

// jobRoom is the most of one resource that any placement can leave to the jobs.
type jobRoom struct {
	p        *model.Problem
	resource model.Resource
	machines []model.Amount // the most that each has free beside its pinned instances, for the roomiest ones that may run jobs
	total    []float64      // by slot
}

func newJobRoom(p *model.Problem, r model.Resource) *jobRoom {
	eligible, pinned := p.Eligible(), make([][]model.AppID, len(p.Machines))
	for i, inst := range p.Instances {
		if inst.Home != model.NoMachine && eligible.Pinned(model.InstanceID(i)) {
			pinned[inst.Home] = append(pinned[inst.Home], inst.App)
		}
	}
	var capacities, rooms []model.Amount
	load := make([]model.Amount, p.Slots)
	for _, m := range p.InService() {
		capacity := p.Machines[m].Capacity[r]
		capacities = append(capacities, capacity)
		clear(load)
		for _, app := range pinned[m] {
			for slot, amount := range p.Apps[app].Demand[r] {
				load[slot] += amount
			}
		}
		if eligible.Open(m) {
			rooms = append(rooms, max(0, capacity-slices.Min(load)))
		}
	}

	// largest keeps as many as max-machines allows.
	largest := func(amounts []model.Amount) (kept []model.Amount, sum float64) {
		slices.Sort(amounts)
		kept = amounts[len(amounts)-p.Policy.MaxMachines.Cap(len(amounts)):]
		for _, amount := range kept {
			sum += amount.Float()
		}
		return kept, sum
	}
	_, capacity := largest(capacities)
	rooms, free := largest(rooms)
	room := &jobRoom{p: p, resource: r, machines: rooms}
	for _, demand := range p.TotalDemand(r) {
		room.total = append(room.total, min(free*sumRounding, capacity*sumRounding-demand))
	}
	return room
}

func (j *jobRoom) need(task *model.Task) model.Amount {
	if j.resource == model.CPU {
		return task.CPU
	}
	return task.Memory
}

func (j *jobRoom) describe(amount float64) string {
	d := j.p.Dimensions[j.resource]
	return d.Unit.FormatFloat(amount) + " " + d.Name
}

// tooManyLargePieces holds, for each size, the minutes of all pieces that are at least as large against Σ ⌊room / size⌋ days.
func (j *jobRoom) tooManyLargePieces() string {
	tasks := slices.Clone(j.p.Tasks)
	slices.SortStableFunc(tasks, func(a, b model.Task) int { return cmp.Compare(j.need(&b), j.need(&a)) })
	day := float64(j.p.Minutes())
	var minutes, places float64
	for k := range tasks {
		task := &tasks[k]
		size := j.need(task)
		minutes += float64(task.Count) * float64(task.Minutes)
		if size == 0 || minutes <= places*day { // a smaller size has at least the places of the last one counted
			continue
		}
		places = 0
		for _, room := range j.machines {
			places += float64(room / size)
		}
		if places == 0 {
			return fmt.Sprintf("task %s needs %s, and no machine that may run jobs has that beside its pinned instances", task.Name, j.p.Describe(j.resource, size))
		}
		if minutes > places*day {
			return fmt.Sprintf("pieces of at least %s, such as those of task %s, run for %.0f minutes in all, but the machines can hold only %.0f at once, for a day of %.0f minutes",
				j.p.Describe(j.resource, size), task.Name, minutes, places, day)
		}
	}
	return ""
}

func (j *jobRoom) tooLittleOnAverage() string {
	cpu, memory := j.p.JobLoad()
	needed, free := []float64{model.CPU: cpu, model.Memory: memory}[j.resource], 0.0
	for _, room := range j.total {
		free += room / float64(len(j.total))
	}
	if needed <= free {
		return ""
	}
	return fmt.Sprintf("the jobs need %s on average, and the instances and the policy leave them at most %s", j.describe(needed), j.describe(free))
}

// tooLittleAtOnce sums the tasks' compulsory parts: from its latest start to its earliest end, a task runs in every schedule.
func (j *jobRoom) tooLittleAtOnce() string {
	before, after := j.p.Chains()
	day := j.p.Minutes()
	needed := make([]float64, day)
	for id := range j.p.Tasks {
		task := &j.p.Tasks[id]
		for minute := day - after[id] - task.Minutes; minute < before[id]+task.Minutes; minute++ {
			needed[minute] += float64(task.Count) * j.need(task).Float()
		}
	}
	for minute, need := range needed {
		if free := j.total[minute/j.p.SlotMinutes]; need > free {
			return fmt.Sprintf("the tasks that must be running in minute %d to end in time need %s, and the instances and the policy leave them at most %s",
				minute, j.describe(need), j.describe(free))
		}
	}
	return ""
}
