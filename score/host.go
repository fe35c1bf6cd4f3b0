package score

import (
	"fmt"
	"slices"

	"place/model"
)

// host is a machine with what it holds at this point of the replay.
type host struct {
	*model.Machine
	load      [model.Resources][]model.Amount
	copies    map[model.AppID]int
	instances int
}

// moment says when a host is checked, for messages.
type moment struct {
	line     int
	instance string // the one arriving; empty at the end
}

func (m moment) String() string {
	if m.instance == "" {
		return "at the end"
	}
	return "when " + m.instance + " arrives"
}

// breach is a limit of one machine: a resource, or else a rule.
type breach struct {
	host     *host
	resource model.Resource
	rule     model.Rule
}

// isNews keeps the end state from repeating what an arrival has been blamed for.
func (r *replay) isNews(b breach, when moment) bool {
	known := r.blamed[b]
	r.blamed[b] = true
	return !known || when.instance != ""
}

// add puts n more copies of an instance on a machine; n may be negative.
func (r *replay) add(i model.InstanceID, m model.MachineID, n int) {
	if m == model.NoMachine {
		return
	}
	h, app := &r.hosts[m], r.p.Instances[i].App
	h.instances += n
	if h.copies[app] += n; h.copies[app] == 0 {
		delete(h.copies, app)
	}
	for resource, demand := range r.p.Apps[app].Demand {
		for t, amount := range demand {
			h.load[resource][t] += model.Amount(n) * amount
		}
	}
}

func (r *replay) checkCapacity(h *host, when moment) {
	for resource := range model.Resources {
		load := h.load[resource]
		peak := slices.Max(load)
		if peak <= h.Capacity[resource] || !r.isNews(breach{host: h, resource: resource}, when) {
			continue
		}
		at := when.String()
		if len(load) > 1 {
			at = fmt.Sprintf("from minute %d %s", slices.Index(load, peak)*r.p.SlotMinutes, at)
		}
		r.reportOverload(Violation{Line: when.line, Instance: when.instance}, h, resource, peak, at)
	}
}

func (r *replay) reportOverload(v Violation, h *host, resource model.Resource, load model.Amount, when string) {
	v.Kind, v.Machine, v.Resource, v.By = Capacity, h.Name, resource.String(), load-h.Capacity[resource]
	r.report(v, "%s is %v over its %v of %v (needs %v) %s", h.Name, v.By, resource, h.Capacity[resource], load, when)
}

func (r *replay) checkRule(h *host, rule model.Rule, when moment) {
	if h.copies[rule.A] == 0 {
		return
	}
	over := h.copies[rule.B] - rule.Allowed()
	if over <= 0 || !r.isNews(breach{h, model.Resources, rule}, when) {
		return
	}
	a, b := r.p.Apps[rule.A].Name, r.p.Apps[rule.B].Name
	v := Violation{Kind: Interference, Line: when.line, Instance: when.instance, Machine: h.Name,
		Rule: fmt.Sprintf("%s,%s,%d", a, b, rule.K), By: count(over)}
	r.report(v, "%s holds %d of %s %v, %d more than the rule %s allows", h.Name, h.copies[rule.B], b, when, over, v.Rule)
}
