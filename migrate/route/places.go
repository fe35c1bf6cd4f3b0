package route

import (
	"slices"

	"place/migrate"
	"place/model"
)

// places are where each group of interchangeable instances ends: those of one app and eligibility class,
// and both running or both unplaced if a rule tells those apart.
type places struct {
	l        *migrate.Ledger
	groupOf  []int               // by instance
	machines [][]model.MachineID // by group: one for each instance
	free     map[place]int
}

type place struct {
	group   int
	machine model.MachineID
}

func newPlaces(l *migrate.Ledger) *places {
	type group struct {
		app      model.AppID
		class    model.Class
		mayStart bool
	}
	ps, numbers := &places{l: l, groupOf: make([]int, len(l.Problem.Instances)), free: map[place]int{}}, map[group]int{}
	for i, inst := range l.Problem.Instances {
		g := group{app: inst.App, class: l.Eligible.Class(model.InstanceID(i))}
		if l.Home(model.InstanceID(i)) == model.NoMachine {
			g.mayStart = slices.ContainsFunc(l.Eligible.Rules(g.class), func(rule *model.Eligibility) bool { return rule.MayStart })
		}
		if _, seen := numbers[g]; !seen {
			numbers[g] = len(numbers)
		}
		ps.groupOf[i] = numbers[g]
	}
	ps.machines = make([][]model.MachineID, len(numbers))
	return ps
}

// add notes a place on m for an instance like i.
func (ps *places) add(i model.InstanceID, m model.MachineID) {
	group := ps.groupOf[i]
	ps.machines[group] = append(ps.machines[group], m)
	ps.free[place{group, m}]++
}

// assign gives each group's places to its instances, first to those that are there already.
func (ps *places) assign() []model.MachineID {
	targets := slices.Repeat([]model.MachineID{model.NoMachine}, len(ps.groupOf))
	take := func(i int, m model.MachineID) {
		if at := (place{ps.groupOf[i], m}); ps.free[at] > 0 {
			targets[i] = m
			ps.free[at]--
		}
	}
	for i := range targets {
		take(i, ps.l.Home(model.InstanceID(i)))
	}
	for i, group := range ps.groupOf {
		for ; targets[i] == model.NoMachine; ps.machines[group] = ps.machines[group][1:] {
			take(i, ps.machines[group][0])
		}
	}
	return targets
}

// Targets is, by instance, where it should end for target's end state, if as many as possible stay in l's homes.
func Targets(l, target *migrate.Ledger) []model.MachineID {
	places := newPlaces(l)
	for i := range model.InstanceID(len(l.Problem.Instances)) {
		places.add(i, target.Route(i).To)
	}
	return places.assign()
}
