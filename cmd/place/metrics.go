package main

import (
	"strings"

	"github.com/prometheus/client_golang/prometheus"
)

// writeMetrics writes a file for the node exporter's textfile collector, if one is wanted.
func (f *planFlags) writeMetrics(s *summary) error {
	if f.metrics == "" {
		return nil
	}
	registry := prometheus.NewRegistry()
	gauge := func(name, help string, value float64) {
		// The label keeps several jobs' files apart in one collector.
		g := prometheus.NewGauge(prometheus.GaugeOpts{
			Namespace: "place", Name: name, Help: help, ConstLabels: prometheus.Labels{"plan": strings.ToValidUTF8(f.output, "?")},
		})
		g.Set(value)
		registry.MustRegister(g)
	}
	success := 0.0
	if s.Status == statusOK {
		success = 1
		gauge("cost_before", "Cost of the fleet before the plan.", *s.CostBefore)
		gauge("cost_after", "Cost of the fleet after the plan.", *s.Cost)
		gauge("cost_lower_bound", "Cost that no valid plan goes below.", *s.LowerBound)
		gauge("moves", "Moves in the plan.", float64(s.Moves))
		gauge("machines_used", "Machines in use after the plan.", float64(s.MachinesUsed))
		gauge("breaches", "Breaches of ceilings and spreads that the plan leaves.", float64(s.BreachCount))
	}
	gauge("last_run_success", "Whether the last run wrote a plan.", success)
	gauge("warnings", "Warnings about the policy in the last run.", float64(len(s.Warnings)))
	gauge("duration_seconds", "How long the last run took.", s.Seconds)
	gauge("last_run_timestamp_seconds", "When the last run ended.", float64(s.Time.Unix()))
	gauge("last_success_timestamp_seconds", "When a plan was last written, or 0.", float64(max(0, s.LastSuccess.Unix())))
	if err := prometheus.WriteToTextfile(followLinks(f.metrics), registry); err != nil {
		return cannotWrite(f.metrics, err)
	}
	return nil
}
