package report

import (
	"fmt"
	"slices"
	"strings"

	"place/model"
)

// shapePanel is how full the machines of one shape are.
type shapePanel struct {
	Title                   string
	Machines, Before, After int
	Fills                   []resourceFill
}

// resourceFill is a pair of bars. They are HTML and not a chart, so that the browser escapes and wraps the user's names.
type resourceFill struct {
	Name          string
	Capacity      string  // empty in a panel of several shapes
	Before, After float64 // in percent
}

const (
	// mostPanels limits the number of panels. If there are more shapes, the rarest share the last panel.
	mostPanels = 6
	// mostInTitle is how many capacities a panel's title lists. The bars have them all.
	mostInTitle = 6
)

func shapePanels(pg *page) (panels []shapePanel) {
	shapes := usedShapes(pg.Problem, pg.resources)
	slices.SortStableFunc(shapes, func(a, b []model.MachineID) int { return len(b) - len(a) })
	own := len(shapes)
	if own > mostPanels {
		own = mostPanels - 1
	}
	for _, shape := range shapes[:own] {
		panels = append(panels, newShapePanel(pg, shape))
	}
	if own < len(shapes) {
		panels = append(panels, newShapePanel(pg, shapes[own:]...))
	}
	return panels
}

// usedShapes joins the shapes that differ only in resources that nobody uses, since the page could not tell them apart.
func usedShapes(p *model.Problem, used []model.Resource) [][]model.MachineID {
	reduced := model.Problem{Machines: make([]model.Machine, len(p.Machines))}
	for m, machine := range p.Machines {
		reduced.Machines[m] = model.Machine{Price: machine.Price, Capacity: pick(machine.Capacity, used)}
	}
	return reduced.Shapes()
}

// pick takes the entries for some resources from a list that has one for each.
func pick[T any](byResource []T, resources []model.Resource) []T {
	picked := make([]T, len(resources))
	for k, r := range resources {
		picked[k] = byResource[r]
	}
	return picked
}

func describeShape(pg *page, machine *model.Machine) string {
	var parts []string
	for _, r := range pg.resources {
		if machine.Capacity[r] > 0 {
			parts = append(parts, pg.Problem.Describe(r, machine.Capacity[r]))
		}
	}
	title := strings.Join(parts[:min(len(parts), mostInTitle)], ", ")
	if len(parts) > mostInTitle {
		title += " and " + plural(len(parts)-mostInTitle, "more resource")
	}
	if pg.priced {
		title += fmt.Sprintf(", at a price of %v", machine.Price)
	}
	return title
}

func newShapePanel(pg *page, shapes ...[]model.MachineID) shapePanel {
	p, machines := pg.Problem, slices.Concat(shapes...)
	first := &p.Machines[machines[0]]
	panel := shapePanel{Title: plural(len(shapes), "other shape"), Machines: len(machines)}
	if len(shapes) == 1 {
		panel.Title = describeShape(pg, first)
	}
	for _, r := range pg.resources {
		if !slices.ContainsFunc(machines, func(m model.MachineID) bool { return p.Machines[m].Capacity[r] > 0 }) {
			continue
		}
		var was, is float64
		was, panel.Before = pg.Before.fill(p, machines, r)
		is, panel.After = pg.After.fill(p, machines, r)
		fill := resourceFill{Name: p.Dimensions[r].Name, Before: round(100*was, 3), After: round(100*is, 3)}
		if len(shapes) == 1 {
			fill.Capacity = p.Dimensions[r].Unit.Format(first.Capacity[r])
		}
		panel.Fills = append(panel.Fills, fill)
	}
	return panel
}

// fill is the sum of the peaks of those machines that are in use, as a share of their capacity.
func (s *state) fill(p *model.Problem, machines []model.MachineID, r model.Resource) (share float64, used int) {
	var peaks, whole float64
	for _, m := range machines {
		if capacity := p.Machines[m].Capacity[r].Float(); s.InUse(m) {
			peaks, whole, used = peaks+s.machines[m].peaks[r]*capacity, whole+capacity, used+1
		}
	}
	return peaks / max(whole, 1e-9), used
}
