// Package jobs schedules the DAG jobs into the valleys that a placement leaves
// in the machines' CPU curves, and onto spare machines for the rest.
// A list schedule does that in one pass. Where the jobs are too tight for it, a Repair seeks any valid schedule.
package jobs

import (
	"context"
	"errors"
	"fmt"

	"place/internal/objective"
	"place/internal/params"
	"place/migrate"
	"place/model"
)

// Schedule is when and where every task runs.
type Schedule struct {
	Batches  []model.Batch
	Cost     float64 // of the hosts, instances included
	Machines int
}

// AddPiece counts one more piece in the last batch, or else in a new one.
func (s *Schedule) AddPiece(id model.TaskID, m model.MachineID, start int) {
	if n := len(s.Batches); n == 0 || s.Batches[n-1].Task != id || s.Batches[n-1].Machine != m || s.Batches[n-1].Start != start {
		s.Batches = append(s.Batches, model.Batch{Task: id, Machine: m, Start: start})
	}
	s.Batches[len(s.Batches)-1].Count++
}

// NoRoomError names a task that found no room by the last minute at which it could start.
type NoRoomError struct {
	Task           model.TaskID
	Pieces, Minute int
}

func (e *NoRoomError) Error() string {
	return fmt.Sprintf("no room for %d pieces of a task by minute %d", e.Pieces, e.Minute)
}

// supply is the cores beyond the valleys that a pass may fill freely. Only tasks at their latest start take more.
type supply struct {
	spare      float64 // on machines without instances
	overTarget float64 // above the CPU target, on machines with instances
}

// Search holds the best schedule found for one placement.
type Search struct {
	Best *Schedule
	Site *Site

	params   *params.ListSchedule
	priority []float64 // by task; lower goes first
	supply   supply    // that gave Best
	most     supply    // the largest possible
	load     float64   // the jobs' size in cores, which sets the search's steps
}

// First finds a schedule, usually in one pass. order ranks the machines that may be opened.
// The error is a *NoRoomError. The end of ctx only cuts short the retries.
func First(ctx context.Context, l *migrate.Ledger, o *objective.Objective, order []model.MachineID, tunables *params.ListSchedule) (*Search, error) {
	site := newSite(l, o, order, tunables)
	s := &Search{Site: site, params: tunables, priority: make([]float64, len(site.tasks))}
	for id, t := range site.tasks {
		s.priority[id] = t.due - t.headStart
	}
	s.most = supply{cores(site.Hosts[site.Online:]), cores(site.Hosts[:site.Online]) * site.above}
	cpu, memory := l.Problem.JobLoad()
	short, forMemory := cpu/s.params.Yield-site.valley(), site.coresToHold(memory/s.params.Yield)
	s.load = max(cpu, forMemory)
	s.supply = s.clamp(supply{max(short, forMemory), short - s.most.spare})

	s.Best, _ = runPass(context.WithoutCancel(ctx), site, s.supply, s.priority) // nil if it fails
	for more, raises := s.supply, 0; raises < s.params.MaxRaises && s.wasUndersupplied(); raises++ {
		more = s.clamp(supply{1.5*more.spare + s.load*s.params.FirstStep, more.overTarget})
		s.try(ctx, []supply{more}, 1)
	}
	if s.Best == nil {
		return s, s.fallBack(ctx)
	}
	return s, nil
}

// wasUndersupplied reports whether tasks at their latest start found no room, or opened far more machines than the supply did.
func (s *Search) wasUndersupplied() bool {
	planned := float64(s.Site.Online)
	if spares := len(s.Site.Hosts) - s.Site.Online; spares > 0 {
		planned += float64(spares) * s.supply.spare / s.most.spare
	}
	return s.Best == nil || float64(s.Best.Machines) > 1.25*planned+1
}

// fallBack seeks any valid schedule, whatever it costs: it fills all machines to capacity, as early as the
// tasks can start, and promotes each task that finds no room.
func (s *Search) fallBack(ctx context.Context) (err error) {
	s.supply = s.unlimited()
	for id, t := range s.Site.tasks {
		s.priority[id] = t.due
	}
	for range s.params.FallbackPasses {
		s.Best, err = runPass(context.WithoutCancel(ctx), s.Site, s.supply, s.priority)
		noRoom, failed := errors.AsType[*NoRoomError](err)
		if !failed || ctx.Err() != nil {
			break
		}
		s.promote(noRoom.Task, map[model.TaskID]bool{})
	}
	s.supply = s.clamp(s.supply)
	return err
}

// unlimited is twice the largest supply, so that rounding holds nothing back.
func (s *Search) unlimited() supply { return supply{2 * s.most.spare, 2 * s.most.overTarget} }

// promote moves a task, and all its predecessors, a day ahead in priority.
func (s *Search) promote(id model.TaskID, done map[model.TaskID]bool) {
	if !done[id] {
		done[id] = true
		s.priority[id] -= float64(s.Site.Problem.Minutes())
		for _, before := range s.Site.Problem.Tasks[id].After {
			s.promote(before, done)
		}
	}
}

func (s *Search) clamp(x supply) supply {
	return supply{max(0, min(x.spare, s.most.spare)), max(0, min(x.overTarget, s.most.overTarget))}
}
