package dispatch

import (
	"fmt"
	"slices"
	"time"
)

const (
	// TickTime is how often Tick is to be called.
	TickTime = 100 * time.Millisecond
	// patience is how long tasks wait while no worker that may run them has a slot, such as for a restart.
	patience = 30 * time.Second
	// retriesPerTick keeps a large job from beating on full queues. Each of its tasks that ends earns one more.
	retriesPerTick = 20
)

// strand keeps a group, if there is one, for later. To try again at once would spin against a full worker.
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
		var homeless []*group
		j.stranded = slices.DeleteFunc(j.stranded, func(g *group) bool {
			if pool, _ := s.workers.pool(j.filter, g.filter); len(pool) > 0 {
				g.idle = 0
				return false
			}
			homeless = append(homeless, g)
			return true
		})
		s.retry(j, retriesPerTick)
		for _, g := range homeless {
			if g.idle += TickTime; g.idle <= patience {
				s.strand(j, g)
				continue
			}
			for _, task := range g.waiting {
				s.finish(j, task, Result{Error: fmt.Sprintf("no worker that may run it was up with a slot for %v", patience)})
			}
		}
		if len(j.stranded) == 0 {
			delete(s.stuck, j.id)
		}
	}
}
