package repack

import (
	"math/bits"

	"place/model"
)

// anchor is where to fill a hole.
func (w *worker) anchor(hole span) int32 {
	minute := hole.from + int32(w.random.Below(int(hole.to-hole.from)))
	for range w.params.Anchors - 1 {
		if other := hole.from + int32(w.random.Below(int(hole.to-hole.from))); w.CPU[other] > w.CPU[minute] {
			minute = other
		}
	}
	return minute
}

// need is the least room in which a piece of this much CPU is tried. The piece may take
// the share min(1, scale·overshoot) of its CPU from the reserve.
func (w *worker) need(cpu int32, scale float32) int32 {
	return max(cpu, 1, w.reserve+cpu-int32(min(1, scale*w.overshoot)*float32(cpu)))
}

// overshootScale draws a factor from 0 to MaxOvershootScale, usually a small one.
func (w *worker) overshootScale() float32 {
	u := float32(w.random.Uint64()>>40) / (1 << 24)
	return w.params.MaxOvershootScale * u * u
}

// holeAt is the longest span around a minute that has the needed room throughout.
func (w *worker) holeAt(minute, need int32) span {
	return span{int32(w.kernel.Back(w.CPU, int(minute), need)), int32(w.kernel.Forward(w.CPU, int(minute), need))}
}

// shift puts a piece that was taken out back in, against one side of its hole.
func (w *worker) shift(pc piece) float32 {
	t := &w.tasks[pc.task]
	hole := w.holeAt((pc.start+pc.end)/2, w.need(t.cpu, w.overshootScale()))
	if pc, gain := w.align(pc.task, hole); gain > 0 {
		w.in = append(w.in, pc)
		return w.book(pc, 1)
	}
	return 0
}

// fill books one piece in the hole around a minute, usually the largest and longest that fits, and returns the gain.
func (w *worker) fill(minute int32) float32 {
	scale, due := w.overshootScale(), w.catalog.dueAt(minute)
	hole, sizes := span{minute, minute}, w.catalog.sizes
	top := 0
	for top < len(sizes) && w.need(sizes[top].cpu, scale) <= w.CPU[minute] {
		top++
	}
	for k := top - 1; k >= 0; k-- {
		s := &sizes[k]
		if k > 0 && w.chance(w.params.SkipSize) {
			continue
		}
		need := w.need(s.cpu, scale)
		if w.CPU[hole.to] >= need {
			hole.to = int32(w.kernel.Forward(w.CPU, int(hole.to), need))
		}
		if w.CPU[hole.from-1] >= need {
			hole.from = int32(w.kernel.Back(w.CPU, int(hole.from), need))
		}
		longest := int(hole.to - hole.from)
		if longest >= len(s.upTo)+w.params.Ample || w.chance(w.params.LeavePart) {
			longest = min(longest, len(s.upTo))
			longest -= w.random.Below(longest) * 3 / 4
		}
		if pc, gain := w.pick(s.first, s.upTo[min(longest, len(s.upTo)-1)], due, hole); gain > 0 {
			w.in = append(w.in, pc)
			w.book(pc, 1)
			return gain
		}
	}
	return 0
}

// pick is the most valuable piece for a hole, and its gain. It compares the highest TasksCompared
// ranks in [first, end) that are due and in the pool.
func (w *worker) pick(first, end int32, due []uint64, hole span) (piece, float32) {
	var best *task
	left := w.params.TasksCompared
	for rank := end - 1; rank >= first && left > 0; rank-- {
		word := (due[rank/64] & w.pool.stocked[rank/64]) << (63 - rank%64)
		if word == 0 {
			rank -= rank % 64
			continue
		}
		rank -= int32(bits.LeadingZeros64(word))
		if rank < first {
			break
		}
		t := &w.tasks[w.catalog.order[rank]]
		left--
		if min(hole.to, t.deadline)-max(hole.from, t.release) >= t.minutes && (best == nil || t.value > best.value) {
			best = t
		}
	}
	if best == nil {
		return piece{}, 0
	}
	return w.align(w.catalog.order[best.rank], hole)
}

// align sets a piece against a random side of a hole, and returns it with the gain of booking it.
func (w *worker) align(id model.TaskID, hole span) (piece, float32) {
	t := &w.tasks[id]
	from, to := max(hole.from, t.release), min(hole.to, t.deadline)
	if to-from < t.minutes {
		return piece{}, 0
	}
	if w.chance(0.5) {
		from = to - t.minutes
	}
	excess, fits := w.kernel.Evaluate(&w.Day, int(from), int(from+t.minutes), t.cpu, t.memory)
	if !fits {
		return piece{}, 0
	}
	return piece{id, from, from + t.minutes}, t.value - w.perMinute*excess
}
