// Package jobs schedules the DAG jobs into the valleys that a placement leaves
// in the machines' CPU curves, and onto spare machines for the rest.
package jobs

import (
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"place/migrate"
	"place/model"
)

// Schedule is when and where every task runs.
type Schedule struct {
	Batches  []model.Batch
	Cost     float64 // of the whole plan, instances included
	Machines int
}

// NoRoomError names a task that found no room by the last minute at which it could start.
type NoRoomError struct {
	Task           model.TaskID
	Pieces, Minute int
}

func (e *NoRoomError) Error() string {
	return fmt.Sprintf("no room for %d pieces of a task by minute %d", e.Pieces, e.Minute)
}

// supply is the cores that a pass may fill beyond the valleys, before any task is out of time.
type supply struct {
	spare float64 // on machines without instances
	lift  float64 // above the line on the others
}

// ValleyYield is how much of the valleys a first guess counts on. Tasks never fill all.
const ValleyYield = 0.95

// Search holds the best schedule found for one placement.
type Search struct {
	Best *Schedule

	site     *site
	priority []float64
	supply   supply // that gave Best
	most     supply
	load     float64
}

// First finds a schedule, usually in one pass. order ranks the machines that may be opened.
// The error is a *NoRoomError. The end of ctx only cuts short the retries.
func First(ctx context.Context, l *migrate.Ledger, rules model.RuleSet, order []model.MachineID) (*Search, error) {
	site := newSite(l, rules, order)
	s := &Search{site: site, priority: make([]float64, len(site.tasks))}
	for id, t := range site.tasks {
		s.priority[id] = t.due - t.bulk
	}
	s.most = supply{cores(site.hosts[site.online:]), cores(site.hosts[:site.online]) * (1 - rules.Line)}
	s.load, _ = l.Problem.JobLoad()
	short := max(0, s.load-ValleyYield*site.valley())
	s.supply = s.within(supply{short, short - s.most.spare})

	var err error
	if s.Best, err = runPass(context.WithoutCancel(ctx), site, s.supply, s.priority); err != nil {
		err = s.rescue(ctx)
	}
	return s, err
}

// rescues is how often a task without room is sent to the front before the search gives up.
const rescues = 12

// rescue gives up on cost: it fills all machines to the brim, as early as the tasks can start.
func (s *Search) rescue(ctx context.Context) (err error) {
	s.supply = supply{2 * s.most.spare, 2 * s.most.lift} // twice, so that rounding holds nothing back
	for id, t := range s.site.tasks {
		s.priority[id] = t.due
	}
	for range rescues {
		s.Best, err = runPass(context.WithoutCancel(ctx), s.site, s.supply, s.priority)
		noRoom, failed := errors.AsType[*NoRoomError](err)
		if !failed || ctx.Err() != nil {
			break
		}
		s.promote(noRoom.Task, map[model.TaskID]bool{})
	}
	s.supply = s.within(s.supply)
	return err
}

// promote moves a task, and all that it waits for, a day ahead in the order.
func (s *Search) promote(id model.TaskID, done map[model.TaskID]bool) {
	if !done[id] {
		done[id] = true
		s.priority[id] -= float64(s.site.p.Minutes())
		for _, before := range s.site.p.Tasks[id].After {
			s.promote(before, done)
		}
	}
}

func (s *Search) within(x supply) supply {
	return supply{max(0, min(x.spare, s.most.spare)), max(0, min(x.lift, s.most.lift))}
}

const (
	// The search's steps, as shares of the jobs' mean load.
	firstStep = 1.0 / 16
	lastStep  = 1.0 / 512
)

// Improve looks for the supply that costs least, by steps that halve when none pays,
// until they are tiny, or it has made so many passes, or ctx ends. It reports after each step.
func (s *Search) Improve(ctx context.Context, threads, passes int, report func()) {
	tried := map[supply]bool{s.supply: true}
	try := func(candidates ...supply) bool {
		var fresh []supply
		for _, c := range candidates {
			if c = s.within(c); !tried[c] && passes > 0 {
				tried[c], fresh, passes = true, append(fresh, c), passes-1
			}
		}
		defer report()
		return s.try(ctx, fresh, threads)
	}
	// Small steps never empty a machine that the first guess opened for a few pieces.
	guess, step := s.supply.spare+s.supply.lift, s.load*firstStep
	try(supply{lift: guess}, supply{spare: 2*guess + step})
	for step = max(step, guess/4); step > s.load*lastStep && passes > 0 && ctx.Err() == nil; {
		spare, lift := s.supply.spare, s.supply.lift
		if !try(supply{spare + step, lift}, supply{spare - step, lift}) && !try(supply{spare, lift + step}, supply{spare, lift - step}) {
			step /= 2
		}
	}
}

// try runs a pass for each candidate, and reports whether one is the new best.
func (s *Search) try(ctx context.Context, candidates []supply, threads int) bool {
	schedules := make([]*Schedule, len(candidates))
	var running errgroup.Group
	running.SetLimit(threads)
	for k, candidate := range candidates {
		running.Go(func() error {
			schedules[k], _ = runPass(ctx, s.site, candidate, s.priority) // one that fails is just no better
			return nil
		})
	}
	_ = running.Wait()

	before := s.Best
	for k, schedule := range schedules {
		if schedule != nil && schedule.Cost < s.Best.Cost {
			s.Best, s.supply = schedule, candidates[k]
		}
	}
	return s.Best != before
}
