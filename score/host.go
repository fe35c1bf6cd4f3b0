package score

import (
	"fmt"
	"slices"

	"place/model"
)

// host checks one machine after another.
type host struct {
	p       *model.Problem
	rules   model.RuleSet
	rulesOf [][]model.Rule
	findings
	breaches breaches

	*model.Machine
	id        model.MachineID
	atStart   [][]model.Amount // the loads, if there is a ceiling
	load      [][]model.Amount
	copies    []int32 // by app
	instances int
	blamed    map[limit]bool
	minutes   []model.Amount // scratch: a day and one more minute
	apps      []model.AppID  // of each event
}

func newHost(p *model.Problem, rules model.RuleSet, rulesOf [][]model.Rule) *host {
	h := &host{
		p: p, rules: rules, rulesOf: rulesOf,
		copies: make([]int32, len(p.Apps)), blamed: map[limit]bool{}, minutes: make([]model.Amount, p.Minutes()+1),
	}
	h.atStart, h.load = make([][]model.Amount, p.Resources()), make([][]model.Amount, p.Resources())
	for resource := range p.Resources() {
		h.load[resource] = make([]model.Amount, p.Points(resource))
	}
	return h
}

// check plays what happens on a machine, and returns its cost.
func (h *host) check(m model.MachineID, events []event, batches []*model.Batch) Cost {
	h.Machine, h.id, h.instances = &h.p.Machines[m], m, 0
	clear(h.blamed)
	for _, load := range h.load {
		clear(load)
	}
	h.noteStart()
	h.apps = h.apps[:0]
	for _, e := range events {
		h.apps = append(h.apps, h.p.Instances[e.instance].App)
	}
	for _, e := range events {
		inst := &h.p.Instances[e.instance]
		if e.kind == departure {
			h.add(inst.App, -1)
			continue
		}
		h.add(inst.App, 1)
		if e.kind == present {
			h.noteStart()
			continue
		}
		when := moment{onArrival, e.line, inst.Name} // an arrival answers for all capacities, but only for its own app's rules
		h.checkCapacity(when)
		for _, rule := range h.rulesOf[inst.App] {
			h.checkRule(rule, when)
		}
	}

	h.checkCapacity(moment{})
	h.checkCeilings()
	for _, app := range h.apps {
		for _, rule := range h.rulesOf[app] {
			h.checkRule(rule, moment{})
		}
		h.copies[app] = 0 // its rules are done with, so the next machine can start clean
	}
	return h.runDay(batches)
}

func (h *host) add(app model.AppID, n int) {
	h.instances += n
	h.copies[app] += int32(n)
	for resource, demand := range h.p.Apps[app].Demand {
		load := h.load[resource][:len(demand)]
		for t, amount := range demand {
			load[t] += model.Amount(n) * amount
		}
	}
}

// moment says when a host is checked. The zero value is at the end.
type moment struct {
	phase    phase
	line     int
	instance string // the one arriving
}

// limit is a resource, or else a rule.
type limit struct {
	resource model.Resource
	rule     model.Rule
}

// isNews keeps the end state from repeating what an arrival has been blamed for.
func (h *host) isNews(broken limit, when moment) bool {
	known := h.blamed[broken]
	h.blamed[broken] = true
	return !known || when.phase != atTheEnd
}

func (h *host) checkCapacity(when moment) {
	for resource := range h.p.Resources() {
		load := h.load[resource]
		peak := slices.Max(load)
		if peak <= h.Capacity[resource] || !h.isNews(limit{resource: resource}, when) {
			continue
		}
		v := Violation{Line: when.line, Instance: when.instance, phase: when.phase}
		if slices.Min(load) < peak {
			v = v.at(slices.Index(load, peak)*h.p.SlotMinutes, h.p)
		}
		h.reportOverload(v, resource, peak)
	}
}

func (h *host) reportOverload(v Violation, resource model.Resource, load model.Amount) {
	v.Kind, v.Machine, v.Resource, v.By = Capacity, h.Name, h.p.Dimensions[resource].Name, load-h.Capacity[resource]
	h.report(v, overCapacity{h.p.Dimensions[resource].Unit, load})
}

func (h *host) checkRule(rule model.Rule, when moment) {
	over := int(h.copies[rule.B]) - rule.Allowed()
	if over > 0 && h.copies[rule.A] > 0 && h.isNews(limit{-1, rule}, when) {
		h.reportRule(rule, over, when)
	}
}

func (h *host) reportRule(rule model.Rule, over int, when moment) {
	a, b := h.p.Apps[rule.A].Name, h.p.Apps[rule.B].Name
	v := Violation{Kind: Interference, Line: when.line, Instance: when.instance, Machine: h.Name,
		Rule: fmt.Sprintf("%s,%s,%d", a, b, rule.K), By: count(over), phase: when.phase}
	h.report(v, interfering{b, int(h.copies[rule.B])})
}
