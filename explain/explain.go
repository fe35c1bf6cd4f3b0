// Package explain says what a valid plan does with one instance, app, machine or task, and why.
//
// The search records no reasons for its choices, so each "why" is answered by a trial: one thing in the plan is changed,
// everything else stays as planned, and package score checks the result.
package explain

import (
	"fmt"
	"slices"

	"place/internal/suggest"
	"place/model"
	"place/score"
)

// Explainer answers questions about one plan. It is not safe for concurrent use.
type Explainer struct {
	p             *model.Problem
	rules         model.RuleSet
	plan          *model.Plan
	before, after *score.Trace
	result        *score.Result
	resources     []model.Resource // those in use
}

// New returns an Explainer for a plan, which must be valid.
func New(p *model.Problem, rules model.RuleSet, plan *model.Plan) *Explainer {
	p, plan = p.WithDefaults(), plan.Numbered()
	return &Explainer{
		p: p, rules: rules, plan: plan, resources: p.UsedResources(), result: score.Check(p, rules, plan),
		before: score.Follow(p, rules, &model.Plan{}), after: score.Follow(p, rules, plan),
	}
}

// Answer has a part for each kind of thing that has the id. Tables may share ids, so there can be several.
type Answer struct {
	Instance *Instance `json:"instance,omitempty"`
	Machine  *Machine  `json:"machine,omitempty"`
	Task     *Task     `json:"task,omitempty"`
	App      *App      `json:"app,omitempty"`
}

// About explains whatever has the id. If nothing has, the error names the nearest id.
func (e *Explainer) About(id string) (*Answer, error) {
	var a Answer
	instances, machines, tasks, apps := e.ids()
	if k := slices.Index(instances, id); k >= 0 {
		a.Instance = e.Instance(model.InstanceID(k))
	}
	if k := slices.Index(machines, id); k >= 0 {
		a.Machine = e.Machine(model.MachineID(k))
	}
	if k := slices.Index(tasks, id); k >= 0 {
		a.Task = e.Task(model.TaskID(k))
	}
	if k := slices.Index(apps, id); k >= 0 {
		a.App = e.App(model.AppID(k))
	}
	if a == (Answer{}) {
		return nil, unknown("instance, machine, task or app", id, slices.Concat(instances, machines, tasks, apps))
	}
	return &a, nil
}

// AboutMove explains an instance, and why it does not end on the machine.
func (e *Explainer) AboutMove(instance, machine string) (*Answer, error) {
	instances, machines, tasks, apps := e.ids()
	i, m := slices.Index(instances, instance), slices.Index(machines, machine)
	switch {
	case i < 0 && slices.Contains(slices.Concat(machines, tasks, apps), instance):
		return nil, fmt.Errorf("%q is not an instance, and only an instance can be tried on another machine", instance)
	case i < 0:
		return nil, unknown("instance", instance, instances)
	case m < 0:
		return nil, unknown("machine", machine, machines)
	}
	a := &Answer{Instance: e.Instance(model.InstanceID(i))}
	a.Instance.To = e.Elsewhere(model.InstanceID(i), model.MachineID(m))
	return a, nil
}

func (e *Explainer) ids() (instances, machines, tasks, apps []string) {
	for k := range e.p.Instances {
		instances = append(instances, e.p.Instances[k].Name)
	}
	for k := range e.p.Machines {
		machines = append(machines, e.p.Machines[k].Name)
	}
	for k := 0; k < len(e.p.Tasks) && e.rules.Jobs; k++ {
		tasks = append(tasks, e.p.Tasks[k].Name)
	}
	for k := range e.p.Apps {
		apps = append(apps, e.p.Apps[k].Name)
	}
	return instances, machines, tasks, apps
}

func unknown(kind, id string, among []string) error {
	if near := suggest.Nearest(id, among); near != "" {
		return fmt.Errorf("the fleet has no %s %q; the nearest is %q", kind, id, near)
	}
	return fmt.Errorf("the fleet has no %s %q", kind, id)
}

// machineName is empty for NoMachine.
func (e *Explainer) machineName(m model.MachineID) string {
	if m == model.NoMachine {
		return ""
	}
	return e.p.Machines[m].Name
}
