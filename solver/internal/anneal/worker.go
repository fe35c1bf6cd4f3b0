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
	blockSize = 64
	// tries is how many of a batch's best trades are tried before it is given up.
	tries = 3
	// Above alikeFare, blocks trade alike less often: those trades gain little for their lines.
	alikeFare = 0.05
)

// terms is what all workers share.
type terms struct {
	l        *migrate.Ledger
	rules    model.RuleSet
	open     []bool // by machine
	sparing  bool   // of moves: those that gain little would use up the rounds' room
	classes  *classes
	shallows shallows
	rents    []float32 // as in opening
	tolled   bool      // moves have a fare, or the policy forbids some
	weights  []float32 // by app
	sizes    []float32 // by app
}

// worker anneals one shard in each epoch.
type worker struct {
	terms
	climate
	shard  *migrate.Shard
	random random.Stream

	a, b   side
	fair   fair
	trials [max(trialsPerVisit+1, neighbours)]kernel.Trial

	change State // in this epoch
}

func (w *worker) begin(shard *migrate.Shard, c climate, stream random.Stream) {
	w.shard, w.climate, w.random, w.change = shard, c, stream, State{}
}

// work makes every kind of move on one block of machines after another, for about so many steps.
func (w *worker) work(machines []model.MachineID, steps int64) {
	if len(machines) < 2 {
		w.change.Steps = steps
	}
	blocks := max(1, len(machines)/blockSize)
	for k := 0; w.change.Steps < steps; k = (k + 1) % blocks {
		block := machines[k*len(machines)/blocks : (k+1)*len(machines)/blocks]
		w.drainClosed(block)
		if !w.sparing && (w.fare == 0 || w.fare*float32(w.random.Float()) < alikeFare) {
			w.tradeAlike(block)
		}
		w.tradeInPairs(block)
		if w.fare > 0 {
			w.tradeHomeward(block)
		}
	}
}

// makeBest offers the cheapest trials to trade, if chance lets them pass a cost of `now`, until it takes one.
func (w *worker) makeBest(trials []kernel.Trial, now float32, trade func(*kernel.Trial) outcome) {
	limit := now - float32(w.temperature*math.Log(w.random.Float()))
	for left := tries; left > 0; {
		best := cheapest(trials, limit)
		if best == nil {
			return
		}
		if w.fare > 0 { // the trial's price has no parking in it
			w.shard.Parks = int(min((limit-best.Cost)/w.fare, float32(len(best.Rows))))
		}
		switch trade(best) {
		case made:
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
	made    outcome = iota
	noRoom          // which is quick to find
	refused         // by a rule, or for want of a route
)

// exchange makes a priced trial between two machines, if its instances can be routed.
func (w *worker) exchange(a, b model.MachineID, t *kernel.Trial, transfers []migrate.Transfer) outcome {
	l := w.l
	countA, countB := l.Count(a), l.Count(b)
	if !l.MayTrade(a, b, &t.Rows) {
		return noRoom
	}
	if !w.shard.Move(transfers...) {
		return refused
	}
	opened := min(l.Count(a), 1) - min(countA, 1) + min(l.Count(b), 1) - min(countB, 1)
	// The trial's price had steering in it, so the true change is priced apart, by trading back.
	back := [...]kernel.Trial{
		{WeightA: t.WeightA, WeightB: t.WeightB},
		{
			WeightA: slotWeight(l, w.rules, countA), WeightB: slotWeight(l, w.rules, countB),
			Rows: kernel.Exchange{t.Rows[2], t.Rows[3], t.Rows[0], t.Rows[1]},
		},
	}
	price(l, w.rules, shallows{}, a, b, back[:])
	w.change.Cost += float64(back[0].Cost-back[1].Cost) + float64(opened)
	w.change.Machines += opened
	return made
}
