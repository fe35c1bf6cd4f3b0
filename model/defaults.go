package model

import (
	"cmp"
	"fmt"
	"slices"
)

// WithDefaults fills in what a problem that was built in memory leaves out, as Validated does, but checks nothing.
func (p *Problem) WithDefaults() *Problem {
	if p.isComplete() {
		return p
	}
	filled := *p
	filled.Dimensions, filled.Apps, filled.Machines = slices.Clone(p.Dimensions), slices.Clone(p.Apps), slices.Clone(p.Machines)
	if p.Slots <= 0 || p.SlotMinutes == 0 {
		filled.setDay(cmp.Or(max(p.Slots, 0), p.longestCurve()), p.SlotMinutes)
	}
	filled.fillDimensions()
	for a := range filled.Apps {
		filled.Apps[a].Demand = filled.fullDemand(p.Apps[a].Demand)
	}
	priced := slices.ContainsFunc(p.Machines, hasPrice)
	for m := range filled.Machines {
		machine := &filled.Machines[m]
		machine.Capacity = padded(machine.Capacity, len(filled.Dimensions))
		if !priced {
			machine.Price = One
		}
	}
	return &filled
}

func hasPrice(m Machine) bool { return m.Price != 0 }

func (p *Problem) isComplete() bool {
	n := len(p.Dimensions)
	if p.Slots <= 0 || p.SlotMinutes == 0 || n <= int(Memory) || !slices.ContainsFunc(p.Machines, hasPrice) ||
		slices.ContainsFunc(p.Dimensions, func(d Dimension) bool { return d.Points == 0 }) ||
		slices.ContainsFunc(p.Machines, func(m Machine) bool { return len(m.Capacity) < n }) {
		return false
	}
	for a := range p.Apps {
		demand := p.Apps[a].Demand
		for r := range p.Resources() {
			if len(demand) < n || p.isShort(demand[r], r) {
				return false
			}
		}
	}
	return true
}

// isShort is true of a demand that is left out, or is one point for a curve.
func (p *Problem) isShort(demand []Amount, r Resource) bool { return len(demand) < min(2, p.Points(r)) }

// fillDimensions names the resources as the contest does if there are no Dimensions, and gives each its Points.
func (p *Problem) fillDimensions() {
	n := max(len(p.Dimensions), int(Memory)+1)
	if len(p.Dimensions) == 0 {
		for m := range p.Machines {
			n = max(n, len(p.Machines[m].Capacity))
		}
		for a := range p.Apps {
			n = max(n, len(p.Apps[a].Demand))
		}
	}
	for r, names := len(p.Dimensions), ContestResources(); r < n; r++ {
		name := fmt.Sprint("resource_", r)
		if r < len(names) {
			name = names[r]
		}
		p.Dimensions = append(p.Dimensions, Dimension{Name: name})
	}
	for r := range p.Resources() {
		isCurve := func(app App) bool { return int(r) < len(app.Demand) && len(app.Demand[r]) > 1 }
		switch d := &p.Dimensions[r]; {
		case d.Points != 0:
		case r <= Memory || slices.ContainsFunc(p.Apps, isCurve):
			d.Points = p.Slots
		default:
			d.Points = 1
		}
	}
}

// fullDemand is a copy in which a demand that is left out is 0, and a single point is repeated for a curve.
func (p *Problem) fullDemand(given [][]Amount) [][]Amount {
	demand := padded(given, len(p.Dimensions))
	for r := range p.Resources() {
		if p.isShort(demand[r], r) {
			demand[r] = slices.Repeat(padded(demand[r], 1), p.Points(r))
		}
	}
	return demand
}

// padded is a copy with zeros added up to the length n.
func padded[T any](list []T, n int) []T {
	longer := make([]T, max(n, len(list)))
	copy(longer, list)
	return longer
}

// longestCurve is 0 if all are flat.
func (p *Problem) longestCurve() (points int) {
	for a := range p.Apps {
		for _, demand := range p.Apps[a].Demand {
			points = max(points, len(demand))
		}
	}
	if points == 1 {
		return 0
	}
	return points
}
