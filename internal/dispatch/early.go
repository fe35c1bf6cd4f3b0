package dispatch

import (
	"cmp"
	"slices"
)

// Early binding: a task goes into a worker's queue, by what the probes found.

// offer is a place in a worker's queue.
type offer struct {
	worker WorkerID
	load   float64 // tasks per slot, counting this one; at 1 or less it would not wait
}

// addOffers records the answer to a probe: the worker has the given number of tasks.
func (s *Scheduler) addOffers(j *job, t *ticket, tasks int32) {
	if g, slots := t.group, s.workers.profiles[t.worker].Slots; slots > 0 {
		for k := range t.left {
			g.offers = append(g.offers, offer{t.worker, float64(tasks+k+1) / float64(slots)})
		}
	}
	s.strand(j, s.closeTicket(j, t))
}

// choose gives a group the best offers once all its probes are back. It returns the tasks that got none.
func (s *Scheduler) choose(j *job, g *group) (unplaced []int32) {
	if g.outstanding > 0 {
		return nil
	}
	slices.SortStableFunc(g.offers, func(a, b offer) int { return cmp.Compare(a.load, b.load) })
	for _, o := range g.offers {
		// Since it answered, the worker may have gone down, and even come back as another.
		if p := &s.workers.profiles[o.worker]; len(g.waiting) > 0 && p.Slots > 0 && j.filter.allows(p) && g.allows(p) {
			s.assign(j, g.waiting[0], o.worker)
			g.waiting = g.waiting[1:]
		}
	}
	g.offers = nil
	return g.waiting
}

func (s *Scheduler) assign(j *job, task int32, w WorkerID) {
	j.at[task], j.started = w, true
	s.port.Send(w, Message{Kind: Assign, Job: j.id, Origin: &j.Origin, Index: task, Task: &j.Tasks[task]})
}
