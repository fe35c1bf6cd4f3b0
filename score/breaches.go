package score

import (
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
			h.reportCeiling(&h.findings, Violation{}.at(worse*h.p.SlotMinutes, h.p), resource, overCeiling{load: load[worse], grew: true, atStart: before[worse]})
		} else if peak > ceiling {
			h.reportCeiling(&h.breaches.findings, Violation{}.at(slices.Index(load, peak)*h.p.SlotMinutes, h.p), resource, overCeiling{load: peak})
		}
	}
}

func (h *host) reportCeiling(to *findings, v Violation, resource model.Resource, c overCeiling) {
	d := &h.p.Dimensions[resource]
	v.Kind, v.Machine, v.Resource, v.By, v.Origin, c.unit = Ceiling, h.Name, d.Name, c.load-h.p.Usable(h.id, resource), d.CeilingOrigin, d.Unit
	to.report(v, c)
}
