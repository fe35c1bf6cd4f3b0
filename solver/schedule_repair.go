package solver

import (
	"context"

	"place/internal/budget"
	"place/solver/internal/jobs"
)

// scheduleRepair is the repair search for the jobs on one placement.
type scheduleRepair struct {
	*jobs.Repair
	placed    placement
	schedules *jobs.Search // its Best is nil until the repair succeeds
}

func (r *scheduleRepair) succeeded() bool { return r != nil && r.schedules.Best != nil }

// repairSchedule follows a list schedule that has failed. It returns a placement and its schedules, whose Best is nil if it found none.
//
// The remedy may be another placement, so this one is repaired only for as long as that makes quick progress. The jobs' budget b
// then goes to it if there is a plan already, and otherwise to the placement that has come closest so far.
func (s *search) repairSchedule(ctx, graceCtx context.Context, placed placement, failed *jobs.Search, b budget.Budget) (placement, *jobs.Search) {
	closest := s.jobReserve.closest
	if s.best != nil && !closest.succeeded() { // the list schedule works on other placements, and is far quicker
		return placed, failed
	}
	before, r := s.clock.steps, s.startRepair(ctx, graceCtx, placed, failed)
	if !closest.succeeded() && closest != nil && (r == nil || closest.Violation() <= r.Violation() && !closest.Equal(r.Site)) {
		r = closest
	}
	if r == nil {
		return placed, failed
	}
	if s.best == nil && b.Steps > 0 {
		b.Steps = max(b.Steps, s.params.ListSchedule.Repair.ResumeRatio*(s.clock.steps-before))
	}
	b.Steps = min(b.Steps, s.clock.left().Steps)
	s.runRepair(ctx, r, b, never)
	if r.succeeded() || !closest.succeeded() {
		s.jobReserve.closest = r
	}
	return r.placed, r.schedules
}

// resumeRepair gives more steps to the placement that has come closest to a schedule, if the search has no plan yet.
func (s *search) resumeRepair(ctx, graceCtx context.Context, steps int64) {
	r, b := s.jobReserve.closest, s.clock.left()
	if s.best != nil || r == nil {
		return
	}
	b.Steps = min(b.Steps, steps)
	s.runRepair(ctx, r, b, never)
	if r.succeeded() {
		s.complete(ctx, graceCtx, r.placed, budget.Budget{})
	}
}

// startRepair runs a placement's repair until it stalls. It returns nil if there is no point in one.
func (s *search) startRepair(ctx, graceCtx context.Context, placed placement, failed *jobs.Search) *scheduleRepair {
	tunables := &s.params.ListSchedule.Repair
	r := &scheduleRepair{placed: placed, schedules: failed}
	if closest := s.jobReserve.closest; closest != nil && closest.Equal(failed.Site) {
		r.Repair, r.schedules = closest.Repair, closest.schedules
	} else {
		// It gets a copy of the stream, so that a repair that fails leaves the placements' draws as they were.
		r.Repair = jobs.NewRepair(graceCtx, failed, s.jobReserve.failure, tunables, s.random)
	}
	if r.Repair == nil {
		return nil
	}
	s.runRepair(graceCtx, r, budget.Budget{Steps: tunables.MinSteps - r.Steps()}, never)
	s.runRepair(ctx, r, s.clock.left().Part(tunables.Share), r.Stalled)
	return r
}

func never() bool { return false }

// runRepair goes on until the repair succeeds, the budget ends or stop says so.
func (s *search) runRepair(ctx context.Context, r *scheduleRepair, b budget.Budget, stop func() bool) {
	ctx, cancel := until(ctx, b.Deadline)
	defer cancel()
	for b.Steps > 0 && !r.succeeded() && ctx.Err() == nil && !stop() {
		before := r.Steps()
		r.schedules.Best = r.Run(ctx, min(b.Steps, s.params.ListSchedule.Repair.MinSteps))
		made := r.Steps() - before
		b.Steps, s.clock.steps = b.Steps-made, s.clock.steps+made
		s.report(Scheduling, 0, 0)
	}
}
