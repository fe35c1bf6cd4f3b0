package report

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"place/model"
)

// shapePanel is how full the machines of one shape are.
type shapePanel struct {
	Title                   string
	Machines, Before, After int
	Chart                   chart
	Summary                 string // the chart in words
}

// mostPanels limits the number of panels. If there are more shapes, the rarest share the last panel.
const mostPanels = 6

func shapePanels(p *model.Problem, before, after *state) (panels []shapePanel) {
	shapes := p.Shapes()
	slices.SortStableFunc(shapes, func(a, b []model.MachineID) int { return len(b) - len(a) })
	var rest []model.MachineID
	for k, shape := range shapes {
		if k < mostPanels-1 || len(shapes) == mostPanels {
			panels = append(panels, newShapePanel(p, describeShape(p, shape[0]), shape, before, after))
		} else {
			rest = append(rest, shape...)
		}
	}
	if len(rest) > 0 {
		panels = append(panels, newShapePanel(p, plural(len(shapes)-len(panels), "other shape"), rest, before, after))
	}
	return panels
}

func describeShape(p *model.Problem, m model.MachineID) string {
	var parts []string
	for r, capacity := range p.Machines[m].Capacity {
		if capacity > 0 {
			parts = append(parts, p.Describe(model.Resource(r), capacity))
		}
	}
	return strings.Join(parts, ", ")
}

func newShapePanel(p *model.Problem, title string, machines []model.MachineID, before, after *state) shapePanel {
	panel := shapePanel{Title: title, Machines: len(machines)}
	var names, words []string
	var fills [2]plotter.Values
	for r := p.Resources() - 1; r >= 0; r-- { // bars are drawn from the bottom
		if slices.ContainsFunc(machines, func(m model.MachineID) bool { return p.Machines[m].Capacity[r] > 0 }) {
			var was, is float64
			was, panel.Before = before.fill(p, machines, r)
			is, panel.After = after.fill(p, machines, r)
			names, fills[0], fills[1] = append(names, p.Dimensions[r].Name), append(fills[0], was), append(fills[1], is)
			words = slices.Insert(words, 0, fmt.Sprintf("%v from %s to %s", p.Dimensions[r].Name, percent(was), percent(is)))
		}
	}
	const thickness = 12
	chart := newPlot()
	for k, values := range fills {
		offset := vg.Length(0.5-float64(k)) * thickness
		bars := &plotter.BarChart{Values: values, Width: thickness - 1, Horizontal: true, Offset: offset, Color: []themeColour{beforeColour, onlineColour}[k]}
		labels := &plotter.Labels{Offset: vg.Point{X: 4, Y: offset}}
		for row, fill := range values {
			style := text.Style{Handler: chart.TextHandler, YAlign: -0.35}
			setLabelStyle(&style)
			style.Font.Size = 11
			labels.XYs, labels.TextStyle = append(labels.XYs, plotter.XY{X: fill, Y: float64(row)}), append(labels.TextStyle, style)
			labels.Labels = append(labels.Labels, fmt.Sprintf("%.0f%%", 100*fill))
		}
		if []int{panel.Before, panel.After}[k] > 0 {
			chart.Add(bars, labels)
		}
	}
	chart.NominalY(names...)
	most := max(chart.X.Max, 1.12) // with room for the label of a full bar
	shareAxis(&chart.X, 1, 4)
	chart.X.Max, chart.Y.Min, chart.Y.Max, chart.Y.Padding = most, -0.6, float64(len(names))-0.5, 4
	panel.Chart, panel.Summary = inline(chart, half, vg.Length(32*len(names)+30)), strings.Join(words, ", ")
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
