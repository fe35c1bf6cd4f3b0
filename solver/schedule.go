package solver

import (
	"context"
	"errors"
	"slices"
	"time"

	"place/internal/budget"
	"place/model"
	"place/solver/internal/anneal"
	"place/solver/internal/jobs"
	"place/solver/internal/repack"
)

func (s *search) hasJobs() bool { return s.objective.Jobs && len(s.p.Tasks) > 0 }

// pieces is how many there are to repack.
func (s *search) pieces() int64 {
	if !s.hasJobs() {
		return 0
	}
	return repack.Pieces(s.p)
}

// jobShare is the part of a cycle that goes to the jobs.
func (s *search) jobShare() float64 {
	if !s.hasJobs() {
		return 0
	}
	pieces := float64(s.pieces())
	return max(s.params.Search.PassShare, s.params.Search.MaxJobShare*pieces/(pieces+float64(len(s.p.Instances))+1))
}

// complete makes a plan of a placement, spends a budget on its jobs, and reports whether it is the new best.
func (s *search) complete(ctx, graceCtx context.Context, placed placement, b budget.Budget) bool {
	if !s.hasJobs() {
		c := newCandidate(placed)
		return s.savesEnough(c, s.objective) && s.offer(c, s.objective)
	}
	schedules, err := s.listSchedule(graceCtx, placed)
	s.jobReserve.failure, _ = errors.AsType[*jobs.NoRoomError](err)
	if err != nil {
		before := s.clock.steps
		placed, schedules = s.repairSchedule(ctx, graceCtx, placed, schedules, b)
		if schedules.Best == nil {
			return false
		}
		s.jobReserve.failure = nil
		b.Steps -= s.clock.steps - before
	}
	l, c := placed.ledger, newCandidate(placed)
	withoutJobs := slices.DeleteFunc(s.p.MachineIDs(), func(m model.MachineID) bool { return jobs.Takes(l, m) })
	otherCost := anneal.MeasureOnly(l, s.objective, withoutJobs).Cost
	c.plan.Batches, c.cost = schedules.Best.Batches, schedules.Best.Cost+otherCost
	if !s.savesEnough(c, s.objective) { // the jobs' budget then goes to the best placement
		return b.Steps > 0 && s.complete(ctx, graceCtx, s.measured(s.best.ledger), b)
	}
	if b.Steps > 0 {
		s.tuneSchedule(ctx, schedules, b)
		best := s.repack(ctx, schedules, b)
		c.plan.Batches, c.cost = best.Batches, best.Cost+otherCost
	}
	return s.offer(c, s.objective)
}

// newCandidate has no jobs yet.
func newCandidate(placed placement) *candidate {
	return &candidate{ledger: placed.ledger, plan: &model.Plan{Moves: placed.ledger.Moves()}, cost: placed.state.Cost}
}

func (s *search) listSchedule(graceCtx context.Context, placed placement) (*jobs.Search, error) {
	s.report(Scheduling, placed.state.Cost, placed.state.Machines)
	started := time.Now()
	schedules, err := jobs.First(graceCtx, placed.ledger, s.objective, s.order, &s.params.ListSchedule)
	// A pass in which the jobs do not fit is far slower than the others, and the next may be such a pass.
	s.clock.passTime = max(s.clock.passTime, time.Since(started))
	return schedules, err
}

// tuneSchedule improves the list schedule where its passes are cheap, or where there is no repacking.
func (s *search) tuneSchedule(ctx context.Context, schedules *jobs.Search, b budget.Budget) {
	tunables := &s.params.Search
	passes := tunables.MaxPasses
	if s.pieces() > 0 {
		b = b.Part(tunables.PassShare)
		if !b.Deadline.IsZero() {
			passes = min(passes, int64(time.Until(b.Deadline)/(s.clock.passTime+1)))
		} else if stepsPerPass := int64(len(schedules.Best.Batches)) * tunables.StepsPerBatch; stepsPerPass > tunables.MinCycleSteps {
			passes = min(passes, b.Steps/stepsPerPass)
		}
	}
	ctx, cancel := until(ctx, b.Deadline)
	defer cancel()
	schedules.Improve(ctx, s.Threads, int(passes), func() { s.report(Scheduling, schedules.Best.Cost, schedules.Best.Machines) })
}

func (s *search) repack(ctx context.Context, schedules *jobs.Search, b budget.Budget) *jobs.Schedule {
	before := s.clock.steps
	b.Steps = min(b.Steps, repack.Saturation(s.pieces(), &s.params.Repack))
	return repack.Run(ctx, schedules.Site, schedules.Best, repack.Config{
		Params: &s.params.Repack, Budget: b, Threads: s.Threads, Price: s.guide.JobPrice,
		Report: func(steps int64) {
			s.clock.steps = before + steps
			s.report(Repacking, 0, 0)
		},
	}, &s.random)
}
