package route

import (
	"slices"

	"place/migrate"
	"place/model"
)

// kinds numbers the machines so that those of one kind can trade their whole contents, at the same cost and within the policy.
func kinds(l *migrate.Ledger) []int {
	p := l.Problem
	kind := make([]int, len(p.Machines))
	// A machine cannot trade contents if an instance is allowed on it only because it starts there, as under a pin.
	holdsStayer := make([]bool, len(p.Machines))
	for k := range p.Instances {
		i := model.InstanceID(k)
		stays := func(rule *model.Eligibility) bool { return rule.MayStay && rule.Covers(l.Home(i)) }
		if l.Home(i) != model.NoMachine && slices.ContainsFunc(l.Eligible.Rules(l.Eligible.Class(i)), stays) {
			holdsStayer[l.Home(i)] = true
		}
	}
	for shape, machines := range p.Shapes() {
		for _, m := range machines {
			kind[m] = shape
		}
	}
	refine(kind, func(m model.MachineID) model.MachineID {
		if holdsStayer[m] || !l.Eligible.Open(m) || l.Tolerates(m) {
			return m
		}
		return model.NoMachine
	})
	classes := l.Eligible.MachineClasses()
	refine(kind, func(m model.MachineID) int { return classes[m] })
	labels := map[*model.Label]bool{nil: true}
	for _, limit := range p.Policy.Limits {
		if !labels[limit.Label] {
			labels[limit.Label] = true
			refine(kind, limit.Cell)
		}
	}
	return kind
}

// refine parts each kind by a trait.
func refine[T comparable](kind []int, trait func(model.MachineID) T) {
	type key struct {
		kind  int
		trait T
	}
	numbers := map[key]int{}
	for m := range kind {
		k := key{kind[m], trait(model.MachineID(m))}
		if _, seen := numbers[k]; !seen {
			numbers[k] = len(numbers)
		}
		kind[m] = numbers[k]
	}
}
