package dispatch

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// entry is a queued task or, if task is nil, count reservations.
type entry struct {
	link    LinkID
	job     JobID
	arrival uint64
	origin  *Origin
	task    *Task
	number  int32 // the task's index, or the ticket
	count   int32
}

// classQueue is the queue of one class, in order of arrival.
type classQueue struct {
	Class
	share   float64
	entries []entry
	held    int     // slots
	used    float64 // slot time divided by share
}

// queue serves the highest priority, and within that the user who has had least slot time for their share.
type queue struct {
	classes  []*classQueue
	shares   map[string]float64
	limit    int
	now      time.Duration
	arrivals uint64
}

func (q *queue) advance(now time.Duration) {
	for _, c := range q.classes {
		c.used += float64(c.held) * float64(now-q.now) / c.share
	}
	q.now = now
}

// add reports whether there was room.
func (q *queue) add(e entry) bool {
	var own *classQueue
	waiting := 0
	for _, c := range q.classes {
		if c.Priority == e.origin.Priority {
			waiting += len(c.entries)
			if c.User == e.origin.User {
				own = c
			}
		}
	}
	isNew := own == nil
	if isNew {
		own = &classQueue{Class: e.origin.Class, share: cmp.Or(q.shares[e.origin.User], 1)}
	}
	if q.limit > 0 && !hasRoom(len(own.entries), waiting, q.limit) {
		return false
	}
	if isNew {
		q.classes = append(q.classes, own)
	}
	q.arrivals++
	e.arrival = q.arrivals
	q.wake(own)
	own.entries = append(own.entries, e)
	return true
}

// restore puts one reservation back at its original position. It does not call wake, because its class has not been idle.
func (c *classQueue) restore(e entry) {
	k, found := slices.BinarySearchFunc(c.entries, e, func(a, b entry) int { return cmp.Compare(a.arrival, b.arrival) })
	if found {
		c.entries[k].count++
		return
	}
	e.count = 1
	c.entries = slices.Insert(c.entries, k, e)
}

// wake raises the usage of a class that becomes active to the least usage among the waiting classes, so that idle time earns
// no credit. If no class waits, past usage has delayed nobody, and all usage is reset to 0.
func (q *queue) wake(own *classQueue) {
	if len(own.entries) > 0 {
		return
	}
	level := math.Inf(1)
	for _, c := range q.classes {
		if c.Priority == own.Priority && len(c.entries) > 0 {
			level = min(level, c.used)
		}
	}
	q.classes = slices.DeleteFunc(q.classes, func(c *classQueue) bool {
		return c != own && c.Priority == own.Priority && len(c.entries)+c.held == 0 && c.used <= level
	})
	if !math.IsInf(level, 1) {
		own.used = max(own.used, level)
		return
	}
	for _, c := range q.classes {
		if c.Priority == own.Priority {
			c.used = 0
		}
	}
}

// take removes the next task or reservation. next is nil if there is none.
func (q *queue) take() (next *classQueue, e entry) {
	for _, c := range q.classes {
		if len(c.entries) > 0 && (next == nil || c.before(next)) {
			next = c
		}
	}
	if next == nil {
		return nil, e
	}
	e = next.entries[0]
	switch {
	case e.count > 1:
		next.entries[0].count--
	case len(next.entries) == 1: // keep the array
		next.entries = slices.Delete(next.entries, 0, 1)
	default:
		next.entries[0], next.entries = entry{}, next.entries[1:]
	}
	return next, e
}

func (c *classQueue) before(other *classQueue) bool {
	return cmp.Or(cmp.Compare(other.Priority, c.Priority), cmp.Compare(c.used, other.used), cmp.Compare(float64(c.held)/c.share, float64(other.held)/other.share)) < 0
}

func (q *queue) remove(match func(entry) bool) {
	for _, c := range q.classes {
		c.entries = slices.DeleteFunc(c.entries, match)
	}
}

func (q *queue) len() (n int) {
	for _, c := range q.classes {
		n += len(c.entries)
	}
	return n
}
