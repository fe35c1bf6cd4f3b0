package model

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

// Validated returns the problem in the form that Load gives, however it was built, or else what is wrong with it.
// A demand that is left out is 0, a single point is a flat curve, and Slots and SlotMinutes follow from the
// curves if they are 0. The result is p itself if nothing is left out, and p is never changed.
func (p *Problem) Validated(rules RuleSet) (*Problem, error) {
	if p == nil {
		return nil, errors.New("the problem is nil")
	}
	if p.Slots < 0 || p.Slots > MaxSlots {
		return nil, fmt.Errorf("the problem has %d slots: give it from 1 to %d", p.Slots, MaxSlots)
	}
	p = p.WithDefaults()
	if err := cmp.Or(p.checkDayLength(), p.checkMachines(), p.checkApps(), p.checkReferences(), p.checkTasks()); err != nil {
		return nil, err
	}
	totals := p.totalsPastLimits("apps", "tasks")
	return p, cmp.Or(totals.Err(), p.RequireDayForJobs(rules))
}

// WithDefaults fills in what a problem that was built in memory leaves out, as Validated does, but checks nothing.
func (p *Problem) WithDefaults() *Problem {
	isShort := func(app *App, r Resource) bool { return len(app.Demand[r]) < min(2, p.Points(r)) }
	complete := p.Slots > 0 && p.SlotMinutes != 0
	for a := 0; a < len(p.Apps) && complete; a++ {
		for r := range Resources {
			complete = complete && !isShort(&p.Apps[a], r)
		}
	}
	if complete {
		return p
	}
	filled := *p
	p = &filled
	p.Apps = slices.Clone(p.Apps)
	p.setDay(cmp.Or(max(p.Slots, 0), p.longestCurve()), p.SlotMinutes)
	for a := range p.Apps {
		for r, demand := range p.Apps[a].Demand {
			if !isShort(&p.Apps[a], Resource(r)) {
				continue
			}
			if len(demand) == 0 {
				demand = []Amount{0}
			}
			p.Apps[a].Demand[r] = slices.Repeat(demand, p.Points(Resource(r)))
		}
	}
	return p
}

// longestCurve is 0 if all are flat.
func (p *Problem) longestCurve() (points int) {
	for a := range p.Apps {
		points = max(points, len(p.Apps[a].Demand[CPU]), len(p.Apps[a].Demand[Memory]))
	}
	if points == 1 {
		return 0
	}
	return points
}

func inRange(amounts ...Amount) bool {
	// Rounding a demand up may take it a millionth past the limit.
	return slices.Min(amounts) >= 0 && slices.Max(amounts) <= MaxAmount+1
}

func (p *Problem) checkMachines() error {
	if len(p.Machines) == 0 {
		return errors.New("the problem has no machines")
	}
	for m := range p.Machines {
		if machine := &p.Machines[m]; !inRange(machine.Capacity[:]...) || machine.Capacity[CPU] == 0 || machine.Status > Lost {
			return fmt.Errorf("machine %q needs some CPU, capacities from 0 to %v, and one of the four statuses", machine.Name, MaxAmount)
		}
	}
	for r, ceiling := range p.Policy.Ceiling {
		if ceiling < 0 || ceiling > One || ceiling > 0 && Resource(r) > Memory {
			return fmt.Errorf("the policy has a ceiling of %v on %v: only cpu and memory have one, from 0 to 1", ceiling, Resource(r))
		}
	}
	return nil
}

func (p *Problem) checkApps() error {
	for a := range p.Apps {
		app := &p.Apps[a]
		for r := range Resources {
			if demand := app.Demand[r]; len(demand) != p.Points(r) || !inRange(demand...) {
				return fmt.Errorf("app %q has %d points of %v: give it %d, each from 0 to %v", app.Name, len(demand), r, p.Points(r), MaxAmount)
			}
		}
		if app.Allowed != nil && len(app.Allowed) != len(p.Machines) {
			return fmt.Errorf("app %q has %d entries in Allowed: give it one for each of the %d machines, or nil", app.Name, len(app.Allowed), len(p.Machines))
		}
		if slices.ContainsFunc(app.Spreads, func(s Spread) bool { return s.Label == nil || len(s.Label.Of) != len(p.Machines) }) {
			return fmt.Errorf("app %q has a spread whose label lacks a value for some machine", app.Name)
		}
	}
	return nil
}

func isIndex[ID ~int32, T any](id ID, of []T) bool { return id >= 0 && int(id) < len(of) }

func (p *Problem) checkReferences() error {
	for _, inst := range p.Instances {
		if !isIndex(inst.App, p.Apps) || inst.Home != NoMachine && !isIndex(inst.Home, p.Machines) {
			return fmt.Errorf("instance %q names app %d and machine %d, and the problem has %d apps and %d machines", inst.Name, inst.App, inst.Home, len(p.Apps), len(p.Machines))
		}
	}
	for k, rule := range p.Rules {
		if !isIndex(rule.A, p.Apps) || !isIndex(rule.B, p.Apps) || rule.K < 0 || rule.K >= math.MaxInt32 {
			return fmt.Errorf("rule %d is %d,%d,%d: give it two of the %d apps, and a count of 0 or more", k, rule.A, rule.B, rule.K, len(p.Apps))
		}
	}
	return nil
}

func (p *Problem) checkTasks() error {
	for _, task := range p.Tasks {
		if task.Count < 1 || task.Minutes < 1 || !inRange(task.CPU, task.Memory) {
			return fmt.Errorf("task %q needs a count and minutes above 0, and cpu and memory from 0 to %v", task.Name, MaxAmount)
		}
		if slices.ContainsFunc(task.After, func(id TaskID) bool { return !isIndex(id, p.Tasks) }) {
			return fmt.Errorf("task %q waits for one that the problem lacks", task.Name)
		}
	}
	if cycle := p.taskCycle(); cycle != nil {
		return fmt.Errorf("the tasks have a cycle (%s): remove one of its links", p.describeCycle(cycle))
	}
	return nil
}

// CheckIDs fails if a plan that was built in memory names something that the problem lacks.
func (plan *Plan) CheckIDs(p *Problem) error {
	for k, move := range plan.Moves {
		if !isIndex(move.Instance, p.Instances) || !isIndex(move.To, p.Machines) {
			return fmt.Errorf("move %d names instance %d and machine %d, and the problem has %d instances and %d machines", k, move.Instance, move.To, len(p.Instances), len(p.Machines))
		}
	}
	for k, batch := range plan.Batches {
		if !isIndex(batch.Task, p.Tasks) || !isIndex(batch.Machine, p.Machines) {
			return fmt.Errorf("batch %d names task %d and machine %d, and the problem has %d tasks and %d machines", k, batch.Task, batch.Machine, len(p.Tasks), len(p.Machines))
		}
	}
	return nil
}
