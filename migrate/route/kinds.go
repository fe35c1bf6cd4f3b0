package route

import (
	"place/migrate"
	"place/model"
)

// kinds numbers the machines so that those of one kind can trade their whole contents, at the same cost and within the policy.
func kinds(l *migrate.Ledger) []int {
	p := l.Problem
	kind := make([]int, len(p.Machines))
	pinned := make([]bool, len(p.Machines))
	for i := range p.Instances {
		if i := model.InstanceID(i); l.Fixed(i) {
			pinned[l.Home(i)] = true
		}
	}
	for shape, machines := range p.Shapes() {
		for _, m := range machines {
			kind[m] = shape
		}
	}
	refine(kind, func(m model.MachineID) model.MachineID {
		if pinned[m] || p.Machines[m].Status != model.Available || l.Tolerates(m) {
			return m
		}
		return model.NoMachine
	})
	labels, lists := map[*model.Label]bool{}, map[*bool]bool{}
	for _, app := range p.Apps {
		for _, spread := range app.Spreads {
			if !labels[spread.Label] {
				labels[spread.Label] = true
				refine(kind, func(m model.MachineID) int32 { return spread.Label.Of[m] })
			}
		}
		if app.Allowed != nil && !lists[&app.Allowed[0]] {
			lists[&app.Allowed[0]] = true
			refine(kind, app.Suits)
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
