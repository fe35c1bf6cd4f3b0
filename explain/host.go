package explain

import (
	"slices"

	"place/model"
	"place/score"
)

// workload is an instance, or a part of a batch, that needs another machine.
type workload struct {
	id       model.InstanceID
	instance *model.Instance
	batch    *model.Batch
	count    int // of the batch's pieces

	from, to    int // minutes
	demand      [][]model.Amount
	slotMinutes int // how long a point of the demand holds
}

// destination is a machine that may receive workloads, with its load so far.
type destination struct {
	*score.Day
	id        model.MachineID
	machine   *model.Machine
	limit     []model.Amount
	copies    map[model.AppID]int
	instances int
}

func (e *Explainer) newDestination(m model.MachineID) *destination {
	held := e.after.Held(m)
	d := &destination{Day: e.after.Day(m), id: m, machine: &e.p.Machines[m], copies: map[model.AppID]int{}, instances: len(held)}
	for r := range e.p.Resources() {
		d.limit = append(d.limit, e.p.Usable(m, r))
	}
	for _, i := range held {
		d.copies[e.p.Instances[i].App]++
	}
	return d
}

// forbids names the kind of violation, other than capacity, that keeps a workload off a destination. It is empty if there is
// none.
func (e *Explainer) forbids(d *destination, w *workload, tally *score.Tally) string {
	if w.instance == nil {
		if !e.after.Eligible().Open(d.id) {
			return string(score.Unavailable)
		}
		return ""
	}
	if rule := e.after.Eligible().Against(e.after.Eligible().Class(w.id), w.instance.Home, d.id); rule != nil {
		return string(score.EligibilityKind(rule))
	}
	app := w.instance.App
	if !tally.HasRoom(app, model.NoMachine, d.id) {
		return string(score.Spread)
	}
	d.copies[app]++
	defer func() { d.copies[app]-- }()
	for _, rule := range e.after.RulesOf(app) {
		if d.copies[rule.A] > 0 && d.copies[rule.B] > rule.Allowed() {
			return string(score.Interference)
		}
	}
	return ""
}

// lacks names a resource of which the destination has too little for a workload. It is empty if the workload fits.
func (e *Explainer) lacks(d *destination, w *workload) string {
	for r, demand := range slices.Backward(w.demand) { // CPU and memory are slowest to check, since jobs make them vary by the minute
		for point, need := range demand {
			load := d.Online[r][point:][:1]
			if r < len(d.Total) {
				load = d.Total[r][max(w.from, point*w.slotMinutes):min(w.to, (point+1)*w.slotMinutes)]
			}
			if slices.Max(load)+need > d.limit[r] {
				return e.p.Dimensions[r].Name
			}
		}
	}
	return ""
}

// addedCost is what a workload would add to the destination's cost, even if it does not fit. It stops summing at cutoff.
func (d *destination) addedCost(w *workload, rules model.RuleSet, cutoff float64) (cost float64) {
	loads, instances := d.Total[model.CPU], d.instances
	if w.instance != nil {
		instances++
	}
	for minute := w.from; minute < w.to && cost < cutoff; {
		slot, first := minute/w.slotMinutes, minute
		load, end := loads[minute], min(w.to, (slot+1)*w.slotMinutes)
		for minute < end && loads[minute] == load {
			minute++
		}
		with, without := score.ExcessCost(rules, d.machine, instances, load+w.demand[model.CPU][slot]), score.ExcessCost(rules, d.machine, d.instances, load)
		cost += (with - without) * float64(minute-first) / float64(len(loads))
	}
	return cost
}

func (d *destination) add(w *workload) {
	for r, load := range d.Total {
		for minute := w.from; minute < w.to; minute++ {
			load[minute] += w.demand[r][minute/w.slotMinutes]
		}
	}
	if w.instance == nil {
		return
	}
	d.copies[w.instance.App]++
	d.instances++
	for r := int(model.Memory) + 1; r < len(w.demand); r++ {
		for point, amount := range w.demand[r] {
			d.Online[r][point] += amount
		}
	}
}
