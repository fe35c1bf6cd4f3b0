package report

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"place/model"
	"place/score"
)

// timeline has a row for each job, in order of start time.
type timeline struct {
	Jobs  [][]model.TaskID
	Chart chart
}

func newTimeline(p *model.Problem, after *score.Trace) *timeline {
	type job struct {
		tasks      []model.TaskID
		start, end int
	}
	var jobs []job
	for _, tasks := range p.Jobs() {
		j := job{tasks: tasks, start: p.Minutes()}
		for _, id := range tasks {
			if run := after.Runs()[id]; run.Batches > 0 {
				j.start, j.end = min(j.start, run.Start), max(j.end, run.End)
			}
		}
		jobs = append(jobs, j)
	}
	slices.SortStableFunc(jobs, func(a, b job) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	t := &timeline{}
	for _, j := range jobs {
		t.Jobs = append(t.Jobs, j.tasks)
	}
	chart := dayPlot(p.Minutes(), full)
	chart.Add(grid(), plotter.NewImage(t.paint(p, after), 0, 0, float64(p.Minutes()), float64(len(jobs))))
	countAxis(&chart.Y, len(jobs))
	t.Chart = inline(chart, full, vg.Length(min(40+16*len(jobs), 340)))
	return t
}

// paint shades each row by how many of its pieces are running, relative to the row's own peak.
func (t *timeline) paint(p *model.Problem, after *score.Trace) image.Image {
	const mostColumns = 490
	rows, width := min(len(t.Jobs), mostRows), min(p.Minutes(), mostColumns)
	rowOf := make([]int, len(p.Tasks))
	for k, tasks := range t.Jobs {
		for _, id := range tasks {
			rowOf[id] = k * rows / len(t.Jobs)
		}
	}
	changes := make([]int, rows*(width+1))
	for _, m := range p.MachineIDs() {
		for _, b := range after.Batches(m) {
			row, first := changes[rowOf[b.Task]*(width+1):], b.Start*width/p.Minutes()
			row[first] += b.Count
			row[max(first+1, (b.Start+p.Tasks[b.Task].Minutes)*width/p.Minutes())] -= b.Count
		}
	}
	height := min(mostRows/rows, 6) // few jobs get thick rows, with gaps
	picture := image.NewNRGBA(image.Rect(0, 0, width, rows*height))
	for row := range rows {
		running := changes[row*(width+1):][:width]
		for column := 1; column < width; column++ {
			running[column] += running[column-1]
		}
		most := float64(slices.Max(running))
		for column, pieces := range running {
			for y := 0; y < height-height/4 && pieces > 0; y++ {
				picture.SetNRGBA(column, row*height+y, color.NRGBA{230, 140, 20, uint8(75 + 15*math.Round(12*float64(pieces)/most))})
			}
		}
	}
	return picture
}
