package model

import (
	"cmp"
	"slices"
)

// Eligible indexes a problem's Eligibility rules. Instances under the same rules form a class.
type Eligible struct {
	Statuses []Status // by machine

	p       *Problem
	classOf []Class          // by instance
	rules   [][]*Eligibility // by class: pins, then rules on everything from the strictest, then the others
	pins    []bool           // by class
}

// Class numbers a set of Eligibility rules. Class 0 has only those on Everything.
type Class int32

// Eligible builds the index, in time linear in the instances and the rules.
func (p *Problem) Eligible() *Eligible {
	e := &Eligible{Statuses: p.Statuses(), p: p, classOf: make([]Class, len(p.Instances)), rules: make([][]*Eligibility, 1)}
	var selective []*Eligibility
	for k := range p.Policy.Eligibility {
		if rule := &p.Policy.Eligibility[k]; rule.Everything {
			e.rules[0] = append(e.rules[0], rule)
		} else {
			selective = append(selective, rule)
		}
	}
	slices.SortStableFunc(e.rules[0], func(a, b *Eligibility) int { return cmp.Compare(b.Status(), a.Status()) })
	ofApp := make([]Class, len(p.Apps))
	for _, rule := range selective {
		refine(e, ofApp, rule, rule.Apps)
	}
	for i, inst := range p.Instances {
		e.classOf[i] = ofApp[inst.App]
	}
	for _, rule := range selective {
		refine(e, e.classOf, rule, rule.Instances)
	}
	for _, rules := range e.rules {
		e.pins = append(e.pins, len(rules) > 0 && rules[0].IsPin())
	}
	return e
}

// refine moves each member to a class that has its rules and one more.
func refine[ID AppID | InstanceID](e *Eligible, classOf []Class, rule *Eligibility, members []ID) {
	next := map[Class]Class{}
	for _, member := range members {
		class := classOf[member]
		if _, known := next[class]; !known {
			next[class] = class
			if rules := e.rules[class]; !slices.Contains(rules, rule) {
				at := len(rules)
				if rule.IsPin() {
					at = 0
				}
				next[class], e.rules = Class(len(e.rules)), append(e.rules, slices.Insert(slices.Clone(rules), at, rule))
			}
		}
		classOf[member] = next[class]
	}
}

// Class is that of an instance. Those of one app and class can take each other's places.
func (e *Eligible) Class(i InstanceID) Class { return e.classOf[i] }

// Rules lists those that are about the instances of a class.
func (e *Eligible) Rules(class Class) []*Eligibility { return e.rules[class] }

// Pinned reports whether an instance may not move once it runs.
func (e *Eligible) Pinned(i InstanceID) bool { return e.pins[e.classOf[i]] }

// Open reports whether anything may arrive on a machine. The jobs may use all such machines.
func (e *Eligible) Open(m MachineID) bool { return e.Statuses[m] == Available }

// Against is the first rule, or nil, that keeps an instance of a class from being on m if it starts on home.
func (e *Eligible) Against(class Class, home, m MachineID) *Eligibility {
	for _, rule := range e.rules[class] {
		if rule.Forbids(home, m) {
			return rule
		}
	}
	return nil
}

// MayStay reports whether an instance may end where it starts.
func (e *Eligible) MayStay(i InstanceID) bool {
	home := e.p.Instances[i].Home
	return home != NoMachine && e.Against(e.classOf[i], home, home) == nil
}

// MachineClasses numbers the machines so that those with one number are under the same rules.
func (e *Eligible) MachineClasses() []int {
	classes, count := make([]int, len(e.p.Machines)), 1
	for _, rule := range e.p.Policy.Eligibility {
		// Each class splits into the machines that the rule covers, and the others.
		next := make([]int, 2*count) // 1 + the new class, or 0 before it has one
		count = 0
		for m := range classes {
			half := 2 * classes[m]
			if rule.Covers(MachineID(m)) {
				half++
			}
			if next[half] == 0 {
				count++
				next[half] = count
			}
			classes[m] = next[half] - 1
		}
	}
	return classes
}
