package dispatch

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// entry is a task, or else count reservations.
type entry struct {
	link    LinkID
	job     JobID
	arrival uint64
	origin  *Origin
	task    *Task
	number  int32 // the task's index, or the ticket
	count   int32
}

// line is the queue of one class, in order of arrival.
type line struct {
	Class
	share   float64
	entries []entry
	held    int     // slots
	used    float64 // slot time over share
}

// queue serves the highest priority, and within that the user who has had least slot time for their share.
type queue struct {
	lines    []*line
	shares   map[string]float64
	limit    int
	now      time.Duration
	arrivals uint64
}

func (q *queue) advance(now time.Duration) {
	for _, l := range q.lines {
		l.used += float64(l.held) * float64(now-q.now) / l.share
	}
	q.now = now
}

// add reports whether there was room.
func (q *queue) add(e entry) bool {
	var own *line
	waiting := 0
	for _, l := range q.lines {
		if l.Priority == e.origin.Priority {
			if waiting += len(l.entries); l.User == e.origin.User {
				own = l
			}
		}
	}
	isNew := own == nil
	if isNew {
		own = &line{Class: e.origin.Class, share: cmp.Or(q.shares[e.origin.User], 1)}
	}
	if q.limit > 0 && !hasRoom(len(own.entries), waiting, q.limit) {
		return false
	}
	if isNew {
		q.lines = append(q.lines, own)
	}
	q.arrivals++
	e.arrival = q.arrivals
	q.wake(own)
	own.entries = append(own.entries, e)
	return true
}

// restore puts one reservation back where it stood. Its user has not been away.
func (l *line) restore(e entry) {
	k, found := slices.BinarySearchFunc(l.entries, e, func(a, b entry) int { return cmp.Compare(a.arrival, b.arrival) })
	if found {
		l.entries[k].count++
		return
	}
	e.count = 1
	l.entries = slices.Insert(l.entries, k, e)
}

// wake brings an empty line level with those that wait, because time not asked for is not saved up.
// If none waits, nobody was wronged by the time that was used, and all start afresh.
func (q *queue) wake(own *line) {
	if len(own.entries) > 0 {
		return
	}
	level := math.Inf(1)
	for _, l := range q.lines {
		if l.Priority == own.Priority && len(l.entries) > 0 {
			level = min(level, l.used)
		}
	}
	q.lines = slices.DeleteFunc(q.lines, func(l *line) bool {
		return l != own && l.Priority == own.Priority && len(l.entries)+l.held == 0 && l.used <= level
	})
	if !math.IsInf(level, 1) {
		own.used = max(own.used, level)
		return
	}
	for _, l := range q.lines {
		if l.Priority == own.Priority {
			l.used = 0
		}
	}
}

// take removes the next task or reservation. The line is nil if there is none.
func (q *queue) take() (next *line, e entry) {
	for _, l := range q.lines {
		if len(l.entries) > 0 && (next == nil || l.before(next)) {
			next = l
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

func (l *line) before(other *line) bool {
	return cmp.Or(cmp.Compare(other.Priority, l.Priority), cmp.Compare(l.used, other.used), cmp.Compare(float64(l.held)/l.share, float64(other.held)/other.share)) < 0
}

func (q *queue) remove(match func(entry) bool) {
	for _, l := range q.lines {
		l.entries = slices.DeleteFunc(l.entries, match)
	}
}

func (q *queue) len() (n int) {
	for _, l := range q.lines {
		n += len(l.entries)
	}
	return n
}
