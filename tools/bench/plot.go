package main

import (
	"encoding/json"
	"fmt"
	"image/color"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

type chart struct {
	sets   []string
	marks  map[string]string
	output string
}

// means returns two means over the sets: the cost at each time limit at which all of them have run, and the best lower
// bound.
func (c *chart) means(dir string) (costs plotter.XYs, bound float64, err error) {
	paths, err := filepath.Glob(filepath.Join(dir, "*.record.json"))
	if err != nil {
		return nil, 0, err
	}
	runs, bounds := map[float64]map[string][]record{}, map[string]float64{}
	for _, path := range paths {
		var r record
		text, err := os.ReadFile(path)
		if err == nil {
			err = json.Unmarshal(text, &r)
		}
		if err != nil {
			return nil, 0, fmt.Errorf("%s: %w", path, err)
		}
		if slices.Contains(c.sets, r.Fleet) {
			if runs[r.Limit] == nil {
				runs[r.Limit] = map[string][]record{}
			}
			runs[r.Limit][r.Fleet], bounds[r.Fleet] = append(runs[r.Limit][r.Fleet], r), max(bounds[r.Fleet], r.LowerBound)
		}
	}
	n := float64(len(c.sets))
	for _, limit := range slices.Sorted(maps.Keys(runs)) {
		if point := (plotter.XY{X: limit}); len(runs[limit]) == len(c.sets) {
			for _, set := range c.sets {
				point.Y += mean(runs[limit][set], func(r record) float64 { return r.Cost }) / n
			}
			costs = append(costs, point)
		}
	}
	if len(costs) == 0 {
		return nil, 0, fmt.Errorf("%s has no runs of all of the sets %v", dir, c.sets)
	}
	for _, set := range c.sets {
		bound += bounds[set] / n
	}
	return costs, bound, nil
}

func (c *chart) draw(dir string) error {
	costs, bound, err := c.means(dir)
	if err != nil {
		return err
	}
	p := plot.New()
	p.X.Label.Text, p.Y.Label.Text = "seconds for each set", "mean cost"
	p.X.Scale, p.X.Min, p.X.Max = plot.LogScale{}, costs[0].X/1.3, costs[len(costs)-1].X*1.6
	curve, points, err := plotter.NewLinePoints(costs)
	if err != nil {
		return err
	}
	blue := color.RGBA{R: 0x1f, G: 0x5f, B: 0xbf, A: 0xff}
	curve.Color, curve.Width, points.Color, points.Shape = blue, vg.Points(1.5), blue, draw.CircleGlyph{}
	p.Add(curve, points)

	var ticks plot.ConstantTicks
	var labels plotter.XYLabels
	label := func(at plotter.XY, text string) {
		labels.XYs, labels.Labels = append(labels.XYs, at), append(labels.Labels, text)
	}
	level := func(name string, cost float64) {
		p.Add(&plotter.Line{
			XYs:       plotter.XYs{{X: p.X.Min, Y: cost}, {X: p.X.Max, Y: cost}},
			LineStyle: draw.LineStyle{Color: color.Gray{Y: 0x60}, Width: vg.Points(1), Dashes: []vg.Length{4, 3}},
		})
		label(plotter.XY{X: costs[0].X, Y: cost}, fmt.Sprintf("%s, %.1f", name, cost))
	}
	for _, point := range costs {
		ticks = append(ticks, plot.Tick{Value: point.X, Label: fmt.Sprint(point.X)})
		label(point, fmt.Sprintf("%.1f", point.Y))
	}
	level("lower bound", bound)
	for _, name := range slices.Sorted(maps.Keys(c.marks)) {
		cost, err := strconv.ParseFloat(c.marks[name], 64)
		if err != nil {
			return err
		}
		level(name, cost)
	}
	texts, err := plotter.NewLabels(labels)
	if err != nil {
		return err
	}
	texts.Offset = vg.Point{X: 2, Y: 5}
	p.Add(texts)
	margin := (p.Y.Max - p.Y.Min) / 12
	p.X.Tick.Marker, p.Y.Min, p.Y.Max = ticks, p.Y.Min-margin, p.Y.Max+margin
	return p.Save(16*vg.Centimeter, 9*vg.Centimeter, c.output)
}
