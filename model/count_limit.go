package model

import "fmt"

// CountLimit bounds a count over a group of apps. It holds in each of its cells: a value of the label, or a round.
type CountLimit struct {
	Origin Origin
	Counts Counted
	Apps   []AppID // whose instances count together
	Label  *Label  // for Residents
	Most   int
	// Share, in a part of a split fleet, is the part's own limit for a cell. It replaces Most.
	Share func(cell int) int
}

// Counted is what a CountLimit counts.
type Counted uint8

const (
	// Residents are the instances that end on the machines with one value of a label. The cell indexes Label.Values.
	// A count that is above the limit at the start is a breach: it may stay, but not grow.
	Residents Counted = iota
	// Restarts are the running instances that move in one round. The first round is cell 0. A sequence has no such limit.
	Restarts
)

// LimitID indexes Policy.Limits.
type LimitID int32

// Label groups the machines by one property, such as their rack.
type Label struct {
	Name   string
	Values []string // the first is empty, for the machines that have none
	Of     []int32  // by machine: an index into Values
}

// In is the limit in a cell.
func (c *CountLimit) In(cell int) int {
	if c.Share == nil {
		return c.Most
	}
	return c.Share(cell)
}

// Cell is the one in which a limit on Residents counts those of a machine.
func (c *CountLimit) Cell(m MachineID) int { return int(c.Label.Of[m]) }

// OverRounds is how many Restarts the first rounds allow together.
func (c *CountLimit) OverRounds(rounds int) (most int) {
	for round := range rounds {
		most += c.In(round)
	}
	return most
}

// LimitsByApp lists, for each app, the limits of one kind that count its instances.
func (p *Problem) LimitsByApp(counts Counted) [][]LimitID {
	byApp := make([][]LimitID, len(p.Apps))
	for id := range p.Policy.Limits {
		if limit := &p.Policy.Limits[id]; limit.Counts == counts {
			for _, app := range limit.Apps {
				byApp[app] = append(byApp[app], LimitID(id))
			}
		}
	}
	return byApp
}

// NameApps names a group in a message.
func (p *Problem) NameApps(apps []AppID) string {
	switch first := p.Apps[apps[0]].Name; len(apps) {
	case 1:
		return first
	case 2:
		return first + " with " + p.Apps[apps[1]].Name
	default:
		return fmt.Sprintf("%s with %d other apps", first, len(apps)-1)
	}
}
