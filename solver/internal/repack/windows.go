package repack

import (
	"math"

	"place/internal/kernel"
)

// span is the minutes [from, to).
type span struct{ from, to int32 }

// redrawWindows splits the slack between each task and its successors at a random minute. The windows that
// result keep the DAG's order however the pieces move within them, so hosts need not coordinate.
func (r *repacker) redrawWindows() {
	spans := make([]span, len(r.tasks))
	for id := range spans {
		spans[id].from = math.MaxInt32
	}
	for _, h := range r.hosts {
		for _, pc := range h.pieces {
			s := &spans[pc.task]
			s.from, s.to = min(s.from, pc.start), max(s.to, pc.end)
		}
	}
	for id, t := range r.tasks {
		if spans[id].to == 0 { // all its pieces are in the pool, and need some place to go back to
			from := t.release + int32(r.random.Below(int(t.deadline-t.minutes-t.release)+1))
			spans[id] = span{from, from + t.minutes}
		}
		r.tasks[id].release = kernel.Margin
	}
	for id, next := range r.successors {
		t := &r.tasks[id]
		t.deadline = int32(kernel.Margin + r.p.Minutes())
		if len(next) == 0 {
			continue
		}
		for _, s := range next {
			t.deadline = min(t.deadline, spans[s].from)
		}
		t.deadline -= int32(r.random.Below(int(t.deadline-spans[id].to) + 1))
		for _, s := range next {
			r.tasks[s].release = max(r.tasks[s].release, t.deadline)
		}
	}
}
