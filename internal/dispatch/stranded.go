package dispatch

import (
	"fmt"
	"slices"
	"time"
)

const (
	// TickTime is how often Tick is to be called.
	TickTime = 100 * time.Millisecond
	// noWorkerTimeout is how long tasks wait while no eligible worker has a slot, as during a restart.
	noWorkerTimeout = 30 * time.Second
	// retriesPerTick limits how often a large job retries against full queues. Each of its tasks that ends allows one more
	// retry.
	retriesPerTick = 20
)

// strand sets a group aside, if it is not nil, for Tick to retry. Retrying at once would spin against a full worker.
func (s *Scheduler) strand(j *job, g *group) {
	if g != nil {
		j.stranded, s.stuck[j.id] = append(j.stranded, g), j
	}
}

func (s *Scheduler) retry(j *job, most int) {
	groups := j.stranded[:min(most, len(j.stranded))]
	j.stranded = j.stranded[len(groups):]
	s.place(j, groups...)
}

// Tick tries again to place the tasks that no worker took, and fails those that have had no worker for too long.
func (s *Scheduler) Tick() {
	for _, j := range inOrder(s.stuck, func(*job) bool { return true }) {
		var unplaceable []*group
		j.stranded = slices.DeleteFunc(j.stranded, func(g *group) bool {
			if pool, _ := s.workers.pool(j.filter, g.filter); len(pool) > 0 {
				g.idle = 0
				return false
			}
			unplaceable = append(unplaceable, g)
			return true
		})
		s.retry(j, retriesPerTick)
		for _, g := range unplaceable {
			g.idle += TickTime
			if g.idle <= noWorkerTimeout {
				s.strand(j, g)
				continue
			}
			for _, task := range g.waiting {
				s.finish(j, task, Result{Error: fmt.Sprintf("no worker that may run it was up with a slot for %v", noWorkerTimeout)})
			}
		}
		if len(j.stranded) == 0 {
			delete(s.stuck, j.id)
		}
	}
}
