package report

import (
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// dayChart stacks the jobs on the instances, as a share of the CPU in use.
func dayChart(s *state, targetCPU, top float64) chart {
	minutes := len(s.total)
	p := dayPlot(minutes, half)
	p.Add(grid())
	if !slices.Equal(s.total, s.online) {
		p.Add(area(s.total, s.cpu, batchColour))
	}
	p.Add(area(s.online, s.cpu, onlineColour), &plotter.Line{
		XYs:       plotter.XYs{{X: 0, Y: targetCPU}, {X: float64(minutes), Y: targetCPU}},
		LineStyle: draw.LineStyle{Color: targetColour, Width: 1.2, Dashes: []vg.Length{6, 4}},
	})
	step := 0.1 * math.Ceil(top/0.8)
	steps := int(top/step + 1.2)
	shareAxis(&p.Y, step*float64(steps), steps)
	return inline(p, half, 270)
}

func area(load []float64, whole float64, fill themeColour) *plotter.Line {
	const mostPoints = 1500 // a longer day is drawn by the peaks of its parts
	var points plotter.XYs
	for minute, step := 0, (len(load)+mostPoints-1)/mostPoints; minute < len(load); minute += step {
		if y := slices.Max(load[minute:min(minute+step, len(load))]) / max(whole, 1e-9); minute == 0 || y != points[len(points)-1].Y {
			points = append(points, plotter.XY{X: float64(minute), Y: y})
		}
	}
	points = append(points, plotter.XY{X: float64(len(load)), Y: points[len(points)-1].Y})
	return &plotter.Line{XYs: points, StepStyle: plotter.PostStep, FillColor: fill}
}

// frame is an empty chart of a day, in which the script draws one machine or app.
func frame(minutes int) chart {
	p := dayPlot(minutes, half)
	p.Add(grid())
	shareAxis(&p.Y, 1, 4)
	return inline(p, half, 200)
}

// ruler is the time axis over a job's tasks.
func ruler(minutes int) chart {
	p := dayPlot(minutes, half)
	p.HideY()
	p.Y.Min, p.Y.Max = 0, 1
	return inline(p, half, 26)
}
