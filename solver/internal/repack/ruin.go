package repack

import (
	"math"

	"place/internal/kernel"
)

// ruin takes out a piece that has room beside it, and perhaps some of its neighbours.
func (w *worker) ruin() (gain float32, hole span) {
	first, last := int32(kernel.Margin), int32(kernel.Margin+w.p.Minutes())
	if w.random.Below(len(w.pieces)+w.params.Blanks) < w.params.Blanks {
		return 0, span{first, last}
	}
	k, most := 0, int32(-1)
	for range w.params.Tournament {
		other := w.random.Below(len(w.pieces))
		if pc := &w.pieces[other]; max(w.CPU[pc.start-1], w.CPU[pc.end]) > most {
			k, most = other, max(w.CPU[pc.start-1], w.CPU[pc.end])
		}
	}
	hole = span{w.pieces[k].start, w.pieces[k].end}
	for k >= 0 {
		pc := w.pieces[k]
		gain += w.eject(k)
		hole = span{min(hole.from, pc.start), max(hole.to, pc.end)}
		k = -1
		if len(w.pieces) > 0 && w.chance(w.params.RuinMore) {
			k = w.neighbour(pc)
		}
	}
	return gain, span{max(first, hole.from-w.params.Reach), min(last, hole.to+w.params.Reach)}
}

// eject gives a piece to the pool, and returns what the host gains.
func (w *worker) eject(k int) float32 {
	pc := w.pieces[k]
	w.pieces[k], w.pieces = w.pieces[len(w.pieces)-1], w.pieces[:len(w.pieces)-1]
	w.out = append(w.out, pc)
	return w.book(pc, -1)
}

// neighbour is, of a few pieces, the one whose start or end lies nearest to one of pc's.
func (w *worker) neighbour(pc piece) int {
	abs := func(n int32) int32 { return max(n, -n) }
	best, least := 0, int32(math.MaxInt32)
	for k, left := w.random.Below(len(w.pieces)), min(w.params.Neighbours, len(w.pieces)); left > 0; left-- {
		other := &w.pieces[k]
		if apart := min(abs(other.start-pc.end), abs(other.end-pc.start), abs(other.start-pc.start)+abs(other.end-pc.end)); apart < least {
			best, least = k, apart
		}
		k++
		if k == len(w.pieces) {
			k = 0
		}
	}
	return best
}
