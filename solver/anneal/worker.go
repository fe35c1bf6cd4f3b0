package anneal

import (
	"math"

	"place/internal/kernel"
	"place/internal/random"
	"place/migrate"
	"place/model"
)

const (
	// blockSize is how many machines trade among themselves for a while. Few
	// stay in the cache; many give each more partners.
	blockSize = 32
	// trialsPerVisit are priced in one call, and only the best is made: pricing
	// is far cheaper than routing. More find better trades, for fewer pairs.
	trialsPerVisit = 32
	// triesPerVisit is how many of the best trades are tried before the pair is given up.
	triesPerVisit = 3
	// hastenEvery visits, an instance leaves home earlier if it can. That undoes the drift to late rounds.
	hastenEvery = 4
)

// worker anneals one shard in each epoch.
type worker struct {
	l      *migrate.Ledger
	rules  model.RuleSet
	open   []bool    // by machine
	shares []float64 // by app

	shard  *migrate.Shard
	random random.Stream
	climate

	a, b   side
	trials [trialsPerVisit + 1]kernel.Trial

	costChange     float64
	machinesChange int
}

func newWorker(l *migrate.Ledger, rules model.RuleSet, open []bool, shares []float64) *worker {
	return &worker{l: l, rules: rules, open: open, shares: shares}
}

func (w *worker) begin(shard *migrate.Shard, c climate, stream random.Stream) {
	w.shard, w.climate, w.random = shard, c, stream
	w.costChange, w.machinesChange = 0, 0
}

// work visits random pairs of machines, one block after another.
func (w *worker) work(machines []model.MachineID, visits int) {
	blocks := max(1, len(machines)/blockSize)
	for k := 0; visits > 0 && len(machines) > 1; k = (k + 1) % blocks {
		block := machines[k*len(machines)/blocks : (k+1)*len(machines)/blocks]
		for range min(visits, visitsPerMachine*len(block)) {
			a := w.random.Below(len(block))
			b := (a + 1 + w.random.Below(len(block)-1)) % len(block)
			w.visit(block[a], block[b])
			if visits--; visits%hastenEvery == 0 && len(w.a.residents) > 0 {
				w.shard.Hasten(w.a.residents[w.random.Below(len(w.a.residents))].Instance)
			}
		}
	}
}

// visit prices a batch of trades between two machines, and makes the best that is allowed.
func (w *worker) visit(a, b model.MachineID) {
	w.load(&w.a, a, b)
	w.load(&w.b, b, a)
	trials := w.propose()
	price(w.l, w.rules, a, b, trials)

	now, trials := trials[0].Cost, trials[1:]
	limit := now - float32(w.temperature*math.Log(w.random.Float()))
	for tries := triesPerVisit; tries > 0; {
		best := cheapest(trials, limit)
		if best == nil {
			return
		}
		if w.l.MayTrade(a, b, &best.Rows) {
			if w.trade(best, now) {
				return
			}
			tries--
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
