package score

import (
	"fmt"

	"place/model"
)

// runDay runs a machine's batches beside its instances, and adds its cost to the result.
func (r *replay) runDay(h *host, batches []*model.Batch) {
	if h.instances == 0 && len(batches) == 0 {
		return
	}
	online := r.excess(h, h.load[model.CPU])
	r.result.Cost.Machines++
	r.result.Cost.OnlineExcess += online
	if len(batches) > 0 {
		cpu := r.loadByMinute(h, model.CPU, batches)
		r.checkMinutes(h, model.CPU, cpu, batches)
		r.result.Cost.JobExcess += max(0, r.excess(h, cpu)-online) // summing by minute rounds differently
		r.checkMinutes(h, model.Memory, r.loadByMinute(h, model.Memory, batches), batches)
	}
}

// excess is what a day at these equally long CPU loads costs beyond the machine's 1.
func (r *replay) excess(h *host, loads []model.Amount) float64 {
	sum := 0.0
	for _, load := range loads {
		sum += r.rules.Excess(float64(load) / float64(h.Capacity[model.CPU]))
	}
	return r.rules.Weight(h.instances) * sum / float64(len(loads))
}

// loadByMinute is good until the next call.
func (r *replay) loadByMinute(h *host, resource model.Resource, batches []*model.Batch) []model.Amount {
	load := r.minutes
	clear(load)
	for _, b := range batches { // first the change in each minute
		task := &r.p.Tasks[b.Task]
		each := task.CPU
		if resource == model.Memory {
			each = task.Memory
		}
		load[b.Start] += each * model.Amount(b.Count)
		load[b.Start+task.Minutes] -= each * model.Amount(b.Count)
	}
	var running model.Amount
	for slot, online := range h.load[resource] {
		for minute := slot * r.p.SlotMinutes; minute < (slot+1)*r.p.SlotMinutes; minute++ {
			running += load[minute]
			load[minute] = running + online
		}
	}
	return load[:r.p.Minutes()]
}

// checkMinutes blames the worst minute with a batch running on the last such batch in the plan.
func (r *replay) checkMinutes(h *host, resource model.Resource, load []model.Amount, batches []*model.Batch) {
	worst, peak := -1, h.Capacity[resource]
	for minute, amount := range load {
		if amount > peak && amount > h.load[resource][minute/r.p.SlotMinutes] {
			worst, peak = minute, amount
		}
	}
	if worst < 0 {
		return
	}
	var v Violation
	for _, b := range batches {
		if task := &r.p.Tasks[b.Task]; b.Start <= worst && worst < b.Start+task.Minutes {
			v = Violation{Line: b.Line, Task: task.Name}
		}
	}
	r.reportOverload(v, h, resource, peak, fmt.Sprintf("in minute %d while %s runs", worst, v.Task))
}
