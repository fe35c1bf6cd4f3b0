package model

import "slices"

// The limits on what is read. The counts are over 25 times the contest's, and a fleet at all of them fits in 16 GiB.
const (
	// MaxMachines is the most in a fleet.
	MaxMachines  = 250_000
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
	// maxPoints bounds the apps, and the machines, times the slots: they set the memory needed.
	maxPoints = 50_000_000
	// maxTotal, in whole units, keeps any sum that a plan can make far inside an Amount.
	maxTotal = 2e12

	maxFileBytes = 1 << 30
	maxRowBytes  = 4 << 20
)

func (l *loader) withinPoints(path string, rows int) bool {
	if rows*l.p.Slots > maxPoints {
		l.faults.add(place{file: path}, "", "%d rows times %d slots is above the limit of %d: split the fleet, or use longer slots",
			rows, l.p.Slots, maxPoints)
	}
	return rows*l.p.Slots <= maxPoints
}

// totalsPastLimits finds the sums that could overflow, and blames the tables of these names.
func (p *Problem) totalsPastLimits(appsFile, jobsFile string) (found faults) {
	var jobs [Resources]float64
	for _, task := range p.Tasks {
		jobs[CPU] += float64(task.Count) * task.CPU.Float()
		jobs[Memory] += float64(task.Count) * task.Memory.Float()
	}
	for r := range Resources {
		const tooMuch = "the %s adds up to more than the limit of %.0f: use a larger unit"
		if slices.Max(p.TotalDemand(r)) > maxTotal {
			found.add(place{file: appsFile}, r.String(), tooMuch, "instances' use", maxTotal)
		}
		if jobs[r] > maxTotal {
			found.add(place{file: jobsFile}, r.String(), tooMuch, "tasks' use", maxTotal)
		}
	}
	return found
}

func (l *loader) checkTotals(files Files) {
	l.faults.join(l.p.totalsPastLimits(files.Apps, files.Jobs)...)
	if pieces := l.p.Pieces(); pieces > maxPieces {
		l.faults.add(place{file: files.Jobs}, "count", "the counts add up to %d, above the limit of %d: use fewer, larger pieces", pieces, maxPieces)
	}
}
