package score

import (
	"slices"

	"place/model"
)

// Trace is what a plan does to each instance, machine and task. It follows an
// invalid plan as far as it makes sense. It is not safe for concurrent use.
type Trace struct {
	r      *replay
	h      *host
	routes [][]model.Move       // by instance
	held   [][]model.InstanceID // by machine, at the end
	runs   []Run                // by task
}

// Follow replays a plan. An empty one gives the fleet as it starts.
func Follow(p *model.Problem, rules model.RuleSet, plan *model.Plan) *Trace {
	p = p.WithDefaults()
	r := newReplay(p, rules)
	r.playMoves(plan.Moves)
	r.playBatches(plan.Batches)
	t := &Trace{
		r: r, h: newHost(p, rules, r.rulesOf),
		routes: make([][]model.Move, len(p.Instances)), held: make([][]model.InstanceID, len(p.Machines)), runs: make([]Run, len(p.Tasks)),
	}
	for _, move := range plan.InOrder() {
		if rules.Sequential() || move.Round >= 1 && move.Round <= rules.Rounds {
			t.routes[move.Instance] = append(t.routes[move.Instance], move)
		}
	}
	for i, m := range r.where {
		if m != model.NoMachine {
			t.held[m] = append(t.held[m], model.InstanceID(i))
		}
	}
	for m, batches := range r.batches {
		for _, b := range batches {
			t.runs[b.Task].add(model.MachineID(m), b.Start, b.Start+p.Tasks[b.Task].Minutes)
		}
	}
	return t
}

// Route is an instance's moves, in order.
func (t *Trace) Route(i model.InstanceID) []model.Move { return t.routes[i] }

// End is where an instance ends, or NoMachine.
func (t *Trace) End(i model.InstanceID) model.MachineID { return t.r.where[i] }

// Held lists the instances that end on a machine.
func (t *Trace) Held(m model.MachineID) []model.InstanceID { return t.held[m] }

// Batches lists those that run on a machine.
func (t *Trace) Batches(m model.MachineID) []*model.Batch { return t.r.batches[m] }

// InUse reports whether a machine ends with an instance or a batch.
func (t *Trace) InUse(m model.MachineID) bool { return len(t.held[m])+len(t.r.batches[m]) > 0 }

// RulesOf lists the interference rules that name an app, on either side.
func (t *Trace) RulesOf(app model.AppID) []model.Rule { return t.r.rulesOf[app] }

// CheckUnmoved checks one machine as if the plan left some instances at home. It
// reports whether the machine's own limits then hold, and the size of the breaches that are left on it.
func (t *Trace) CheckUnmoved(m model.MachineID, unmoved func(model.InstanceID) bool) (valid bool, breachSize float64) {
	events := slices.DeleteFunc(slices.Clone(t.r.events[m]), func(e event) bool { return e.kind != present && unmoved(e.instance) })
	t.h.findings, t.h.breaches = findings{}, breaches{}
	t.h.check(m, events, t.r.batches[m])
	return t.h.total == 0, t.h.breaches.size
}

// Run sums up a task's batches.
type Run struct {
	Start, End        int // the first one's start and the last one's end
	Batches, Machines int

	last model.MachineID
}

// add takes the batches machine by machine.
func (r *Run) add(m model.MachineID, start, end int) {
	if r.Batches == 0 {
		r.Start = start
	}
	if r.Batches == 0 || m != r.last {
		r.Machines++
	}
	r.Start, r.End, r.Batches, r.last = min(r.Start, start), max(r.End, end), r.Batches+1, m
}

// Runs has one for each task.
func (t *Trace) Runs() []Run { return t.runs }

// Day is a machine's day once the migration has ended.
type Day struct {
	Cost   Cost
	Online [][]model.Amount                 // the instances' load, by slot
	Total  [model.Memory + 1][]model.Amount // with the jobs, by minute
}

// Day works out a machine's. The caller owns it.
func (t *Trace) Day(m model.MachineID) *Day {
	day := &Day{Cost: t.h.check(m, t.r.events[m], t.r.batches[m])}
	for _, load := range t.h.load {
		day.Online = append(day.Online, slices.Clone(load))
	}
	for resource := range day.Total {
		day.Total[resource] = slices.Clone(t.h.loadByMinute(model.Resource(resource), t.r.batches[m]))
	}
	return day
}

// Load is a resource's, with the jobs: by minute for CPU and memory, and by point for the others.
func (d *Day) Load(r model.Resource) []model.Amount {
	if r <= model.Memory {
		return d.Total[r]
	}
	return d.Online[r]
}

// PeakLoad is the most CPU and memory that instances use of a machine in each slot, at the start or at any point of the migration.
func (t *Trace) PeakLoad(m model.MachineID) (peak [model.Memory + 1][]model.Amount) {
	p := t.r.p
	for r := range peak {
		load := make([]model.Amount, p.Slots)
		peak[r] = make([]model.Amount, p.Slots)
		for _, e := range t.r.events[m] {
			for slot, amount := range p.Apps[p.Instances[e.instance].App].Demand[r] {
				if e.kind == departure {
					amount = -amount
				}
				load[slot] += amount
				peak[r][slot] = max(peak[r][slot], load[slot])
			}
		}
	}
	return peak
}

// Eligible indexes the problem's Eligibility rules.
func (t *Trace) Eligible() *model.Eligible { return t.r.eligible }
