package score

import (
	"slices"

	"place/model"
)

// checkGain sets a valid plan beside itself without its moves. If that is invalid,
// or leaves more of a breach, some were required, and they need save nothing.
func checkGain(p *model.Problem, rules model.RuleSet, plan *model.Plan, result *Result) {
	due := p.Policy.Due(len(plan.Moves))
	if len(plan.Moves) == 0 || due == 0 {
		return
	}
	const rounding = 1e-9
	idle := play(p, rules, &model.Plan{Batches: plan.Batches})
	gain := idle.Cost.Total() - result.Cost.Total()
	if gain >= due-rounding || idle.BreachSize > result.BreachSize {
		return
	}
	if idle.Valid() || couldStay(p, rules, plan.Batches) {
		var f findings
		f.report(Violation{Kind: Gain}, "the moves save %.6f, and under move-cost and min-gain they must save %.6f", gain, due)
		result.Violations, result.ViolationCount = f.kept, f.total
	}
}

// couldStay is true only if the start is valid, and has room for the batches' pieces at their times.
func couldStay(p *model.Problem, rules model.RuleSet, batches []model.Batch) bool {
	rules.Jobs = false
	if !play(p, rules, &model.Plan{}).Valid() {
		return false
	}
	_, fit := FitAtTheStart(p, batches)
	return fit
}

// FitAtTheStart gives the batches' pieces machines on which they can run at their times with no instance
// moved. It tries first fit, in the room that each machine has all day. Every instance must have a home.
func FitAtTheStart(p *model.Problem, batches []model.Batch) (fitted []model.Batch, fit bool) {
	machines, rooms := steadyRooms(p)
	at := 0
	type run struct {
		room   *room
		task   *model.Task
		pieces model.Amount
	}
	ends, minute := make([][]run, p.Minutes()+1), 0
	for _, b := range slices.SortedFunc(slices.Values(batches), func(a, b model.Batch) int { return a.Start - b.Start }) {
		for ; minute <= b.Start; minute++ {
			for _, r := range ends[minute] {
				r.room.take(r.task, -r.pieces)
			}
		}
		task, left := &p.Tasks[b.Task], model.Amount(b.Count)
		for tried := 0; left > 0; tried, at = tried+1, at+1 {
			if tried == len(rooms) {
				return nil, false
			}
			r := &rooms[at%len(rooms)]
			if n := r.holds(task, left); n > 0 {
				r.take(task, n)
				fitted = append(fitted, model.Batch{Task: b.Task, Machine: machines[at%len(rooms)], Start: b.Start, Count: int(n)})
				left, ends[b.Start+task.Minutes] = left-n, append(ends[b.Start+task.Minutes], run{r, task, n})
			}
		}
	}
	return fitted, true
}

// room is free CPU and memory.
type room [model.Memory + 1]model.Amount

func (r *room) holds(task *model.Task, pieces model.Amount) model.Amount {
	for resource, free := range r {
		if each := need(task, model.Resource(resource)); each > 0 {
			pieces = min(pieces, free/each)
		}
	}
	return pieces
}

func (r *room) take(task *model.Task, pieces model.Amount) {
	for resource := range r {
		r[resource] -= pieces * need(task, model.Resource(resource))
	}
}

// steadyRooms is what the machines that may take jobs have free at the start, beyond their instances' peaks.
func steadyRooms(p *model.Problem) (machines []model.MachineID, rooms []room) {
	loads := make([]room, len(p.Machines))
	for _, inst := range p.Instances {
		for r := range loads[inst.Home] {
			loads[inst.Home][r] += slices.Max(p.Apps[inst.App].Demand[r])
		}
	}
	for _, m := range p.MachineIDs() {
		if p.Machines[m].Status == model.Available && (loads[m] != room{} || !p.Policy.MaxMachines.Set) {
			machines = append(machines, m)
			rooms = append(rooms, room{p.Usable(m, model.CPU) - loads[m][model.CPU], p.Usable(m, model.Memory) - loads[m][model.Memory]})
		}
	}
	return machines, rooms
}
