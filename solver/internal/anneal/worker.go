package anneal

import (
	"math"

	"place/internal/kernel"
	"place/internal/params"
	"place/internal/random"
	"place/migrate"
	"place/model"
)

// shared is what all workers read. It changes only between epochs, but for each worker's own machines.
type shared struct {
	pricer
	params        *params.Anneal
	operators     []operator
	classes       *classes
	fragmentation fragmentation

	open           []bool    // by machine
	fixedCostRates []float32 // by machine, as in opening
	drainWeights   []float32 // by app
	sizes          []float32 // by app
	restricted     bool      // moves have a penalty, or the policy forbids some
}

// worker anneals one shard in each epoch.
type worker struct {
	shared
	epochParams
	shard  *migrate.Shard
	random random.Stream

	a, b       side
	candidates candidateList
	trials     [max(trialsPerPair+1, neighbours)]kernel.Trial

	change change          // in this epoch
	stats  []OperatorStats // in the whole run, by operator
}

type change struct {
	cost            float64
	machines        int
	steps, accepted int64
}

func newWorker(inputs shared) *worker {
	w := &worker{shared: inputs}
	for _, op := range w.operators {
		w.stats = append(w.stats, OperatorStats{Name: op.name})
	}
	return w
}

func (w *worker) begin(shard *migrate.Shard, e epochParams, stream random.Stream) {
	w.shard, w.epochParams, w.random, w.change = shard, e, stream, change{}
}

// work applies every operator to one block of machines after another, until it has made the steps.
func (w *worker) work(machines []model.MachineID, steps int64) {
	if len(machines) < 2 {
		w.change.steps = steps
	}
	blocks := max(1, len(machines)/w.params.Epochs.BlockSize)
	for k := 0; w.change.steps < steps; k = (k + 1) % blocks {
		block := machines[k*len(machines)/blocks : (k+1)*len(machines)/blocks]
		for n, op := range w.operators {
			before, stats := w.change, &w.stats[n]
			op.apply(w, block)
			stats.Trials += w.change.steps - before.steps
			stats.Accepted += w.change.accepted - before.accepted
			stats.Gain += before.cost - w.change.cost
		}
	}
}

// acceptBest applies the cheapest trial that the ledger takes, of those that pass the Metropolis test against the current cost.
func (w *worker) acceptBest(trials []kernel.Trial, current float32, apply func(*kernel.Trial) outcome) {
	limit := current - float32(w.temperature*math.Log(w.random.Float()))
	for left := w.params.Operators.Tries; left > 0; {
		best := cheapest(trials, limit)
		if best == nil {
			return
		}
		if w.movePenalty > 0 { // each instance that parks adds a move that the trial has not paid for
			w.shard.Parks = int(min((limit-best.Cost)/w.movePenalty, float32(len(best.Rows))))
		}
		switch apply(best) {
		case accepted:
			return
		case refused:
			left--
		case noRoom:
		}
		best.Cost = limit
	}
}

func cheapest(trials []kernel.Trial, limit float32) *kernel.Trial {
	var best *kernel.Trial
	for k := range trials {
		if trials[k].Cost < limit {
			best, limit = &trials[k], trials[k].Cost
		}
	}
	return best
}

type outcome uint8

const (
	accepted outcome = iota
	noRoom           // which is so quick to find that it does not count as a try
	refused          // by a rule, or for want of a route
)

// exchange applies a priced trial between two machines, if its instances can be routed.
func (w *worker) exchange(a, b model.MachineID, t *kernel.Trial, transfers []migrate.Transfer) outcome {
	l := w.l
	countA, countB := l.Count(a), l.Count(b)
	if !l.MayTrade(a, b, &t.Rows) {
		return noRoom
	}
	if !w.shard.Move(transfers...) {
		return refused
	}
	// The trial's cost includes penalties that only steer, so the true change comes from pricing the reverse trade.
	reverse := [...]kernel.Trial{
		{WeightA: t.WeightA, WeightB: t.WeightB},
		{WeightA: w.weight(a, countA), WeightB: w.weight(b, countB), Rows: kernel.Exchange{t.Rows[2], t.Rows[3], t.Rows[0], t.Rows[1]}},
	}
	w.price(fragmentation{}, a, b, reverse[:])
	openedA, openedB := opened(countA, l.Count(a)), opened(countB, l.Count(b))
	w.change.cost += float64(reverse[0].Cost-reverse[1].Cost) + w.fixedCost(a, openedA, b, openedB)
	w.change.machines += openedA + openedB
	w.change.accepted++
	return accepted
}
