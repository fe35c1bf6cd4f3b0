// Package generate makes synthetic fleets in the proportions of the contest's.
package generate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"place/model"
)

// The sizes of a fleet, relative to its number of machines.
const (
	instancesPerMachine = 8.5
	appsPerMachine      = 1.125
	tasksPerMachine     = 0.625
)

var (
	large = units(92, 288, 2457, 7, 7, 9)
	small = units(32, 64, 1440, 7, 3, 7)
)

func units(amounts ...model.Amount) (capacity []model.Amount) {
	for _, amount := range amounts {
		capacity = append(capacity, amount*model.One)
	}
	return capacity
}

type generator struct {
	*rand.Rand
	p *model.Problem
}

// newGenerator starts a problem with size machines, of which every third is large.
func newGenerator(size int, seed uint64) generator {
	g := generator{rand.New(rand.NewPCG(seed, 0)), &model.Problem{Slots: model.DefaultSlots, SlotMinutes: model.DefaultSlotMinutes}}
	for r, name := range model.ContestResources() {
		g.p.Dimensions = append(g.p.Dimensions, model.Dimension{Name: name, Points: 1})
		if model.Resource(r) <= model.Memory {
			g.p.Dimensions[r].Points = g.p.Slots
		}
	}
	for m := range size {
		machine := model.Machine{Name: fmt.Sprint("machine_", m+1), Capacity: small, Price: model.One}
		if m%3 == 0 {
			machine.Capacity = large
		}
		machine.Capacity = slices.Clone(machine.Capacity)
		g.p.Machines = append(g.p.Machines, machine)
	}
	return g
}

// Fleet makes a problem with size machines, and a start that is valid but costly.
func Fleet(size int, seed uint64) *model.Problem {
	g := newGenerator(size, seed)
	g.addRacks()
	for range g.scaled(appsPerMachine) {
		g.addApp()
	}
	g.addRules()
	g.addInstances()
	g.place()
	for job := 1; len(g.p.Tasks) < g.scaled(tasksPerMachine); job++ {
		g.addJob(job, g.scaled(tasksPerMachine)-len(g.p.Tasks), 10*float64(size)) // the cap on cores keeps one task from overloading a small fleet
	}
	return g.p
}

func (g generator) addRacks() {
	const machinesPerRack = 20
	racks := &model.Label{Name: "rack", Values: []string{""}}
	for m := range g.p.Machines {
		if m%machinesPerRack == 0 {
			racks.Values = append(racks.Values, fmt.Sprint("rack_", len(racks.Values)))
		}
		racks.Of = append(racks.Of, int32(len(racks.Values)-1))
	}
	g.p.Labels = []*model.Label{racks}
}

func (g generator) scaled(perMachine float64) int {
	return int(math.Ceil(perMachine * float64(len(g.p.Machines))))
}

func pick[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// amount converts units to an Amount, rounded to three decimals.
func amount(units float64) model.Amount {
	return model.Amount(math.Round(units*1000)) * model.One / 1000
}
