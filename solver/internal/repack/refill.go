package repack

import (
	"math"

	"place/internal/random"
)

// shiftFirst is the chance that a move first puts the piece that it took out back in, a little earlier or later.
const shiftFirst = 0.2

// worker refills its hosts from its own part of the pool.
type worker struct {
	*repacker
	*day
	pool   pool
	random random.Stream

	reserve   int32   // room that is too dear to fill
	overshoot float32 // the part of a piece that its value pays to put beyond that
	out, in   []piece // by the move in hand
}

func (r *repacker) newWorker() *worker {
	return &worker{
		repacker: r, day: r.newDay(), random: r.random.Split(),
		pool: pool{make([]int32, len(r.tasks)), make([]uint64, r.catalog.words)},
	}
}

// visit makes so many moves on a host, on average.
func (w *worker) visit(at int, moves float64) {
	if w.random.Float()*leastMoves > moves {
		return
	}
	h := &w.hosts[at]
	w.day.load(w.repacker, h)
	// The host's excess grows as fast as it is paid where weight·exp(use − line) is the price of all its CPU.
	worth := float32(w.price*h.Cores) / h.Weight
	w.overshoot = min(worth, 1)
	w.reserve = max(0, h.Headroom-int32(min(math.Log(float64(max(worth, 1))), 1)/float64(h.Share)))
	for range max(leastMoves, int(moves)) {
		w.refill()
	}
	if at >= w.online {
		w.appraise()
	}
}

func (w *worker) chance(p float32) bool { return w.random.Uint64()&255 < uint64(p*256) }

// refill gives a few neighbouring pieces to the pool, and fills the hole from it. It keeps the result if that pays.
func (w *worker) refill() {
	const hopeless = -8 // temperatures: not worth a logarithm
	w.out, w.in = w.out[:0], w.in[:0]
	gain, hole := w.ruin()
	if len(w.out) > 0 && w.chance(shiftFirst) {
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
