package dispatch

import "slices"

// Late binding: a task stays with the scheduler until a worker has a slot for it.

// answer gives a worker that asks a task, or a pass. The job is nil if it has ended.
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
	more := j.hasWaiting()
	reply.Kind, reply.Index, reply.Task, reply.Renew = Launch, task, &j.Tasks[task], s.Method == Sticky && more
	if !reply.Renew {
		t.use(1)
	}
	s.port.Send(w, reply)
	if !more && s.Method >= Cancellation {
		s.cancel(j)
	}
}

// groupFor finds tasks that may run on a worker. The reservation's own come first, so that every group keeps one for each waiting task.
func (s *Scheduler) groupFor(j *job, t *ticket, w WorkerID) *group {
	if len(t.group.waiting) > 0 {
		return t.group
	}
	if p := &s.workers.profiles[w]; j.allows(p) {
		for _, g := range j.reserved {
			if len(g.waiting) > 0 && g.allows(p) && !slices.Contains(g.shun, w) {
				return g
			}
		}
	}
	return nil
}

func (j *job) hasWaiting() bool {
	for len(j.reserved) > 0 && len(j.reserved[0].waiting) == 0 {
		j.reserved = j.reserved[1:]
	}
	return len(j.reserved) > 0
}

// cancel takes back all of a job's reservations.
func (s *Scheduler) cancel(j *job) {
	for k := range j.list {
		if t := &j.list[k]; t.left > 0 {
			t.use(t.left)
			s.port.Send(t.worker, Message{Kind: Cancel, Job: j.id})
		}
	}
	j.tidy()
}
