package model

import "slices"

// Population counts each app's instances.
func (p *Problem) Population() []int {
	count := make([]int, len(p.Apps))
	for _, inst := range p.Instances {
		count[inst.App]++
	}
	return count
}

// Unplaced counts the instances that have no home.
func (p *Problem) Unplaced() (n int) {
	for _, inst := range p.Instances {
		if inst.Home == NoMachine {
			n++
		}
	}
	return n
}

// TotalDemand sums the use of r by all instances, in whole units, for each point.
func (p *Problem) TotalDemand(r Resource) []float64 {
	total := make([]float64, p.Points(r))
	for app, n := range p.Population() {
		for t, amount := range p.Apps[app].Demand[r] {
			total[t] += float64(n) * amount.Float()
		}
	}
	return total
}

// TotalCapacity sums what all machines have of r, in whole units.
func (p *Problem) TotalCapacity(r Resource) float64 {
	total := 0.0
	for m := range p.Machines {
		total += p.Machines[m].Capacity[r].Float()
	}
	return total
}

// MachineIDs lists every machine.
func (p *Problem) MachineIDs() []MachineID {
	ids := make([]MachineID, len(p.Machines))
	for m := range ids {
		ids[m] = MachineID(m)
	}
	return ids
}

// AppShares sizes each app without units: the largest share of any resource
// of an average machine that one instance takes at its peak.
func (p *Problem) AppShares() []float64 {
	p = p.WithDefaults()
	shares := make([]float64, len(p.Apps))
	for r := range p.Resources() {
		average := p.TotalCapacity(r) / float64(len(p.Machines))
		for a := range p.Apps {
			if average > 0 {
				shares[a] = max(shares[a], slices.Max(p.Apps[a].Demand[r]).Float()/average)
			}
		}
	}
	return shares
}
