package solver

import (
	"context"
	"errors"
	"slices"
	"time"

	"place/internal/budget"
	"place/migrate"
	"place/model"
	"place/solver/internal/anneal"
	"place/solver/internal/jobs"
	"place/solver/internal/repack"
)

const (
	// The jobs get up to mostJobShare of a cycle, and half of that if they have evenPieces for each instance.
	mostJobShare, evenPieces = 0.55, 1.0

	// Before it is repacked, a list schedule is tuned for up to mostPasses, in up to passShare of the jobs' budget.
	mostPasses, passShare = 40, 0.05
	// A pass takes about as long as so many steps for each batch.
	stepsPerBatch = 32
)

func (s *search) hasJobs() bool { return s.rules.Jobs && len(s.p.Tasks) > 0 }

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
	return max(passShare, mostJobShare*pieces/(pieces+evenPieces*float64(len(s.p.Instances))+1))
}

// complete makes a plan of a placement, spends a budget on its jobs, and keeps it if it is the best.
func (s *search) complete(ctx, lastChance context.Context, l *migrate.Ledger, state anneal.State, b budget.Budget) bool {
	c := &candidate{ledger: l, plan: &model.Plan{Moves: l.Moves()}, cost: state.Cost}
	var schedules *jobs.Search
	apart := 0.0
	if s.hasJobs() {
		s.report(Scheduling, state.Cost, state.Machines)
		started := time.Now()
		var err error
		schedules, err = jobs.First(lastChance, l, s.rules, s.order)
		// A pass in which the jobs do not fit is far slower than the others, and the next may be such a pass.
		s.passTime = max(s.passTime, time.Since(started))
		if s.noRoom, _ = errors.AsType[*jobs.NoRoomError](err); err != nil {
			return false
		}
		apart = anneal.MeasureOnly(l, s.rules, slices.DeleteFunc(s.p.MachineIDs(), func(m model.MachineID) bool { return jobs.Takes(l, m) })).Cost
		c.plan.Batches, c.cost = schedules.Best.Batches, schedules.Best.Cost+apart
	}
	if !s.pays(c) { // the jobs' budget still serves the placement that stands
		return s.hasJobs() && b.Steps > 0 && s.complete(ctx, lastChance, s.best.ledger, anneal.Measure(s.best.ledger, s.rules), b)
	}
	if s.hasJobs() && b.Steps > 0 {
		s.tune(ctx, schedules, b)
		best := s.repack(ctx, schedules, b)
		c.plan.Batches, c.cost = best.Batches, best.Cost+apart
	}
	if !c.beats(s.best, s.p.Policy.MoveCost) {
		return false
	}
	s.best = c
	return true
}

// tune improves the list schedule where its passes are cheap, or where nothing else can.
func (s *search) tune(ctx context.Context, schedules *jobs.Search, b budget.Budget) {
	passes := int64(mostPasses)
	if s.pieces() > 0 {
		b = b.Part(passShare)
		if !b.Deadline.IsZero() {
			passes = min(passes, int64(time.Until(b.Deadline)/(s.passTime+1)))
		} else if batches := int64(len(schedules.Best.Batches)); batches*stepsPerBatch > leastSteps {
			passes = min(passes, b.Steps/(batches*stepsPerBatch))
		}
	}
	ctx, cancel := until(ctx, b.Deadline)
	defer cancel()
	schedules.Improve(ctx, s.Threads, int(passes), func() { s.report(Scheduling, schedules.Best.Cost, schedules.Best.Machines) })
}

func (s *search) repack(ctx context.Context, schedules *jobs.Search, b budget.Budget) *jobs.Schedule {
	before := s.steps
	b.Steps = min(b.Steps, repack.Saturation(s.pieces()))
	return repack.Run(ctx, schedules.Site, schedules.Best, repack.Config{
		Budget: b, Threads: s.Threads, Price: s.guide.JobPrice,
		Report: func(steps int64) {
			s.steps = before + steps
			s.report(Repacking, 0, 0)
		},
	}, &s.random)
}
