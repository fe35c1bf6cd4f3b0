// Package report draws a plan as one HTML page that needs no other file and no network.
package report

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io/fs"
	"sync"
	"time"

	"place/model"
	"place/score"
)

// Input is a plan, and what is known of it.
type Input struct {
	Problem *model.Problem
	Rules   model.RuleSet
	Plan    *model.Plan
	Result  *score.Result

	Name, Set, Digest       string
	Made                    time.Time // zero if the plan has no summary
	Version                 string
	Policy, Warnings, Notes []string
	Stale                   string // why steps and apply would refuse the plan, if it is out of date

	CostBefore, Bound *float64 // nil if they are not known
	Forgone           *float64 // the best gain found, if min-gain held the moves back
}

// page is what the template shows.
type page struct {
	Input
	Before, After   *state
	StartViolations int
	Machines        machineChanges
	Disturbance     disturbance
	Shapes          []shapePanel
	Timeline        *timeline // nil without jobs
	Frame, Ruler    chart     // for the script to draw in
	Scale           chart
	Data            *data // nil for a fleet that is too large to search

	resources    []model.Resource // those that are used; the page leaves out the others
	priced       bool
	costDecimals int // enough for a typical machine's price

	Style      template.CSS
	Script     template.JS
	ScriptHash string
}

//go:embed page
var files embed.FS

// Page returns the HTML.
func Page(in Input) ([]byte, error) {
	p, columns := in.Problem, newColumns(in.Problem)
	pg := &page{Input: in, resources: p.UsedResources(), priced: p.Priced(), costDecimals: score.Decimals(p.TypicalPrice().Float())}
	var wg sync.WaitGroup
	wg.Go(func() {
		pg.Before, pg.StartViolations = newState(p, in.Rules, &model.Plan{}, columns), score.Start(p, in.Rules).ViolationCount
	})
	pg.After = newState(p, in.Rules, in.Plan, columns)
	wg.Wait()

	if in.Bound != nil && *in.Bound == 0 && in.Result.Cost.Total() > 0 {
		pg.Bound = nil // the gap to a bound of 0 is undefined
	}
	top := max(pg.Before.peak(), pg.After.peak(), in.Rules.TargetCPU)
	for _, s := range []*state{pg.Before, pg.After} {
		s.DayChart, s.HeatMap = dayChart(s, in.Rules.TargetCPU, top), heatMap(s, in.Rules.TargetCPU)
	}
	pg.Machines, pg.Disturbance = compareMachines(p, in.Plan, pg.Before, pg.After), measureDisturbance(p, in.Rules, pg.After.Trace)
	pg.Shapes, pg.Scale = shapePanels(pg), heatScale(in.Rules.TargetCPU)
	if in.Rules.Jobs && len(p.Tasks) > 0 {
		pg.Timeline = newTimeline(p, pg.After.Trace)
	}
	if ids(p) <= MostIDs {
		pg.Data, pg.Frame, pg.Ruler = newData(pg, columns), frame(p.Minutes()), ruler(p.Minutes())
	}
	return pg.render()
}

func (pg *page) render() ([]byte, error) {
	style, noStyle := concat("page/*.css")
	script, noScript := concat("page/*.js")
	html, noHTML := template.New("page.html").Funcs(pg.formats()).ParseFS(files, "page/*.html")
	if err := cmp.Or(noStyle, noScript, noHTML); err != nil {
		return nil, err
	}
	hash := sha256.Sum256(script)
	pg.Style, pg.Script, pg.ScriptHash = template.CSS(style), template.JS(script), base64.StdEncoding.EncodeToString(hash[:])
	var out bytes.Buffer
	err := html.Execute(&out, pg)
	return out.Bytes(), err
}

// concat joins files in the order of their names.
func concat(pattern string) (all []byte, err error) {
	names, err := fs.Glob(files, pattern)
	for _, name := range names {
		text, err := files.ReadFile(name)
		if err != nil {
			return nil, err
		}
		all = append(all, text...)
	}
	return all, err
}
