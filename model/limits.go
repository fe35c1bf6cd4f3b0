package model

import (
	"bytes"
	"fmt"
	"slices"

	"place/internal/table"
)

// The limits on what is read. The counts are over 25 times the contest's, and a fleet at all of them fits in 16 GiB.
const (
	// MaxMachines is the most machines in a fleet.
	MaxMachines = 250_000
	// MaxResources is the most dimensions.
	MaxResources = 100
	maxApps      = 500_000
	maxInstances = 2_500_000
	maxRules     = 5_000_000
	maxTasks     = 500_000
	maxLinks     = 5_000_000  // from tasks to their predecessors
	maxPieces    = 30_000_000 // each may take a line of the plan
	maxPlanRows  = 50_000_000
	maxLabels    = 100
	maxLabelRows = 4 * MaxMachines // the table may list machines that are gone

	// MaxSlots allows a point for every minute of two days.
	MaxSlots = 2880
	// MaxMinutes is the longest day: a month.
	MaxMinutes = 31 * 24 * 60
	// maxPoints bounds apps × curves × slots and machines × curves × slots, which set the memory needed.
	maxPoints = 100_000_000
	// maxTotal, in whole units, keeps any sum that a plan can make far inside an Amount.
	maxTotal = 2e12
)

var (
	fileSizeLimit = fleetLimit(1 << 30)
	curveLimit    = table.Limit{Max: MaxSlots, Advice: "use longer slots"}
	linkLimit     = table.Limit{Max: maxLinks, Advice: "split the jobs"}
)

// fleetLimit is a limit that a smaller fleet would keep.
func fleetLimit(n int) table.Limit { return table.Limit{Max: n, Advice: "split the fleet"} }

// checkPointsInText refuses an app table with too many points before they are parsed.
func checkPointsInText(text []byte) error {
	if bytes.Count(text, []byte("|")) > maxPoints {
		return fmt.Errorf("its curves have more points in all than the limit of %d: split the fleet, or use longer slots", maxPoints)
	}
	return nil
}

func (l *loader) withinPoints(path string, rows int) bool {
	curves := 0
	for _, d := range l.p.Dimensions {
		if d.Points == l.p.Slots {
			curves++
		}
	}
	within := rows*curves*l.p.Slots <= maxPoints
	if !within {
		l.errs.Addf(table.Position{File: path}, "", "%d rows times %d curves of %d points is above the limit of %d: split the fleet, or use longer slots",
			rows, curves, l.p.Slots, maxPoints)
	}
	return within
}

// totalsPastLimits finds the sums that could overflow. Its errors name the files.
func (p *Problem) totalsPastLimits(files Files) (found table.Errors) {
	const tooMuch = "the %s adds up to more than the limit of %.0f: use a larger unit"
	price, jobs := 0.0, make([]float64, len(p.Dimensions))
	for m := range p.Machines {
		price += p.Machines[m].Price.Float()
	}
	if price > maxTotal {
		found.Addf(table.Position{File: files.Machines}, "price", tooMuch, "machines' price", maxTotal)
	}
	for _, task := range p.Tasks {
		jobs[CPU] += float64(task.Count) * task.CPU.Float()
		jobs[Memory] += float64(task.Count) * task.Memory.Float()
	}
	for r := range p.Resources() {
		if slices.Max(p.TotalDemand(r)) > maxTotal {
			found.Addf(table.Position{File: files.Apps}, p.Dimensions[r].Name, tooMuch, "instances' use", maxTotal)
		}
		if jobs[r] > maxTotal {
			found.Addf(table.Position{File: files.Jobs}, p.Dimensions[r].Name, tooMuch, "tasks' use", maxTotal)
		}
	}
	return found
}

func (l *loader) checkTotals(files Files) {
	l.errs.Add(l.p.totalsPastLimits(files)...)
	if pieces := l.p.Pieces(); pieces > maxPieces {
		l.errs.Addf(table.Position{File: files.Jobs}, "count", "the counts add up to %d, above the limit of %d: use fewer, larger pieces", pieces, maxPieces)
	}
}
