package planstore

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"place/internal/input"
	"place/internal/output"
	"place/internal/report"
	"place/model"
)

// Publisher writes the files of one run, so that the summary and the metrics tell how it ended, whatever happens.
// Call Begin; then CheckSideOutputs, CheckInput and SetResults, until one of them or the search fails; then End and Publish.
type Publisher struct {
	PlanPath                string
	ReportPath, MetricsPath string // empty if not wanted
	Guard                   Guard
	Search                  Search
	Version                 string           // of the program
	IsNoPlan                func(error) bool // tells StatusNoPlan from StatusError
	Warn                    func(error)      // is told of a report or metrics that could not be written

	started    time.Time
	protected  []string // the files that no output may replace
	metricsErr error    // why MetricsPath was refused
	access     output.Access
	input      *input.Input
	summary    *Summary
	plan, page []byte
	pageErr    error // why the report could not be drawn
}

// Begin checks that the plan can be saved without replacing a protected file, locks it, and reads the last run's history.
// If it fails, the run is over, and the metrics say so unless the error is output.ErrLocked.
func (p *Publisher) Begin(protected []string) (lock io.Closer, err error) {
	p.started, p.protected = time.Now(), protected
	p.metricsErr = p.checkMetrics(protected)
	err = cmp.Or(checkNewOutput(p.PlanPath, protected), output.Check(SummaryPath(p.PlanPath), protected))
	if err == nil {
		lock, err = output.Lock(p.PlanPath)
	}
	err = cmp.Or(err, p.Guard.readHistory(p.PlanPath)) // even after an error, since the metrics need the time of the last success
	if errors.Is(err, output.ErrLocked) {
		return nil, err // the summary and the metrics belong to the run that has the lock
	}
	if err != nil {
		err = errors.Join(err, p.writeMetrics(&Summary{Run: p.record(false, err)}))
		if lock != nil {
			_ = lock.Close() // the first error is the one to report
		}
		return nil, err
	}
	p.summary = &Summary{Version: p.Version}
	// If loading fails, it is not known which files the summary quotes. A new summary
	// is then as private as the most private of them, and an existing one keeps its mode.
	if _, err := os.Stat(SummaryPath(p.PlanPath)); err != nil {
		p.access = output.DerivedFrom(protected)
	}
	return lock, nil
}

// CheckSideOutputs fails if the metrics or the report must not be written where they are asked for.
func (p *Publisher) CheckSideOutputs() error {
	return cmp.Or(p.metricsErr, CheckReportPath(p.ReportPath, p.PlanPath, slices.Concat(p.protected, []string{p.MetricsPath})))
}

// CheckInput records the run's input, and puts it through the guard. alsoRead is any other files that the plan is derived from.
func (p *Publisher) CheckInput(in *input.Input, alsoRead []string) error {
	p.input, p.access = in, in.Access(alsoRead...)
	p.summary = Summarize(in, p.Version, blankResult(in.Fleets[0]))
	return p.Guard.check(in)
}

// SetResults records the result of each set that was tried, and the text of the plan file if all succeeded.
func (p *Publisher) SetResults(results []Result, plan []byte) {
	p.summary, p.plan = Summarize(p.input, p.Version, results...), plan
	if bytes.IndexByte(plan, '"') >= 0 {
		p.summary.JudgeValid = false
		p.input.Note("the contest's judge would not read this plan: some ids need quotes")
	}
}

// End completes the summary and draws the report. It writes nothing, so the process may still be aborted while it runs.
func (p *Publisher) End(interrupted bool, failure error) {
	s := p.summary
	s.Run = p.record(interrupted, failure)
	if failure != nil {
		return
	}
	s.Plan, s.PlanDigest, s.Report = p.PlanPath, model.Digest(p.plan), p.ReportPath
	if p.ReportPath != "" {
		plan := &Plan{Input: p.input, Fleet: p.input.Fleets[0], Plan: s.solved.Plan, Path: s.Plan, Checked: s.solved.Checked, digest: s.PlanDigest}
		in := plan.reportInput(p.Version)
		in.Made, in.Forgone, in.CostBefore, in.Bound = s.Time, s.Forgone, s.CostBefore, s.LowerBound
		p.page, p.pageErr = report.Page(in)
	}
}

// Publish writes the run's files, and returns the run's error. The plan and its summary are written together or not at all.
// If only the report or the metrics cannot be written, the run still succeeds, and the summary has a warning.
func (p *Publisher) Publish(failure error) error {
	s := p.summary
	if failure == nil {
		failure = output.Write(p.access, output.File{Path: p.PlanPath, Data: p.plan}, summaryFile(p.PlanPath, s))
	}
	if failure != nil {
		s.Run = p.record(s.Interrupted, failure)
		return errors.Join(failure, p.writeSummary(), p.writeMetrics(s))
	}
	warnings := len(s.Warnings)
	p.warn(p.writeReport())
	p.warn(p.writeMetrics(p.Summary()))
	if len(s.Warnings) > warnings {
		p.warn(p.writeSummary())
	}
	return nil
}

// Summary is the summary of a run that has ended, with Seconds brought up to now.
func (p *Publisher) Summary() *Summary {
	p.summary.Seconds = Seconds(time.Since(p.started))
	return p.summary
}

func (p *Publisher) warn(err error) {
	if err != nil {
		p.summary.Warnings = append(p.summary.Warnings, err.Error())
		p.Warn(err)
	}
}

func (p *Publisher) writeSummary() error {
	return output.Write(p.access, summaryFile(p.PlanPath, p.summary))
}

// writeReport removes the previous plan's page if it cannot write the new one, since someone could approve the old page by mistake.
func (p *Publisher) writeReport() error {
	if p.ReportPath == "" {
		return nil
	}
	err := p.pageErr
	if err == nil {
		err = output.Write(p.access, output.File{Path: p.ReportPath, Data: p.page})
	}
	if err == nil {
		return nil
	}
	p.summary.Report = ""
	if removeErr := os.Remove(output.Resolve(p.ReportPath)); removeErr != nil && !os.IsNotExist(removeErr) {
		return fmt.Errorf("%w; the page there is of an earlier plan: draw this one with place report", err)
	}
	return fmt.Errorf("%w; the plan has no report: draw it with place report", err)
}

// record describes a run that has ended with this error.
func (p *Publisher) record(interrupted bool, err error) *Run {
	r := &Run{Header: newHeader(), Search: p.Search, Seconds: Seconds(time.Since(p.started)), Interrupted: interrupted}
	if err == nil {
		r.LastSuccess, r.History = r.Time, p.Guard.afterSuccess(r.Time)
		return r
	}
	r.Status, r.Error, r.LastSuccess, r.History = StatusError, err.Error(), p.Guard.lastSuccess, p.Guard.history
	if p.IsNoPlan(err) {
		r.Status = StatusNoPlan
	}
	return r
}
