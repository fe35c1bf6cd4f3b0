package score

import (
	"place/model"
)

// runDay runs a machine's batches beside its instances, and returns its cost.
func (h *host) runDay(batches []*model.Batch) Cost {
	if h.instances == 0 && len(batches) == 0 {
		return Cost{}
	}
	cost := Cost{Machines: 1, Prices: h.Price, OnlineExcess: ExcessCost(h.rules, h.Machine, h.instances, h.load[model.CPU]...)}
	if len(batches) > 0 {
		cpu := h.loadByMinute(model.CPU, batches)
		h.checkMinutes(model.CPU, cpu, batches)
		cost.JobExcess = max(0, ExcessCost(h.rules, h.Machine, h.instances, cpu...)-cost.OnlineExcess) // summing by minute rounds differently
		h.checkMinutes(model.Memory, h.loadByMinute(model.Memory, batches), batches)
	}
	return cost
}

// loadByMinute is good until the next call.
func (h *host) loadByMinute(resource model.Resource, batches []*model.Batch) []model.Amount {
	return LoadByMinute(h.minutes, h.p, resource, h.load[resource], batches)
}

// LoadByMinute adds batches to a machine's load of CPU or memory by slot. The result lies in the buffer, which needs a day and one more minute.
func LoadByMinute(buffer []model.Amount, p *model.Problem, resource model.Resource, bySlot []model.Amount, batches []*model.Batch) []model.Amount {
	clear(buffer)
	for _, b := range batches { // first the change in each minute
		task := &p.Tasks[b.Task]
		each := need(task, resource)
		buffer[b.Start] += each * model.Amount(b.Count)
		buffer[b.Start+task.Minutes] -= each * model.Amount(b.Count)
	}
	var running model.Amount
	for slot, online := range bySlot {
		minutes := buffer[slot*p.SlotMinutes:][:p.SlotMinutes]
		for k, change := range minutes {
			running += change
			minutes[k] = running + online
		}
	}
	return buffer[:p.Minutes()]
}

// need is what one piece takes of CPU or of memory.
func need(task *model.Task, resource model.Resource) model.Amount {
	if resource == model.Memory {
		return task.Memory
	}
	return task.CPU
}

// checkMinutes blames the worst minute with a batch running on the last such batch in the plan.
func (h *host) checkMinutes(resource model.Resource, load []model.Amount, batches []*model.Batch) {
	worst, peak := -1, h.p.Usable(h.id, resource)
	for minute, amount := range load {
		if amount > peak && amount > h.load[resource][minute/h.p.SlotMinutes] {
			worst, peak = minute, amount
		}
	}
	if worst < 0 {
		return
	}
	var v Violation
	for _, b := range batches {
		if task := &h.p.Tasks[b.Task]; b.Start <= worst && worst < b.Start+task.Minutes {
			v = Violation{Line: b.Line, Task: task.Name, phase: inBatch}
		}
	}
	v = v.at(worst, h.p)
	if peak > h.Capacity[resource] {
		h.reportOverload(v, resource, peak)
	} else {
		h.reportCeiling(&h.findings, v, resource, overCeiling{load: peak})
	}
}
