package dispatch

import (
	"slices"
	"time"
)

// LinkID is one connection of a scheduler to a worker. A new connection has a new one.
type LinkID uint64

// WorkerPort takes what a Worker puts out.
type WorkerPort interface {
	Send(to LinkID, m Message)
	// Start runs a task, and leads to one call of Finish for the slot.
	Start(slot int32, origin *Origin, task *Task)
}

// WorkerOptions are fixed for a worker's life.
type WorkerOptions struct {
	Shares map[string]float64 // by user; 1 for the others
	Queue  int                // the entries of each priority; 0 is no limit
}

// Worker queues what schedulers send, and starts a task only while fewer run than it has slots.
// Its methods take the time, from any fixed start, to measure each user's share.
type Worker struct {
	port          WorkerPort
	queue         queue
	slots         int
	holds         []hold // by slot
	held, running int
}

// hold is the state of one slot. The slot is free if class is nil. Otherwise it runs task, or waits for a scheduler's answer
// if task is nil.
type hold struct {
	entry
	class *classQueue
	last  bool // the reservation may not be renewed, because the scheduler may have heard that it is gone
}

// NewWorker starts with no slots.
func NewWorker(options WorkerOptions, port WorkerPort) *Worker {
	return &Worker{port: port, queue: queue{shares: options.Shares, limit: options.Queue}}
}

// Running counts the tasks that have had Start and not yet Finish.
func (w *Worker) Running() int { return w.running }

// Resize stops no task. With no slots, the worker hands its queue back.
func (w *Worker) Resize(now time.Duration, slots int) {
	w.queue.advance(now)
	w.slots = slots
	if slots == 0 {
		w.queue.remove(func(e entry) bool {
			w.refuse(e, false)
			return true
		})
		for k := range w.holds {
			w.holds[k].last = true
		}
	}
	w.fill()
}

// Receive takes a scheduler's message that has passed its Check.
func (w *Worker) Receive(now time.Duration, from LinkID, m Message) {
	w.queue.advance(now)
	reserved := func(e entry) bool { return e.job == m.Job && e.number == m.Ticket && e.link == from && e.task == nil }
	switch m.Kind {
	case Probe:
		w.port.Send(from, Message{Kind: Load, Job: m.Job, Ticket: m.Ticket, Count: int32(w.held + w.queue.len())})
	case Assign:
		w.enqueue(entry{link: from, job: m.Job, origin: m.Origin, task: m.Task, number: m.Index})
	case Reserve:
		w.enqueue(entry{link: from, job: m.Job, origin: m.Origin, number: m.Ticket, count: m.Count})
	case Cancel:
		w.drop(func(e entry) bool { return e.job == m.Job && e.link == from })
	case Pass:
		w.drop(reserved)
	case Launch:
		if slot := slices.IndexFunc(w.holds, func(h hold) bool { return h.asks() && reserved(h.entry) }); slot >= 0 {
			w.bind(int32(slot), m)
		}
	}
	w.fill()
}

// Finish frees a task's slot. With no result, the task was lost.
func (w *Worker) Finish(now time.Duration, slot int32, result *Result) {
	w.queue.advance(now)
	h := &w.holds[slot]
	m := Message{Kind: Done, Job: h.job, Index: h.number, Result: result}
	if result == nil {
		m.Kind = Lost
	}
	w.port.Send(h.link, m)
	w.running--
	w.release(h)
	w.fill()
}

// Detach drops what a scheduler had waiting. Its tasks that have started run on.
func (w *Worker) Detach(now time.Duration, link LinkID) {
	w.queue.advance(now)
	w.drop(func(e entry) bool { return e.link == link })
	w.fill()
}

// drop removes entries from the queue, and frees the slots that were asked for them.
func (w *Worker) drop(match func(entry) bool) {
	w.queue.remove(match)
	for k := range w.holds {
		if h := &w.holds[k]; h.asks() && match(h.entry) {
			w.release(h)
		}
	}
}

func (h *hold) asks() bool { return h.class != nil && h.task == nil }

func (w *Worker) enqueue(e entry) {
	if w.slots == 0 || !w.queue.add(e) {
		w.refuse(e, w.slots > 0)
	}
}

func (w *Worker) refuse(e entry, full bool) {
	if e.task != nil {
		w.port.Send(e.link, Message{Kind: Returned, Job: e.job, Index: e.number})
	} else {
		w.port.Send(e.link, Message{Kind: Dropped, Job: e.job, Ticket: e.number, Full: full})
	}
}

// bind handles a Launch: it gives the task to the slot that asked for one.
func (w *Worker) bind(slot int32, m Message) {
	h := &w.holds[slot]
	switch {
	case m.Renew && !h.last:
		h.class.restore(h.entry)
	case m.Renew:
		w.refuse(h.entry, false)
	}
	h.task, h.number = m.Task, m.Index
	if w.running >= w.slots { // it has shrunk since it asked
		w.refuse(h.entry, false)
		w.release(h)
		return
	}
	w.start(slot)
}

func (w *Worker) fill() {
	for w.held < w.slots {
		class, e := w.queue.take()
		if class == nil {
			return
		}
		slot := slices.IndexFunc(w.holds, func(h hold) bool { return h.class == nil })
		if slot < 0 {
			slot, w.holds = len(w.holds), append(w.holds, hold{})
		}
		w.holds[slot] = hold{entry: e, class: class}
		w.held++
		class.held++
		if e.task != nil {
			w.start(int32(slot))
		} else {
			w.port.Send(e.link, Message{Kind: Ask, Job: e.job, Ticket: e.number})
		}
	}
}

func (w *Worker) start(slot int32) {
	w.running++
	w.port.Start(slot, w.holds[slot].origin, w.holds[slot].task)
}

func (w *Worker) release(h *hold) {
	w.held--
	h.class.held--
	*h = hold{}
}
