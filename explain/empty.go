package explain

import (
	"cmp"
	"math"
	"slices"

	"place/model"
)

// Emptying is a try at sharing out a machine's contents among the others in use: each thing in turn, the
// largest first, goes where it costs least. Jobs keep their times. It is no proof that nothing does better.
type Emptying struct {
	Others int `json:"others"` // machines in use
	Tried  int `json:"tried"`  // fewer on a very large fleet
	// Stuck lists what has nowhere to go, up to MostStuck. If all has, Trial is the verdict on the plan with the machine emptied.
	Stuck []Stuck `json:"stuck,omitempty"`
	Trial *Trial  `json:"trial,omitempty"`
}

// Stuck is an instance or a batch that no other machine takes.
type Stuck struct {
	Instance string `json:"instance,omitempty"`
	Task     string `json:"task,omitempty"`
	Pinned   bool   `json:"pinned,omitempty"`
	// Refusals counts the machines by the first reason that each has: a resource, or a kind of violation.
	Refusals map[string]int `json:"refusals,omitempty"`
}

const (
	// MostStuck is how many things without a place end the try.
	MostStuck = 5
	// The machines that are tried may have so many minutes in all, which bounds the memory,
	// and so many for all the guests together, which bounds the time.
	mostMinutes, mostWork = 15e6, 10e9
	// A batch is shared out in up to so many parts.
	mostParts = 16
)

func (e *Explainer) empty(m model.MachineID) *Emptying {
	guests := e.guests(m)
	others := slices.DeleteFunc(e.p.MachineIDs(), func(other model.MachineID) bool { return other == m || !e.after.InUse(other) })
	minutes := 0.0
	for _, g := range guests {
		minutes += float64(g.to - g.from)
	}
	result := &Emptying{Others: len(others), Tried: min(len(others), 1+int(min(mostMinutes/float64(e.p.Minutes()), mostWork/minutes)))}
	hosts := make([]*host, result.Tried)
	for k := range hosts {
		hosts[k] = e.newHost(others[k*len(others)/len(hosts)])
	}

	c := change{batches: slices.DeleteFunc(slices.Clone(e.plan.Batches), func(b model.Batch) bool { return b.Machine == m })}
	crowds := e.newCrowds(m)
	for _, g := range guests {
		to, stuck := e.cheapest(g, hosts, crowds)
		switch {
		case to == nil:
			if !slices.ContainsFunc(result.Stuck, func(s Stuck) bool { return s.Task != "" && s.Task == stuck.Task }) {
				result.Stuck = append(result.Stuck, stuck)
			}
			if len(result.Stuck) == MostStuck {
				return result
			}
			continue
		case g.batch != nil:
			c.batches = append(c.batches, model.Batch{Task: g.batch.Task, Machine: to.id, Start: g.from, Count: g.count})
		default:
			c.ends = append(c.ends, model.Move{Instance: g.id, To: to.id})
			crowds.add(g.instance.App, to.id)
		}
		to.take(g)
	}
	if len(result.Stuck) == 0 {
		result.Trial = e.try(c)
	}
	return result
}

// guests lists a machine's instances, and then its batches.
func (e *Explainer) guests(m model.MachineID) []*guest {
	var instances, batches []*guest
	for _, i := range e.after.Held(m) {
		inst := &e.p.Instances[i]
		instances = append(instances, &guest{id: i, instance: inst, demand: e.p.Apps[inst.App].Demand, to: e.p.Minutes(), slotMinutes: e.p.SlotMinutes})
	}
	for _, b := range e.after.Batches(m) {
		task, most := &e.p.Tasks[b.Task], (b.Count+mostParts-1)/mostParts
		for left := b.Count; left > 0; left -= most {
			g := &guest{batch: b, count: min(left, most), from: b.Start, to: b.Start + task.Minutes, slotMinutes: e.p.Minutes()}
			g.demand[model.CPU] = []model.Amount{task.CPU * model.Amount(g.count)}
			g.demand[model.Memory] = []model.Amount{task.Memory * model.Amount(g.count)}
			batches = append(batches, g)
		}
	}
	largestFirst := func(a, b *guest) int {
		return cmp.Compare(slices.Max(b.demand[model.CPU]), slices.Max(a.demand[model.CPU]))
	}
	slices.SortStableFunc(instances, largestFirst)
	slices.SortStableFunc(batches, largestFirst)
	return append(instances, batches...)
}

// cheapest finds the host for a guest, or else says why there is none.
func (e *Explainer) cheapest(g *guest, hosts []*host, crowds *crowds) (best *host, stuck Stuck) {
	if g.batch != nil {
		stuck.Task = e.p.Tasks[g.batch.Task].Name
	} else if stuck.Instance = g.instance.Name; g.instance.Pinned && g.instance.Home != model.NoMachine {
		stuck.Pinned = true
		return nil, stuck
	}
	stuck.Refusals = map[string]int{}
	least := math.MaxFloat64
	for _, h := range hosts {
		price := h.price(g, e.rules, least) // first, because it soon gives up on most hosts
		if best != nil && price >= least {
			continue
		}
		if refusal := cmp.Or(e.forbids(h, g, crowds), h.lacks(g)); refusal != "" {
			stuck.Refusals[refusal]++
		} else {
			best, least = h, price
		}
		if least == 0 {
			break
		}
	}
	return best, stuck
}
