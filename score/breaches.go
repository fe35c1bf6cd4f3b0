package score

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"place/model"
)

// breaches are those of ceilings and spreads that a plan has taken over from the start.
type breaches struct {
	findings
	atStart int
	size    float64
}

func (b *breaches) add(other breaches) {
	b.merge(other.findings)
	b.atStart += other.atStart
	b.size += other.size
}

// noteStart takes the host's present loads as those at the start.
func (h *host) noteStart() {
	for resource, d := range h.p.Dimensions {
		if d.Ceiling > 0 {
			h.atStart[resource] = append(h.atStart[resource][:0], h.load[resource]...)
		}
	}
}

// checkCeilings lets no slot end above both the ceiling and its own load at the start.
func (h *host) checkCeilings() {
	for resource := range h.p.Resources() {
		if h.p.Dimensions[resource].Ceiling == 0 {
			continue
		}
		ceiling, load, before := h.p.Usable(h.id, resource), h.load[resource], h.atStart[resource]
		if slices.Max(before) > ceiling {
			h.breaches.atStart++
		}
		worse := -1
		for slot, amount := range load {
			h.breaches.size += max(0, amount-ceiling).Float()
			if amount > max(ceiling, before[slot]) && (worse < 0 || amount > load[worse]) {
				worse = slot
			}
		}
		if peak := slices.Max(load); worse >= 0 {
			v := Violation{}.at(worse*h.p.SlotMinutes, h.p)
			h.reportCeiling(&h.findings, v, resource, load[worse], fmt.Sprintf("in minute %d, up from %v at the start", *v.Minute, before[worse]))
		} else if peak > ceiling {
			v := Violation{}.at(slices.Index(load, peak)*h.p.SlotMinutes, h.p)
			h.reportCeiling(&h.breaches.findings, v, resource, peak, fmt.Sprintf("in minute %d", *v.Minute))
		}
	}
}

func (h *host) reportCeiling(to *findings, v Violation, resource model.Resource, load model.Amount, when string) {
	ceiling := h.p.Usable(h.id, resource)
	v.Kind, v.Machine, v.Resource, v.By = Ceiling, h.Name, h.p.Dimensions[resource].Name, load-ceiling
	to.report(v, "%s is %v over its %v ceiling of %v (uses %v) %s", h.Name, v.By, v.Resource, ceiling, load, when)
}

// domain is the machines that share a value of the label in one of an app's spreads.
type domain struct {
	app    model.AppID
	spread int
	value  int32
}

func (r *replay) checkSpreads() {
	before, after := map[domain]int{}, map[domain]int{}
	for i, inst := range r.p.Instances {
		for k, spread := range r.p.Apps[inst.App].Spreads {
			if inst.Home != model.NoMachine {
				d := domain{inst.App, k, spread.Label.Of[inst.Home]}
				before[d]++
				if before[d] == spread.In(d.value)+1 {
					r.breaches.atStart++
				}
			}
			if m := r.where[i]; m != model.NoMachine {
				after[domain{inst.App, k, spread.Label.Of[m]}]++
			}
		}
	}
	maps.DeleteFunc(after, func(d domain, n int) bool { return n <= r.p.Apps[d.app].Spreads[d.spread].In(d.value) })
	for _, d := range slices.SortedFunc(maps.Keys(after), func(a, b domain) int {
		return cmp.Or(cmp.Compare(a.app, b.app), cmp.Compare(a.spread, b.spread), cmp.Compare(a.value, b.value))
	}) {
		app := &r.p.Apps[d.app]
		spread, n := app.Spreads[d.spread], after[d]
		most := spread.In(d.value)
		where := fmt.Sprintf("in %s %s", spread.Label.Name, spread.Label.Values[d.value])
		if d.value == 0 {
			where = "on machines without a " + spread.Label.Name
		}
		v := Violation{Kind: Spread, App: app.Name, By: count(n - most)}
		message := fmt.Sprintf("%s has %d instances %s, and its spread allows %d", app.Name, n, where, most)
		r.breaches.size += float64(n - most)
		if n > before[d] {
			r.report(v, "%s; the start had %d", message, before[d])
		} else {
			r.breaches.report(v, "%s", message)
		}
	}
}
