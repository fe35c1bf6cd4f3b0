package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"place/internal/output"
	"place/model"
)

// run makes a plan and publishes it, with nobody watching: however it ends, the exit code, the summary and the metrics say the same.
func (f *planFlags) run(cmd *cobra.Command, dirs []string, plan planner) (err error) {
	if err := f.checkOwn(cmd); err != nil {
		return err
	}
	survivePipes()
	f.started = time.Now()
	stderr := cmd.ErrOrStderr()
	display := newDisplay(stderr)
	if f.quiet {
		var notes bytes.Buffer
		cmd.SetErr(&notes)
		display = newDisplay(io.Discard)
		defer func() {
			if err != nil {
				_, _ = notes.WriteTo(stderr) // there is nowhere to report a failure
			}
		}()
	}
	// Signals stay caught until the process ends, so that a late one cannot change the exit code.
	ctx, signals := catchSignals(cmd.Context(), display.say, bestSoFar)

	inputs := slices.Concat(f.input.inReach(dirs), f.alsoRead)
	badMetrics := f.checkMetrics(inputs)
	lock, err := f.claimOutput(inputs)
	if errors.Is(err, output.ErrLocked) {
		return err // the summary and the metrics are the other run's
	}
	if err != nil {
		return errors.Join(err, f.writeMetrics(&summary{Run: f.record(false, err)}))
	}
	defer lock.Close() //nolint:errcheck // it ends with the process in any case

	result := &publication{summary: &summary{Version: version()}}
	// If loading fails, it is not known which inputs the summary draws on. A new one is as private as any might be, and an existing one keeps its mode.
	if _, err := os.Stat(summaryPath(f.output)); err != nil {
		result.access = output.DerivedFrom(inputs)
	}
	err = cmp.Or(badMetrics, checkReportOutput(f.report, f.output, append(inputs, f.metrics)))
	if err == nil {
		err = f.makePlan(ctx, cmd, dirs, plan, display, result)
	}
	result.Run = f.record(ctx.Err() != nil, err)
	if err == nil {
		f.describeFiles(result)
	}
	err = signals.conclude(func() error { return f.publish(result, err) })
	if code := codeOf(err); code == exitDone && !f.quiet || code != exitBadInput && f.json {
		result.Seconds = seconds(time.Since(f.started))
		announce(cmd, rendered(result.summary, f.json))
	}
	return err
}

// publication is what a run has to write.
type publication struct {
	*summary
	access     output.Access
	plan, page []byte
	pageErr    error // why the report could not be drawn
}

// claimOutput finds out whether the plan can be saved, locks it, and reads what the last run left.
func (f *planFlags) claimOutput(inputs []string) (io.Closer, error) {
	var lock io.Closer
	err := cmp.Or(checkNewOutput(f.output, inputs), output.Check(summaryPath(f.output), inputs))
	if err == nil {
		lock, err = output.Lock(f.output)
	}
	return lock, cmp.Or(err, f.guard.readHistory(f.output)) // even after an error, for the metrics' last success
}

// describeFiles names the plan and the report in the summary, and draws the report.
func (f *planFlags) describeFiles(result *publication) {
	result.Plan, result.PlanDigest, result.Report = f.output, model.Digest(result.plan), f.report
	if f.report != "" {
		result.page, result.pageErr = ownReport(result.summary)
	}
}

// publish writes the run's files, and returns its error. The plan and its summary decide that, and are written together or not at all.
// If only the report or the metrics cannot be written, the plan stands, and the summary has a warning.
func (f *planFlags) publish(result *publication, failure error) error {
	summaryFile := func() output.File {
		return output.File{Path: summaryPath(f.output), Data: rendered(result.summary, true)}
	}
	if failure == nil {
		failure = output.Write(result.access, output.File{Path: f.output, Data: result.plan}, summaryFile())
	}
	if failure != nil {
		result.Run = f.record(result.Interrupted, failure)
		return errors.Join(failure, output.Write(result.access, summaryFile()), f.writeMetrics(result.summary))
	}
	warnings := len(result.Warnings)
	warn := func(err error) {
		if err != nil {
			result.Warnings = append(result.Warnings, err.Error())
			warnAlways(err)
		}
	}
	warn(f.writeReport(result))
	result.Seconds = seconds(time.Since(f.started))
	warn(f.writeMetrics(result.summary))
	if len(result.Warnings) > warnings {
		warn(output.Write(result.access, summaryFile()))
	}
	return nil
}

// writeReport leaves no page rather than that of the last plan, which someone could approve in this one's place.
func (f *planFlags) writeReport(result *publication) error {
	if f.report == "" {
		return nil
	}
	err := result.pageErr
	if err == nil {
		err = output.Write(result.access, output.File{Path: f.report, Data: result.page})
	}
	if err == nil {
		return nil
	}
	result.Report = ""
	if stays := os.Remove(output.Resolve(f.report)); stays != nil && !os.IsNotExist(stays) {
		return fmt.Errorf("%w; the page there is of an earlier plan: draw this one with place report", err)
	}
	return fmt.Errorf("%w; the plan has no report: draw it with place report", err)
}

// record describes a run that has ended with this error.
func (f *planFlags) record(interrupted bool, err error) *Run {
	r := &Run{
		Format: summaryFormat, Time: time.Now().UTC().Truncate(time.Second), Seconds: seconds(time.Since(f.started)), Interrupted: interrupted,
		Seed: f.options.Seed, Threads: f.options.Threads, Kernel: f.options.Kernel, TimeLimit: f.time.Seconds(),
	}
	if f.time == 0 {
		r.Steps = &f.options.Steps
	}
	if err == nil {
		r.Status, r.LastSuccess, r.history = statusOK, r.Time, f.guard.afterSuccess(r.Time)
		return r
	}
	r.Status, r.Error, r.LastSuccess, r.history = statusError, err.Error(), f.guard.lastSuccess, f.guard.history
	if codeOf(err) == exitNoPlan {
		r.Status = statusNoPlan
	}
	return r
}
