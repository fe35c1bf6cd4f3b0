package repack

import (
	"math"

	"place/internal/random"
)

// worker refills its hosts from its own part of the pool.
type worker struct {
	*repacker
	*day
	pool   pool
	random random.Stream

	reserve   int32   // the room whose marginal excess cost is above the price
	overshoot float32 // the share of a piece that its value covers inside the reserve
	out, in   []piece // the pieces that the current move has removed and added
}

func (r *repacker) newWorker() *worker {
	return &worker{
		repacker: r, day: r.newDay(), random: r.random.Split(),
		pool: pool{make([]int32, len(r.tasks)), make([]uint64, r.catalog.words)},
	}
}

// visit makes, on average, `moves` moves on the host at index `at`.
func (w *worker) visit(at int, moves float64) {
	if w.random.Float()*float64(w.params.MinMoves) > moves {
		return
	}
	h := &w.hosts[at]
	w.day.load(w.repacker, h)
	// The marginal excess cost equals the price where weight·exp(use − TargetCPU) = price·cores.
	ratio := float32(w.price*h.Cores) / h.Weight
	w.overshoot = min(ratio, 1)
	w.reserve = max(0, h.Headroom-int32(min(math.Log(float64(max(ratio, 1))), 1)/float64(h.Share)))
	for range max(w.params.MinMoves, int(moves)) {
		w.refill()
	}
	if at >= w.online {
		w.recordProfit()
	}
}

func (w *worker) chance(p float32) bool { return w.random.Uint64()&255 < uint64(p*256) }

// refill is one move: it returns a few neighbouring pieces to the pool, fills the hole
// from the pool, and accepts the result by the Metropolis rule.
func (w *worker) refill() {
	const hopeless = -8 // in temperatures: a gain below this is rejected without computing a logarithm
	w.out, w.in = w.out[:0], w.in[:0]
	gain, hole := w.ruin()
	if len(w.out) > 0 && w.chance(w.params.ShiftFirst) {
		gain += w.shift(w.out[0])
	}
	for more := w.fill(w.anchor(hole)); more > 0; more = w.fill(w.anchor(hole)) {
		gain += more
	}
	if gain >= 0 || gain > hopeless*w.temperature && gain > w.temperature*float32(math.Log(w.random.Float())) {
		w.pieces = append(w.pieces, w.in...)
	} else {
		w.undo()
	}
}

func (w *worker) undo() {
	for _, pc := range w.in {
		w.book(pc, -1)
	}
	for _, pc := range w.out {
		w.book(pc, 1)
	}
	w.pieces = append(w.pieces, w.out...)
}

// book moves n pieces from the pool to the host, and returns what the host gains.
func (w *worker) book(pc piece, n int32) float32 {
	t := &w.tasks[pc.task]
	w.pool.add(pc.task, t.rank, -n)
	return float32(n)*t.value - w.perMinute*w.kernel.Book(&w.Day, int(pc.start), int(pc.end), n*t.cpu, n*t.memory)
}
