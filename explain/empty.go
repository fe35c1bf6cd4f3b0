package explain

import (
	"cmp"
	"math"
	"slices"

	"place/model"
	"place/score"
)

// Emptying is a greedy attempt to move everything off a machine and onto the others in use. Each instance or batch, the
// largest first, goes where it adds the least cost. Jobs keep their start times. A failure does not prove that the machine
// cannot be emptied.
type Emptying struct {
	Others int `json:"others"` // machines in use
	Tried  int `json:"tried"`  // how many of the Others were considered: all, except on a very large fleet
	// Stuck lists what fits nowhere, up to MostStuck entries. If everything fits, Trial is the verdict on the plan with the
	// machine emptied.
	Stuck []Stuck `json:"stuck,omitempty"`
	Trial *Trial  `json:"trial,omitempty"`
}

// Stuck is an instance or a batch that no other machine takes.
type Stuck struct {
	Instance string `json:"instance,omitempty"`
	Task     string `json:"task,omitempty"`
	Pinned   bool   `json:"pinned,omitempty"`
	// Refusals counts the machines by the first reason that each refuses it for: a resource, or a kind of violation.
	Refusals map[string]int `json:"refusals,omitempty"`
}

const (
	// MostStuck is the number of Stuck entries at which the attempt stops.
	MostStuck = 5
	// These limit how many machines are tried. maxMachineMinutes bounds machines × minutes of the day, and so the memory.
	// maxWork bounds machines × the total minutes of all workloads, and so the time.
	maxMachineMinutes, maxWork = 15e6, 10e9
	// maxBatchParts is the most parts that a batch is split into. Each part may go to a different machine.
	maxBatchParts = 16
)

func (e *Explainer) empty(m model.MachineID) *Emptying {
	workloads := e.workloads(m)
	others := slices.DeleteFunc(e.p.MachineIDs(), func(other model.MachineID) bool { return other == m || !e.after.InUse(other) })
	minutes := 0.0
	for _, w := range workloads {
		minutes += float64(w.to - w.from)
	}
	result := &Emptying{Others: len(others), Tried: min(len(others), 1+int(min(maxMachineMinutes/float64(e.p.Minutes()), maxWork/minutes)))}
	destinations := make([]*destination, result.Tried)
	for k := range destinations {
		destinations[k] = e.newDestination(others[k*len(others)/len(destinations)])
	}

	c := change{batches: slices.DeleteFunc(slices.Clone(e.plan.Batches), func(b model.Batch) bool { return b.Machine == m })}
	tally := score.NewTally(e.p, e.after.End)
	for _, i := range e.after.Held(m) {
		tally.Add(e.p.Instances[i].App, m, -1)
	}
	for _, w := range workloads {
		to, stuck := e.cheapest(w, destinations, tally)
		switch {
		case to == nil:
			if !slices.ContainsFunc(result.Stuck, func(s Stuck) bool { return s.Task != "" && s.Task == stuck.Task }) {
				result.Stuck = append(result.Stuck, stuck)
			}
			if len(result.Stuck) == MostStuck {
				return result
			}
			continue
		case w.batch != nil:
			c.batches = append(c.batches, model.Batch{Task: w.batch.Task, Machine: to.id, Start: w.from, Count: w.count})
		default:
			c.ends = append(c.ends, model.Move{Instance: w.id, To: to.id})
			tally.Add(w.instance.App, to.id, 1)
		}
		to.add(w)
	}
	if len(result.Stuck) == 0 {
		result.Trial = e.try(c)
	}
	return result
}

// workloads lists a machine's instances and then its batches, each by descending peak CPU.
func (e *Explainer) workloads(m model.MachineID) []*workload {
	var instances, batches []*workload
	for _, i := range e.after.Held(m) {
		inst := &e.p.Instances[i]
		instances = append(instances, &workload{id: i, instance: inst, demand: e.p.Apps[inst.App].Demand, to: e.p.Minutes(), slotMinutes: e.p.SlotMinutes})
	}
	for _, b := range e.after.Batches(m) {
		task, most := &e.p.Tasks[b.Task], (b.Count+maxBatchParts-1)/maxBatchParts
		for left := b.Count; left > 0; left -= most {
			w := &workload{batch: b, count: min(left, most), from: b.Start, to: b.Start + task.Minutes, slotMinutes: e.p.Minutes()}
			w.demand = [][]model.Amount{model.CPU: {task.CPU * model.Amount(w.count)}, model.Memory: {task.Memory * model.Amount(w.count)}}
			batches = append(batches, w)
		}
	}
	largestFirst := func(a, b *workload) int {
		return cmp.Compare(slices.Max(b.demand[model.CPU]), slices.Max(a.demand[model.CPU]))
	}
	slices.SortStableFunc(instances, largestFirst)
	slices.SortStableFunc(batches, largestFirst)
	return append(instances, batches...)
}

// cheapest finds the destination on which a workload adds the least cost. If none has room for it and allows it, stuck says why.
func (e *Explainer) cheapest(w *workload, destinations []*destination, tally *score.Tally) (best *destination, stuck Stuck) {
	if w.batch != nil {
		stuck.Task = e.p.Tasks[w.batch.Task].Name
	} else {
		stuck.Instance = w.instance.Name
		if e.after.Eligible().Pinned(w.id) && w.instance.Home != model.NoMachine {
			stuck.Pinned = true
			return nil, stuck
		}
	}
	stuck.Refusals = map[string]int{}
	least := math.MaxFloat64
	for _, d := range destinations {
		cost := d.addedCost(w, e.rules, least) // before the feasibility checks, because it stops early on most machines
		if best != nil && cost >= least {
			continue
		}
		if refusal := cmp.Or(e.forbids(d, w, tally), e.lacks(d, w)); refusal != "" {
			stuck.Refusals[refusal]++
		} else {
			best, least = d, cost
		}
		if least == 0 {
			break
		}
	}
	return best, stuck
}
