package score

import (
	"slices"

	"place/model"
)

// WhatIf prices a valid plan without one instance's moves, by checking only the machines that would change.
type WhatIf struct {
	r      *replay
	h      *host
	stops  [][]model.MachineID // by instance: where it moves to
	held   []int               // by machine: its instances at the end
	costs  []float64           // by machine; negative until it is needed
	cpu    []model.Amount      // by machine and slot: their load
	spread map[domain]int
	used   int
}

// NewWhatIf follows the plan.
func NewWhatIf(p *model.Problem, rules model.RuleSet, plan *model.Plan) *WhatIf {
	p = p.WithDefaults()
	r := newReplay(p, rules)
	r.playMoves(plan.Moves)
	r.playBatches(plan.Batches)
	w := &WhatIf{
		r: r, h: newHost(p, rules, r.rulesOf), stops: make([][]model.MachineID, len(p.Instances)),
		held: make([]int, len(p.Machines)), costs: slices.Repeat([]float64{-1}, len(p.Machines)),
		cpu: make([]model.Amount, len(p.Machines)*p.Slots), spread: map[domain]int{},
	}
	for _, move := range plan.Moves {
		w.stops[move.Instance] = append(w.stops[move.Instance], move.To)
	}
	for _, batches := range r.batches {
		w.used += min(len(batches), 1)
	}
	for i, m := range r.where {
		w.count(model.InstanceID(i), m, 1)
	}
	return w
}

func (w *WhatIf) count(i model.InstanceID, m model.MachineID, n int) {
	w.used -= w.inUse(m, 0)
	w.held[m], w.costs[m] = w.held[m]+n, -1
	w.used += w.inUse(m, 0)
	app := w.r.p.Instances[i].App
	for slot, amount := range w.r.p.Apps[app].Demand[model.CPU] {
		w.cpu[int(m)*w.r.p.Slots+slot] += model.Amount(n) * amount
	}
	for k, spread := range w.r.p.Apps[app].Spreads {
		w.spread[domain{app, k, spread.Label.Of[m]}] += n
	}
}

// inUse is 1 if m would be with so many more instances.
func (w *WhatIf) inUse(m model.MachineID, more int) int {
	return min(w.held[m]+more+len(w.r.batches[m]), 1)
}

// Stops lists the machines that an instance moves to.
func (w *WhatIf) Stops(i model.InstanceID) []model.MachineID { return w.stops[i] }

// End is where an instance ends.
func (w *WhatIf) End(i model.InstanceID) model.MachineID { return w.r.where[i] }

// SavesAtMost reports whether an instance could validly stay home, adding to no breach, for no more than so much cost.
func (w *WhatIf) SavesAtMost(i model.InstanceID, most float64) bool {
	p, inst, end := w.r.p, &w.r.p.Instances[i], w.End(i)
	home := inst.Home
	if !p.MayStay(inst) {
		return false
	}
	if end == home {
		return w.mayReturn(i, home)
	}
	opened, closed := w.inUse(home, 1)-w.inUse(home, 0), w.inUse(end, 0)-w.inUse(end, -1)
	if !p.Policy.MaxMachines.Allows(w.used+opened-closed) || w.crowds(inst, end) {
		return false
	}
	mostRelief := w.cost(end) - float64(1-closed)
	if float64(opened)-mostRelief > most {
		return false
	}
	rise := w.price(home, i, 1) - w.cost(home)
	return rise-mostRelief <= most && rise+w.price(end, i, -1)-w.cost(end) <= most && w.mayReturn(i, home)
}

func (w *WhatIf) mayReturn(i model.InstanceID, home model.MachineID) bool {
	breach := func(events []event) float64 {
		w.h.findings, w.h.breaches = findings{}, breaches{}
		w.h.check(home, events, w.r.batches[home])
		return w.h.breaches.size
	}
	return breach(w.r.events[home]) >= breach(w.without(i, home)) && w.h.total == 0
}

func (w *WhatIf) crowds(inst *model.Instance, end model.MachineID) bool {
	for k, spread := range w.r.p.Apps[inst.App].Spreads {
		if value := spread.Label.Of[inst.Home]; value != spread.Label.Of[end] && w.spread[domain{inst.App, k, value}] >= spread.In(value) {
			return true
		}
	}
	return false
}

// Stay takes an instance's moves out of the plan, and returns the change in cost.
func (w *WhatIf) Stay(i model.InstanceID) (change float64) {
	home, end := w.r.p.Instances[i].Home, w.End(i)
	for _, m := range append(w.stops[i], home) {
		w.r.events[m] = w.without(i, m)
	}
	change -= w.cost(home) + w.cost(end)
	w.count(i, end, -1)
	w.count(i, home, 1)
	w.r.where[i], w.stops[i] = home, nil
	return change + w.cost(home) + w.cost(end)
}

func (w *WhatIf) without(i model.InstanceID, m model.MachineID) []event {
	return slices.DeleteFunc(slices.Clone(w.r.events[m]), func(e event) bool { return e.instance == i && e.kind != present })
}

func (w *WhatIf) cost(m model.MachineID) float64 {
	if w.costs[m] < 0 {
		w.costs[m] = w.price(m, 0, 0)
	}
	return w.costs[m]
}

// price is the cost of m with n more of an instance. It checks nothing.
func (w *WhatIf) price(m model.MachineID, i model.InstanceID, n int) float64 {
	h, p, batches := w.h, w.r.p, w.r.batches[m]
	h.Machine, h.instances = &p.Machines[m], w.held[m]+n
	load := h.load[model.CPU]
	for slot, amount := range p.Apps[p.Instances[i].App].Demand[model.CPU] {
		load[slot] = w.cpu[int(m)*p.Slots+slot] + model.Amount(n)*amount
	}
	if len(batches) > 0 {
		load = h.loadByMinute(model.CPU, batches)
	}
	return float64(w.inUse(m, n)) + h.excess(load)
}
