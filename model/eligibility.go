package model

import "slices"

// Eligibility keeps some instances off some machines: none of them may move there.
//
//	a pin      some instances, all machines, MayStay and MayStart
//	a cordon   everything, some machines, MayStay
//	a drain    everything, some machines
//	a label    some apps, the machines whose labels do not suit them
type Eligibility struct {
	Origin Origin

	// Everything is all instances, and the jobs too. Otherwise the rule is about the Instances, and those of the Apps.
	Everything bool
	Apps       []AppID
	Instances  []InstanceID

	Machines []bool // by machine, or nil for all
	MayStay  bool   // an instance that starts on one of them may end there
	MayStart bool   // an unplaced instance may be placed on one of them
	Lost     bool   // with Everything: the machines are gone already, so there is nothing to switch off
}

// Covers reports whether m is one of the rule's machines.
func (e *Eligibility) Covers(m MachineID) bool { return e.Machines == nil || e.Machines[m] }

// Forbids reports whether one of the rule's instances that starts on home, which may be NoMachine, may not be on m.
func (e *Eligibility) Forbids(home, m MachineID) bool {
	excepted := e.MayStay && m == home || e.MayStart && home == NoMachine
	return !excepted && e.Covers(m)
}

// IsPin reports whether the rule's instances may move to no machine at all.
func (e *Eligibility) IsPin() bool { return e.Machines == nil && !e.Everything }

// Status sums up the rules that keep Everything off a machine.
type Status uint8

// Each status forbids what the one before it does.
const (
	Available Status = iota
	Cordoned         // no instance or job arrives
	Drained          // and none stays
	Lost             // and its instances are unplaced from the start
)

func (s Status) String() string { return [...]string{"available", "cordoned", "drained", "lost"}[s] }

// Status is the one that a rule gives its machines.
func (e *Eligibility) Status() Status {
	switch {
	case !e.Everything:
		return Available
	case e.Lost:
		return Lost
	case e.MayStay:
		return Cordoned
	}
	return Drained
}

// Statuses is by machine.
func (p *Problem) Statuses() []Status {
	statuses := make([]Status, len(p.Machines))
	for k := range p.Policy.Eligibility {
		rule := &p.Policy.Eligibility[k]
		for m := 0; rule.Everything && m < len(statuses); m++ {
			if rule.Covers(MachineID(m)) {
				statuses[m] = max(statuses[m], rule.Status())
			}
		}
	}
	return statuses
}

// InService lists the machines that are neither Drained nor Lost.
func (p *Problem) InService() []MachineID {
	statuses := p.Statuses()
	return slices.DeleteFunc(p.MachineIDs(), func(m MachineID) bool { return statuses[m] > Cordoned })
}

// WithInstances is a copy of p with other instances. A rule that names an instance follows the name.
func (p *Problem) WithInstances(instances []Instance) *Problem {
	ids := make(map[string]InstanceID, len(instances))
	for i, inst := range instances {
		ids[inst.Name] = InstanceID(i)
	}
	c := *p
	c.Instances, c.Policy.Eligibility = instances, slices.Clone(p.Policy.Eligibility)
	for k, rule := range p.Policy.Eligibility {
		var kept []InstanceID
		for _, i := range rule.Instances {
			if id, found := ids[p.Instances[i].Name]; found {
				kept = append(kept, id)
			}
		}
		c.Policy.Eligibility[k].Instances = kept
	}
	return &c
}
