package main

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"place/solver"
)

var phases = []solver.Phase{solver.Seeding, solver.Bounding, solver.Annealing, solver.Routing, solver.Scheduling, solver.Repacking, solver.Trimming}

func header() string {
	line := fmt.Sprintf("%-12s %8s %6s %8s %6s %8s %5s %6s", "set", "cost", "spread", "bound", "gap", "Msteps/s", "MiB", "time")
	return line + byPhase(func(phase solver.Phase) string { return string(phase) })
}

func byPhase(cell func(solver.Phase) string) string {
	var cells strings.Builder
	for _, phase := range phases {
		fmt.Fprintf(&cells, " %6s", cell(phase))
	}
	return cells.String()
}

// row formats one fleet's runs: the largest memory and time, and the mean of everything else.
func row(records []record) string {
	costs := column(records, func(r record) float64 { return r.Cost })
	cost, bound := stat.Mean(costs, nil), mean(records, func(r record) float64 { return r.LowerBound })
	line := fmt.Sprintf("%-12s %8.2f %6.2f %8.2f %5.2f%% %8.1f %5.0f %6.1f",
		records[0].Fleet, cost, slices.Max(costs)-slices.Min(costs), bound, 100*(cost/bound-1),
		mean(records, func(r record) float64 { return r.Steps / r.Seconds / 1e6 }),
		slices.Max(column(records, func(r record) float64 { return float64(r.PeakBytes) / (1 << 20) })),
		slices.Max(column(records, func(r record) float64 { return r.Seconds })))
	return line + byPhase(func(phase solver.Phase) string {
		return fmt.Sprintf("%.1f", mean(records, func(r record) float64 { return r.Phases[string(phase)] }))
	})
}

func column(records []record, field func(record) float64) []float64 {
	values := make([]float64, len(records))
	for k, r := range records {
		values[k] = field(r)
	}
	return values
}

func mean(records []record, field func(record) float64) float64 {
	return stat.Mean(column(records, field), nil)
}
