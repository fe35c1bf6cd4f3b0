// Package jobs schedules the DAG jobs into the valleys that a placement leaves
// in the machines' CPU curves, and onto spare machines for the rest.
package jobs

import (
	"context"
	"errors"
	"fmt"

	"place/migrate"
	"place/model"
)

// Schedule is when and where every task runs.
type Schedule struct {
	Batches  []model.Batch
	Cost     float64 // of the hosts, instances included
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

// valleyYield is how much of the room on offer tasks can be counted on to fill.
const valleyYield = 0.95

// Search holds the best schedule found for one placement.
type Search struct {
	Best *Schedule
	Site *Site

	priority []float64
	supply   supply // that gave Best
	most     supply
	load     float64 // the jobs' size in cores, which sets the search's steps
}

// First finds a schedule, usually in one pass. order ranks the machines that may be opened.
// The error is a *NoRoomError. The end of ctx only cuts short the retries.
func First(ctx context.Context, l *migrate.Ledger, rules model.RuleSet, order []model.MachineID) (*Search, error) {
	site := newSite(l, rules, order)
	s := &Search{Site: site, priority: make([]float64, len(site.tasks))}
	for id, t := range site.tasks {
		s.priority[id] = t.due - t.bulk
	}
	s.most = supply{cores(site.Hosts[site.Online:]), cores(site.Hosts[:site.Online]) * site.above}
	cpu, memory := l.Problem.JobLoad()
	short, forMemory := cpu/valleyYield-site.valley(), site.coresToHold(memory/valleyYield)
	s.load = max(cpu, forMemory)
	s.supply = s.within(supply{max(short, forMemory), short - s.most.spare})

	s.Best, _ = runPass(context.WithoutCancel(ctx), site, s.supply, s.priority) // nil if it fails
	for more, raises := s.supply, 0; raises < mostRaises && s.wasStarved(); raises++ {
		more = s.within(supply{1.5*more.spare + s.load*firstStep, more.lift})
		s.try(ctx, []supply{more}, 1)
	}
	if s.Best == nil {
		return s, s.rescue(ctx)
	}
	return s, nil
}

// mostRaises is how often a first guess that proves far too low is raised by half.
const mostRaises = 3

// wasStarved reports whether tasks that ran out of time found no room, or opened far more machines than the supply did.
func (s *Search) wasStarved() bool {
	planned := float64(s.Site.Online)
	if spares := len(s.Site.Hosts) - s.Site.Online; spares > 0 {
		planned += float64(spares) * s.supply.spare / s.most.spare
	}
	return s.Best == nil || float64(s.Best.Machines) > 1.25*planned+1
}

// rescues is how often a task without room is sent to the front before the search gives up.
const rescues = 12

// rescue gives up on cost: it fills all machines to the brim, as early as the tasks can start.
func (s *Search) rescue(ctx context.Context) (err error) {
	s.supply = supply{2 * s.most.spare, 2 * s.most.lift} // twice, so that rounding holds nothing back
	for id, t := range s.Site.tasks {
		s.priority[id] = t.due
	}
	for range rescues {
		s.Best, err = runPass(context.WithoutCancel(ctx), s.Site, s.supply, s.priority)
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
		s.priority[id] -= float64(s.Site.Problem.Minutes())
		for _, before := range s.Site.Problem.Tasks[id].After {
			s.promote(before, done)
		}
	}
}

func (s *Search) within(x supply) supply {
	return supply{max(0, min(x.spare, s.most.spare)), max(0, min(x.lift, s.most.lift))}
}
