package dispatch

import (
	"math"
	"slices"
	"time"
)

// group is tasks of one job that may run on the same workers, and so share a sample.
type group struct {
	filter
	avoid       []WorkerID // the workers on which its only task was lost
	waiting     []int32
	outstanding int32         // the probes or reservations that are out for it
	offers      []offer       // from the probes that are back
	idle        time.Duration // how long it has had no worker
}

// split is a new group for some of the tasks, or nil for none.
func (g *group) split(tasks []int32) *group {
	if len(tasks) == 0 {
		return nil
	}
	return &group{filter: g.filter, avoid: g.avoid, waiting: tasks}
}

// partition groups tasks by their constraints. One that was lost stands alone.
func (j *job) partition(tasks []int32) (groups []*group) {
	byKey := map[string]*group{}
	for _, task := range tasks {
		f := j.Tasks[task].filter()
		if lostOn := j.lostOn[task]; len(lostOn) > 0 {
			groups = append(groups, &group{filter: f, avoid: lostOn, waiting: []int32{task}})
			continue
		}
		key := f.key()
		g := byKey[key]
		if g == nil {
			g = &group{filter: f}
			byKey[key], groups = g, append(groups, g)
		}
		g.waiting = append(g.waiting, task)
	}
	return groups
}

func (s *Scheduler) place(j *job, groups ...*group) {
	j.dropClosed()
	if j.reserved.added > 2*len(j.Tasks) {
		j.reserved.prune()
	}
	for _, g := range groups {
		switch pool := s.poolFor(j, g); {
		case len(pool) == 0:
			s.strand(j, g)
		case s.Method == Random:
			for _, task := range g.waiting {
				s.assign(j, task, s.workers.draw(pool))
			}
		case s.Method == PerTask:
			for k := range g.waiting {
				s.sendOut(j, g.split(g.waiting[k:k+1]), pool, Probe)
			}
		case s.Method == Batch:
			s.sendOut(j, g, pool, Probe)
		default:
			j.reserved.add(g)
			s.sendOut(j, g, pool, Reserve)
		}
	}
}

// poolFor lists the workers for a group. It leaves out those on which the task was lost, unless no other is left: a broken
// worker is always the first to be free again.
func (s *Scheduler) poolFor(j *job, g *group) []WorkerID {
	pool, _ := s.workers.pool(j.filter, g.filter)
	if len(g.avoid) == 0 {
		return pool
	}
	if others := slices.DeleteFunc(slices.Clone(pool), func(w WorkerID) bool { return slices.Contains(g.avoid, w) }); len(others) > 0 {
		return others
	}
	g.avoid = nil
	return pool
}

// sendOut sends a group's probes or reservations.
func (s *Scheduler) sendOut(j *job, g *group, pool []WorkerID, kind Kind) {
	const rounding = 1e-9 // in floating point, 1.1 × 100 is above 110
	for w, count := range s.workers.sample(pool, int(math.Ceil(s.Ratio*float64(len(g.waiting))-rounding))) {
		s.port.Send(w, Message{Kind: kind, Job: j.id, Origin: &j.Origin, Ticket: j.issue(g, w, count), Count: count})
	}
}

// closeTicket closes a ticket that its worker will not honour. It returns the tasks that are then left with no probe or
// reservation.
func (s *Scheduler) closeTicket(j *job, t *ticket) (uncovered *group) {
	g := t.group
	t.use(t.left)
	if s.Method < LateBinding {
		return g.split(s.choose(j, g))
	}
	keep := min(len(g.waiting), int(g.outstanding))
	g.waiting, uncovered = g.waiting[:keep], g.split(g.waiting[keep:])
	return uncovered
}
