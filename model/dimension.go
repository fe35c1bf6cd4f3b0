package model

import (
	"math"
	"math/bits"
	"slices"
	"strconv"
)

// Resource indexes Problem.Dimensions, and with them each App.Demand and Machine.Capacity.
type Resource int

// Every problem has these two, because the cost depends on CPU and the jobs use both. Any others follow them.
const (
	CPU Resource = iota
	Memory
)

// Dimension describes a resource: something that instances use, and that machines have a fixed amount of.
type Dimension struct {
	Name string
	// Points is the length of each app's demand: Problem.Slots for a curve, or 1. CPU and memory always have Slots.
	Points int
	Unit   Unit
	// Ceiling is the part of each machine's capacity that the end state may use, out of One, or 0 for no ceiling.
	Ceiling       Amount
	CeilingOrigin Origin
}

// Unit says what the amounts of a resource count.
type Unit uint8

const (
	// Plain amounts are in whatever the tables count in.
	Plain Unit = iota
	// Bytes is for sizes that the tables give with a suffix, such as 16Gi. A whole unit
	// is then a megabyte of 10⁶ bytes, so that an Amount is the exact number of bytes.
	Bytes
)

// MarshalText names the whole unit in which JSON gives amounts.
func (u Unit) MarshalText() ([]byte, error) {
	return []byte([...]string{Plain: "", Bytes: "MB"}[u]), nil
}

// Format writes an amount for a message: exactly, or a size to six digits with a binary suffix.
func (u Unit) Format(amount Amount) string {
	if u == Plain || amount == 0 {
		return amount.String()
	}
	return u.FormatFloat(amount.Float())
}

// FormatFloat is Format for a sum in whole units, which it rounds.
func (u Unit) FormatFloat(units float64) string {
	if u == Plain || units == 0 {
		return strconv.FormatFloat(units, 'g', 10, 64)
	}
	size, suffix := units*float64(One), " bytes"
	for _, larger := range []string{"Ki", "Mi", "Gi", "Ti", "Pi", "Ei"} {
		if math.Abs(size) >= 1024 {
			size, suffix = size/1024, larger
		}
	}
	return strconv.FormatFloat(size, 'g', 6, 64) + suffix
}

// ContestResources names the columns of app and machine tables that have no header, as in the contest.
func ContestResources() []string { return []string{"cpu", "memory", "disk", "p", "m", "pm"} }

// Resources is how many dimensions there are. Range over it for each Resource.
func (p *Problem) Resources() Resource { return Resource(len(p.Dimensions)) }

// Points is the length of every app's Demand[r].
func (p *Problem) Points(r Resource) int { return p.Dimensions[r].Points }

// Describe is an amount with its resource's name, such as "16Gi memory".
func (p *Problem) Describe(r Resource, amount Amount) string {
	return p.Dimensions[r].Unit.Format(amount) + " " + p.Dimensions[r].Name
}

// UsedResources lists CPU, on which the cost depends, and every other resource that some instance or task needs.
func (p *Problem) UsedResources() []Resource {
	used, population := []Resource{CPU}, p.Population()
	for r := Memory; r < p.Resources(); r++ {
		needed := r == Memory && slices.ContainsFunc(p.Tasks, func(t Task) bool { return t.Memory > 0 })
		for a := 0; a < len(p.Apps) && !needed; a++ {
			needed = population[a] > 0 && slices.Max(p.Apps[a].Demand[r]) > 0
		}
		if needed {
			used = append(used, r)
		}
	}
	return used
}

// HasCeiling reports whether any resource has a ceiling.
func (p *Problem) HasCeiling() bool {
	return slices.ContainsFunc(p.Dimensions, func(d Dimension) bool { return d.Ceiling > 0 })
}

// Usable is how much of a machine's r lies under the ceiling.
func (p *Problem) Usable(m MachineID, r Resource) Amount {
	capacity, share := p.Machines[m].Capacity[r], p.Dimensions[r].Ceiling
	if share == 0 {
		return capacity
	}
	high, low := bits.Mul64(uint64(capacity), uint64(share))
	usable, _ := bits.Div64(high, low, uint64(One))
	return Amount(usable)
}
