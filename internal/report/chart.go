package report

import (
	"fmt"
	"html/template"
	"image/color"
	"regexp"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// chart is an inline SVG, with the position of its data area. No id or name from the input is ever drawn in one, so the SVG
// needs no escaping.
type chart struct {
	SVG  template.HTML
	Area template.CSS
}

// The widths of charts, in points: about a pixel each on a laptop.
const full, half, third vg.Length = 1080, 530, 340

// themeColour is a placeholder that inline replaces with a variable of the style sheet, so that one drawing serves light,
// dark and print.
type themeColour uint8

const (
	labelColour themeColour = iota + 1
	gridColour
	onlineColour
	batchColour
	targetColour
)

var themeVariables = strings.NewReplacer(
	"#000001", "var(--soft)", "#000002", "var(--grid)", "#000003", "var(--online)",
	"#000004", "var(--batch)", "#000005", "var(--text)",
)

func (i themeColour) RGBA() (r, g, b, a uint32) { return color.RGBA{B: uint8(i), A: 255}.RGBA() }

func setLabelStyle(style *text.Style) {
	style.Color, style.Font = labelColour, font.Font{Typeface: "Liberation", Variant: "Sans", Size: 12}
}

func newPlot() *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		setLabelStyle(&axis.Tick.Label)
		axis.Color, axis.Tick.Color, axis.Tick.Length, axis.Padding = gridColour, gridColour, 4, 0
	}
	return p
}

// dayPlot has the day along its x axis.
func dayPlot(minutes int, width vg.Length) *plot.Plot {
	p, step := newPlot(), 0
	for _, step = range []int{1, 5, 15, 30, 60, 120, 180, 360, 720, 1440, 2880, 10080} {
		if minutes/step <= int(width/60) {
			break
		}
	}
	var ticks plot.ConstantTicks
	for minute := 0; minute <= minutes; minute += step {
		ticks = append(ticks, plot.Tick{Value: float64(minute), Label: clock(minute)})
	}
	p.X.Min, p.X.Max, p.X.Tick.Marker = 0, float64(minutes), ticks
	return p
}

// shareAxis labels an axis in percent, from 0 to top, with steps equal intervals.
func shareAxis(axis *plot.Axis, top float64, steps int) {
	var ticks plot.ConstantTicks
	for k := range steps + 1 {
		share := top * float64(k) / float64(steps)
		ticks = append(ticks, plot.Tick{Value: share, Label: percent(share)})
	}
	axis.Min, axis.Max, axis.Tick.Marker = 0, top, ticks
}

// countAxis counts rows from the top.
func countAxis(axis *plot.Axis, rows int) {
	step := 1
	for k := 0; rows/step > 5; k++ {
		step = step * []int{4, 5, 4}[k%3] / 2 // 1, 2, 5, 10, …
	}
	var ticks plot.ConstantTicks
	for row := 0; row <= rows; row += step {
		ticks = append(ticks, plot.Tick{Value: float64(rows - row), Label: count(row)})
	}
	axis.Min, axis.Max, axis.Tick.Marker = 0, float64(rows), ticks
}

func grid() *plotter.Grid {
	g := plotter.NewGrid()
	g.Vertical.Color, g.Horizontal.Color = gridColour, gridColour
	return g
}

var (
	prelude = regexp.MustCompile(`(?s)^.*?<svg [^>]*>`)
	fonts   = regexp.MustCompile(`font-family:[^"]*?font-style:\w+;`)
	// vgsvg does not stretch an image to fill its box, and labels PNG data as JPEG.
	images = strings.NewReplacer("<image ", `<image preserveAspectRatio="none" `, "data:image/jpg", "data:image/png")
)

func inline(p *plot.Plot, width, height vg.Length) chart {
	svg := vgsvg.New(width, height)
	margin := vg.Length(2)
	if p.Y.Tick.Length == 0 { // without that axis, the first label needs the room
		margin = 14
	}
	canvas := draw.Crop(draw.New(svg), margin, -4, 2, -4)
	p.Draw(canvas)
	var out strings.Builder
	_, _ = svg.WriteTo(&out) // a Builder cannot fail
	body := fonts.ReplaceAllString(prelude.ReplaceAllString(out.String(), ""), "")
	body = images.Replace(themeVariables.Replace(body))
	area := p.DataCanvas(canvas)
	return chart{
		SVG: template.HTML(fmt.Sprintf(`<svg viewBox="0 0 %g %g" aria-hidden="true">%s`, width, height, body)),
		Area: template.CSS(fmt.Sprintf("left:%.2f%%;right:%.2f%%;top:%.2f%%;bottom:%.2f%%",
			100*area.Min.X/width, 100-100*area.Max.X/width, 100-100*area.Max.Y/height, 100*area.Min.Y/height)),
	}
}
