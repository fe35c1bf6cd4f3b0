// Package split cuts a fleet into parts that can be solved apart, and merges their plans.
package split

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"place/internal/router"
	"place/model"
	"place/policy"
)

// MaxParts bounds the time to route, and the copies of the apps' table.
const MaxParts = 256

// Options say how to split.
type Options struct {
	Parts   int
	Routing router.Policy // for unplaced instances and jobs
	Digest  string        // identifies the fleet, rules and policy that were split; each part's policy records it
}

// Part is a fleet of its own. If each part's plan satisfies its Settings, the merged plan satisfies the whole fleet's.
type Part struct {
	*model.Problem // with no policy applied
	Settings       policy.Settings
	NoPlan         error // why no first plan was found for it, if none was
}

type splitter struct {
	p        *model.Problem
	rules    model.RuleSet
	parts    []Part
	eligible *model.Eligible

	machines  [][]model.MachineID // by part
	ofMachine []int
	ofInst    []int                // by instance; noPart until an unplaced one is routed
	ofTask    []int                // by task
	members   [][]model.InstanceID // by app

	needs      needs
	remainders remainders
}

const noPart = -1

// Fleet splits p, which the settings have been applied to. Once ctx has ended, the parts' first plans get only first fit.
func Fleet(ctx context.Context, p *model.Problem, rules model.RuleSet, settings policy.Settings, o Options) ([]Part, error) {
	switch {
	case settings.Part != nil:
		return nil, errors.New("the fleet is a part already: split the whole fleet into more parts, or give this one a policy of its own")
	case o.Parts > len(p.Machines):
		return nil, fmt.Errorf("%d parts need as many machines, and the fleet has %d: ask for fewer", o.Parts, len(p.Machines))
	case !p.Policy.MaxMachines.Allows(o.Parts):
		return nil, fmt.Errorf("%d parts need a machine each, and max-machines allows %d: ask for fewer", o.Parts, p.Policy.MaxMachines.Most)
	}
	s := &splitter{
		p: p, rules: rules, eligible: p.Eligible(), parts: make([]Part, o.Parts), machines: make([][]model.MachineID, o.Parts), ofMachine: partition(p, o.Parts),
		ofInst: slices.Repeat([]int{noPart}, len(p.Instances)), ofTask: make([]int, len(p.Tasks)), members: make([][]model.InstanceID, len(p.Apps)),
		remainders: make(remainders, o.Parts),
	}
	for m, k := range s.ofMachine {
		s.machines[k] = append(s.machines[k], model.MachineID(m))
	}
	for i, inst := range p.Instances {
		s.members[inst.App] = append(s.members[inst.App], model.InstanceID(i))
		if inst.Home != model.NoMachine {
			s.ofInst[i] = s.ofMachine[inst.Home]
		}
	}
	unshared := settings.Unshared()
	if p.Policy.MoveCost > 0 { // as an amount, since a part's median price may not be the fleet's
		unshared = unshared.With(policy.MoveCost.To(policy.CostOf(p.Policy.MoveCost)))
	}
	for k := range s.parts {
		s.parts[k].Settings = unshared
		s.parts[k].Settings.Part = &policy.Part{Number: k, Of: o.Parts, Fleet: o.Digest}
	}
	s.route(o.Routing)
	s.buildProblems()
	s.shareMachines()
	if err := s.findNeeds(ctx); err != nil {
		return nil, err
	}
	s.shareMoves()
	s.shareLimits()
	return s.parts, nil
}

// buildProblems gives each part its Problem. Every part has all the apps and rules, so that any instance can be added to any
// part.
func (s *splitter) buildProblems() {
	p := s.p
	var dimensions []model.Dimension
	for _, d := range p.Dimensions {
		dimensions = append(dimensions, model.Dimension{Name: d.Name, Points: d.Points, Unit: d.Unit})
	}
	newMachine := make([]model.MachineID, len(p.Machines))
	for k, machines := range s.machines {
		part := &model.Problem{Dimensions: dimensions, Apps: p.Apps, Rules: p.Rules, Slots: p.Slots, SlotMinutes: p.SlotMinutes, FlatSlotMinutes: p.FlatSlotMinutes}
		for own, m := range machines {
			newMachine[m], part.Machines = model.MachineID(own), append(part.Machines, p.Machines[m])
		}
		if !slices.ContainsFunc(part.Machines, func(m model.Machine) bool { return m.Price > 0 }) {
			for m := range part.Machines {
				part.Machines[m].Price = 1 // a millionth: a fleet in which no machine has a price would cost One for each
			}
		}
		for _, label := range p.Labels {
			own := &model.Label{Name: label.Name, Values: label.Values}
			for _, m := range machines {
				own.Of = append(own.Of, label.Of[m])
			}
			part.Labels = append(part.Labels, own)
		}
		s.parts[k].Problem = part
	}
	for i, inst := range p.Instances {
		if inst.Home != model.NoMachine {
			inst.Home = newMachine[inst.Home]
		}
		part := s.parts[s.ofInst[i]]
		part.Instances = append(part.Instances, inst)
	}
	tasks := make([][]model.TaskID, len(s.parts))
	for id, k := range s.ofTask {
		tasks[k] = append(tasks[k], model.TaskID(id))
	}
	for k, part := range s.parts {
		part.Tasks = p.TasksOf(tasks[k])
	}
}
