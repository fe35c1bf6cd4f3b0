package model

import (
	"cmp"
	"slices"
)

// Use is how much of one resource a fleet has and needs, in whole units.
type Use struct {
	Resource Resource `json:"-"`
	Name     string   `json:"resource"`
	Unit     Unit     `json:"unit,omitzero"`
	Capacity float64  `json:"capacity"`
	Peak     float64  `json:"peak"` // of all instances together
	Mean     float64  `json:"mean"`
	Jobs     float64  `json:"jobs"` // the jobs' mean use
	// Tightness is max(Peak, Mean + Jobs) / Capacity. For CPU, only the capacity up to the CPU target counts.
	Tightness float64 `json:"tightness"`
}

// Uses returns the Use of each of the UsedResources.
func (p *Problem) Uses(rules RuleSet) []Use {
	p = p.WithDefaults()
	var uses []Use
	jobs := make([]float64, p.Resources())
	if rules.Jobs {
		jobs[CPU], jobs[Memory] = p.JobLoad()
	}
	for _, r := range p.UsedResources() {
		demand := p.TotalDemand(r)
		u := Use{Resource: r, Name: p.Dimensions[r].Name, Unit: p.Dimensions[r].Unit, Capacity: p.TotalCapacity(r), Peak: slices.Max(demand), Jobs: jobs[r]}
		for _, amount := range demand {
			u.Mean += amount / float64(len(demand))
		}
		u.Tightness = max(u.Peak, u.Mean+u.Jobs) / max(u.Capacity, Amount(1).Float())
		if r == CPU {
			u.Tightness /= rules.TargetCPU
		}
		uses = append(uses, u)
	}
	return uses
}

// Binding is the use that decides how many machines are needed: the tightest.
func Binding(uses []Use) Use {
	return slices.MaxFunc(uses, func(a, b Use) int { return cmp.Compare(a.Tightness, b.Tightness) })
}
