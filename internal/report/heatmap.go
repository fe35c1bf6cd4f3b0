package report

import (
	"image"
	"image/color"

	"gonum.org/v1/plot/plotter"
)

// mostRows is how many rows of pixels a map has. On a larger fleet each is the mean of a few neighbours.
const mostRows = 600

// heatMap has a row for each machine, the busiest first. Those that are not in use stay blank.
func heatMap(s *state, targetCPU float64) chart {
	minutes, machines := len(s.total), len(s.machines)
	p := dayPlot(minutes, half)
	if len(s.order) > 0 {
		rows, width := min(len(s.order), mostRows), len(s.machines[s.order[0]].cpu)
		picture := image.NewNRGBA(image.Rect(0, 0, width, rows))
		for row := range rows {
			group := s.order[row*len(s.order)/rows : (row+1)*len(s.order)/rows]
			for column := range width {
				use := 0.0
				for _, m := range group {
					use += float64(s.machines[m].cpu[column]) / float64(len(group))
				}
				picture.SetNRGBA(column, row, cellColour(use, targetCPU))
			}
		}
		p.Add(plotter.NewImage(picture, 0, float64(machines-len(s.order)), float64(minutes), float64(machines)))
	}
	countAxis(&p.Y, machines)
	return inline(p, half, 330)
}

// cellColour maps CPU use to a colour. Up to the CPU target it is a blue of rising opacity, which suits any background.
// Above the target it turns red and then yellow.
func cellColour(use, targetCPU float64) color.NRGBA {
	cold, even, warm, hot := color.NRGBA{59, 125, 216, 20}, color.NRGBA{59, 125, 216, 235}, color.NRGBA{205, 45, 110, 255}, color.NRGBA{255, 190, 40, 255}
	const warmAt = 0.3 // of the way from the CPU target to a full machine
	switch over := (use - targetCPU) / max(1-targetCPU, 0.01); {
	case over <= 0:
		return blend(cold, even, use/targetCPU)
	case over <= warmAt:
		return blend(even, warm, over/warmAt)
	default:
		return blend(warm, hot, min(1, (over-warmAt)/(1-warmAt)))
	}
}

func blend(from, to color.NRGBA, part float64) color.NRGBA {
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + part*(float64(b)-float64(a)) + 0.5) }
	return color.NRGBA{mix(from.R, to.R), mix(from.G, to.G), mix(from.B, to.B), mix(from.A, to.A)}
}

// heatScale is the heat maps' legend.
func heatScale(targetCPU float64) chart {
	const steps = 100
	picture := image.NewNRGBA(image.Rect(0, 0, steps, 1))
	for k := range steps {
		picture.SetNRGBA(k, 0, cellColour((float64(k)+0.5)/steps, targetCPU))
	}
	p := newPlot()
	p.Add(plotter.NewImage(picture, 0, 0, 1, 1))
	p.HideY()
	shareAxis(&p.X, 1, 4)
	return inline(p, third, 38)
}
