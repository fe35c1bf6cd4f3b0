package model

import (
	"encoding/binary"
	"slices"
)

// Largest is the most of r that any one machine has.
func (p *Problem) Largest(r Resource) Amount {
	var most Amount
	for m := range p.Machines {
		most = max(most, p.Machines[m].Capacity[r])
	}
	return most
}

// Sizes is what each machine has of r, from least to most.
func (p *Problem) Sizes(r Resource) []Amount {
	sizes := make([]Amount, len(p.Machines))
	for m := range sizes {
		sizes[m] = p.Machines[m].Capacity[r]
	}
	slices.Sort(sizes)
	return sizes
}

// LargestUsual is Largest without outliers: the largest machines that together hold up to a tenth of all r.
func (p *Problem) LargestUsual(r Resource) Amount {
	sizes := p.Sizes(r)
	k := len(sizes) - 1
	for giants := p.TotalCapacity(r) / 10; k > 0 && giants >= sizes[k].Float(); k-- {
		giants -= sizes[k].Float()
	}
	return sizes[k]
}

// Shapes groups the machines by their capacities and price, in the order in which each shape first occurs.
func (p *Problem) Shapes() (shapes [][]MachineID) {
	index, key := map[string]int{}, []byte(nil)
	for _, m := range p.MachineIDs() {
		key = binary.AppendVarint(p.Machines[m].AppendCapacityKey(key[:0]), int64(p.Machines[m].Price))
		k, seen := index[string(key)]
		if !seen {
			k, shapes = len(shapes), append(shapes, nil)
			index[string(key)] = k
		}
		shapes[k] = append(shapes[k], m)
	}
	return shapes
}

// AppendCapacityKey appends bytes that are equal for machines of equal capacities, and only for those.
func (m *Machine) AppendCapacityKey(key []byte) []byte {
	for _, capacity := range m.Capacity {
		key = binary.AppendVarint(key, int64(capacity))
	}
	return key
}

// CanHold reports whether one instance of app fits on the machine when it is empty.
func (m *Machine) CanHold(app *App) bool {
	for r, demand := range app.Demand {
		if slices.Max(demand) > m.Capacity[r] {
			return false
		}
	}
	return true
}

// CanRun reports whether one piece of task fits on the machine when it is empty.
func (m *Machine) CanRun(task *Task) bool {
	return task.CPU <= m.Capacity[CPU] && task.Memory <= m.Capacity[Memory]
}
