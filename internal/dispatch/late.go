package dispatch

import "slices"

// Late binding: a task stays with the scheduler until a worker has a slot for it.

// answer replies to a worker's Ask with a task, or with a Pass. j is nil if the job has ended.
func (s *Scheduler) answer(j *job, w WorkerID, ask Message) {
	reply := Message{Kind: Pass, Job: ask.Job, Ticket: ask.Ticket}
	if j == nil {
		s.port.Send(w, reply)
		return
	}
	t := j.ticket(ask.Ticket, w)
	if t == nil {
		return // the Pass or Cancel that closed it is on its way, and frees the slot
	}
	g := s.groupFor(j, t, w)
	if g == nil {
		t.use(t.left)
		s.port.Send(w, reply)
		return
	}
	task := g.waiting[0]
	g.waiting, j.at[task], j.started = g.waiting[1:], w, true
	more := j.reserved.hasWaiting()
	reply.Kind, reply.Index, reply.Task, reply.Renew = Launch, task, &j.Tasks[task], s.Method == Sticky && more
	if !reply.Renew {
		t.use(1)
	}
	s.port.Send(w, reply)
	if !more && s.Method >= Cancellation {
		s.cancel(j)
	}
}

// reserveOn sends a worker that has come up reservations for the waiting jobs, in proportion to its slots.
func (s *Scheduler) reserveOn(w WorkerID) {
	for _, j := range inOrder(s.jobs, func(j *job) bool { return j.reserved.hasWaiting() }) {
		if g := s.groupFor(j, nil, w); g != nil {
			count := int32(1 + j.unfinished*s.workers.profiles[w].Slots/s.workers.slots)
			s.port.Send(w, Message{Kind: Reserve, Job: j.id, Origin: &j.Origin, Ticket: j.issue(g, w, count), Count: count})
		}
	}
}

// groupFor finds a group with a waiting task that may run on a worker. The reservation's own group comes first, so that
// every group keeps a reservation for each of its waiting tasks.
func (s *Scheduler) groupFor(j *job, t *ticket, w WorkerID) *group {
	if t != nil && len(t.group.waiting) > 0 {
		return t.group
	}
	p := &s.workers.profiles[w]
	if !j.filter.allows(p) {
		return nil
	}
	for _, name := range []string{p.Name, ""} {
		for _, g := range j.reserved.byName[name] {
			if len(g.waiting) > 0 && g.allows(p) && !slices.Contains(g.avoid, w) {
				return g
			}
		}
	}
	return nil
}

// reserved is a job's groups that have had reservations.
type reserved struct {
	groups []*group
	byName map[string][]*group // by each worker that they name, or else by ""
	added  int
}

// prune keeps retries from piling up groups that are empty.
func (r *reserved) prune() {
	old := r.groups
	*r = reserved{}
	for _, g := range old {
		if len(g.waiting) > 0 {
			r.add(g)
		}
	}
}

func (r *reserved) add(g *group) {
	r.added++
	r.groups = append(r.groups, g)
	if r.byName == nil {
		r.byName = map[string][]*group{}
	}
	for _, name := range g.Workers {
		r.byName[name] = append(r.byName[name], g)
	}
	if len(g.Workers) == 0 {
		r.byName[""] = append(r.byName[""], g)
	}
}

func (r *reserved) hasWaiting() bool {
	for len(r.groups) > 0 && len(r.groups[0].waiting) == 0 {
		r.groups = r.groups[1:]
	}
	return len(r.groups) > 0
}

// cancel takes back all of a job's reservations.
func (s *Scheduler) cancel(j *job) {
	for k := range j.list {
		if t := &j.list[k]; t.left > 0 {
			t.use(t.left)
			s.port.Send(t.worker, Message{Kind: Cancel, Job: j.id})
		}
	}
	j.dropClosed()
}
