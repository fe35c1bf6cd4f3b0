package model

import (
	"cmp"
	"slices"
)

// Use is how much of one resource a fleet has and needs, in whole units.
type Use struct {
	Resource Resource `json:"resource"`
	Capacity float64  `json:"capacity"`
	Peak     float64  `json:"peak"` // of all instances together
	Mean     float64  `json:"mean"`
	Jobs     float64  `json:"jobs"` // the jobs' mean use
	// Tightness is max(Peak, Mean + Jobs) / Capacity. For CPU, only the capacity up to the CPU target counts.
	Tightness float64 `json:"tightness"`
}

// Uses returns the Use of each resource.
func (p *Problem) Uses(rules RuleSet) []Use {
	p = p.WithDefaults()
	uses := make([]Use, Resources)
	if rules.Jobs {
		uses[CPU].Jobs, uses[Memory].Jobs = p.JobLoad()
	}
	for r := range Resources {
		u, demand := &uses[r], p.TotalDemand(r)
		u.Resource, u.Capacity, u.Peak = r, p.TotalCapacity(r), slices.Max(demand)
		for _, amount := range demand {
			u.Mean += amount / float64(len(demand))
		}
		u.Tightness = max(u.Peak, u.Mean+u.Jobs) / max(u.Capacity, Amount(1).Float())
		if r == CPU {
			u.Tightness /= rules.TargetCPU
		}
	}
	return uses
}

// Binding is the use that decides how many machines are needed: the tightest.
func Binding(uses []Use) Use {
	return slices.MaxFunc(uses, func(a, b Use) int { return cmp.Compare(a.Tightness, b.Tightness) })
}
