package planstore

import (
	"bytes"
	"path/filepath"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/common/expfmt"

	"place/internal/output"
)

// checkMetrics clears the metrics' path if it is refused, so that the failure is not written there.
func (p *Publisher) checkMetrics(inputs []string) error {
	if output.Stream(p.MetricsPath) != nil {
		return nil
	}
	err := checkSideOutput(p.MetricsPath, p.PlanPath, inputs)
	if err != nil {
		p.MetricsPath = ""
	}
	return err
}

// writeMetrics writes a file for the node exporter's textfile collector, if one is wanted.
func (p *Publisher) writeMetrics(s *Summary) error {
	if p.MetricsPath == "" {
		return nil
	}
	file := output.File{Path: p.MetricsPath, Data: metricsText(s, p.PlanPath)}
	if stream := output.Stream(p.MetricsPath); stream != nil {
		if _, err := stream.Write(file.Data); err != nil {
			return output.CannotWrite(p.MetricsPath, err)
		}
		return nil
	}
	err := output.Write(output.Public, file)
	// The last run's figures would hide this one's failure, which a full disk is likely to have caused.
	if output.IsDiskFull(err) && file.Overwrite() == nil {
		return nil
	}
	return err
}

func metricsText(s *Summary, plan string) []byte {
	// The folder tells apart fleets whose plans have the same name. Links are not resolved: a target that changes nightly would start a new series.
	folder, _ := filepath.Abs(filepath.Dir(plan))
	labels := prometheus.Labels{"plan": strings.ToValidUTF8(plan, "?"), "folder": strings.ToValidUTF8(folder, "?")}
	registry := prometheus.NewRegistry()
	gauge := func(name, help string, value float64) {
		g := prometheus.NewGauge(prometheus.GaugeOpts{Namespace: "place", Name: name, Help: help, ConstLabels: labels})
		g.Set(value)
		registry.MustRegister(g)
	}
	success := 0.0
	if s.Status == StatusOK {
		success = 1
		gauge("cost_before", "Cost of the fleet before the plan.", *s.CostBefore)
		gauge("cost_after", "Cost of the fleet after the plan.", *s.Cost)
		gauge("cost_lower_bound", "Cost that no valid plan goes below.", *s.LowerBound)
		gauge("moves", "Moves in the plan.", float64(s.Moves))
		gauge("machines_used", "Machines in use after the plan.", float64(s.MachinesUsed))
		gauge("breaches", "Breaches of ceilings and spreads that the plan leaves.", float64(s.BreachCount))
	}
	gauge("last_run_success", "Whether the last run wrote a plan.", success)
	gauge("warnings", "Warnings in the last run.", float64(len(s.Warnings)))
	gauge("duration_seconds", "How long the last run took.", s.Seconds)
	gauge("last_run_timestamp_seconds", "When the last run ended.", float64(s.Time.Unix()))
	gauge("last_success_timestamp_seconds", "When a plan was last written, or 0.", float64(max(0, s.LastSuccess.Unix())))
	var text bytes.Buffer
	families, _ := registry.Gather() // neither gauges nor a Buffer can fail
	for _, family := range families {
		_, _ = expfmt.MetricFamilyToText(&text, family)
	}
	return text.Bytes()
}
