package model

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

// Validated returns the problem in the form that Load gives, however it was built, or else what is wrong with it.
// A demand or capacity that is left out is 0, and a single point is a flat curve. Dimensions, prices, Slots and
// SlotMinutes may be left out too. The result is p itself if nothing is left out, and p is never changed.
func (p *Problem) Validated(rules RuleSet) (*Problem, error) {
	if p == nil {
		return nil, errors.New("the problem is nil")
	}
	if slices.ContainsFunc(p.Dimensions, func(d Dimension) bool { return d.Points < 0 || d.Points > MaxSlots }) || p.Slots < 0 || p.Slots > MaxSlots {
		return nil, fmt.Errorf("the problem's slots, and each dimension's points, must be from 1 to %d", MaxSlots)
	}
	p = p.WithDefaults()
	for _, check := range []func() error{p.checkDayLength, p.checkDimensions, p.checkMachines, p.checkApps, p.checkReferences, p.checkTasks, p.checkPolicy} {
		if err := check(); err != nil {
			return nil, err
		}
	}
	totals := p.totalsPastLimits(Files{Apps: "apps", Machines: "machines", Jobs: "tasks"})
	return p, cmp.Or(totals.Err(), p.RequireDayForJobs(rules))
}

func inRange(amounts ...Amount) bool {
	// Rounding a demand up may take it a millionth past the limit.
	return slices.Min(amounts) >= 0 && slices.Max(amounts) <= MaxAmount+1
}

func (p *Problem) checkDimensions() error {
	if len(p.Dimensions) > MaxResources {
		return fmt.Errorf("the problem has %d resources, and the limit is %d", len(p.Dimensions), MaxResources)
	}
	for r, d := range p.Dimensions {
		switch {
		case d.Name == "" || slices.ContainsFunc(p.Dimensions[:r], func(other Dimension) bool { return other.Name == d.Name }):
			return fmt.Errorf("resource %d is named %q: give each a name of its own", r, d.Name)
		case d.Points != p.Slots && (d.Points != 1 || Resource(r) <= Memory):
			return fmt.Errorf("%s has %d points: give it the problem's %d slots, or 1 unless it is cpu or memory", d.Name, d.Points, p.Slots)
		case d.Ceiling < 0 || d.Ceiling > One || d.Unit > Bytes:
			return fmt.Errorf("%s needs a ceiling from 0 to 1, and Plain or Bytes as its unit", d.Name)
		}
	}
	return nil
}

func (p *Problem) checkMachines() error {
	if len(p.Machines) == 0 {
		return errors.New("the problem has no machines")
	}
	for m := range p.Machines {
		machine := &p.Machines[m]
		if len(machine.Capacity) != len(p.Dimensions) || !inRange(machine.Capacity...) || machine.Capacity[CPU] == 0 || !inRange(machine.Price) {
			return fmt.Errorf("machine %q needs some CPU, and a price and %d capacities from 0 to %v", machine.Name, len(p.Dimensions), MaxAmount)
		}
	}
	return nil
}

func (p *Problem) checkApps() error {
	for a := range p.Apps {
		app := &p.Apps[a]
		if len(app.Demand) != len(p.Dimensions) {
			return fmt.Errorf("app %q has demands for %d resources, and the problem has %d dimensions", app.Name, len(app.Demand), len(p.Dimensions))
		}
		for r := range p.Resources() {
			if demand := app.Demand[r]; len(demand) != p.Points(r) || !inRange(demand...) {
				return fmt.Errorf("app %q has %d points of %v: give it %d, each from 0 to %v", app.Name, len(demand), p.Dimensions[r].Name, p.Points(r), MaxAmount)
			}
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
