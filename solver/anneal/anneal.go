// Package anneal lowers the cost of a migration's end state by simulated
// annealing. Every move goes through the ledger, so the plan stays valid.
//
// Time passes in epochs. Each deals the machines afresh among the workers, who
// share nothing until it ends: that needs no locks, and repeats exactly.
package anneal

import (
	"context"
	"math"
	"time"

	"golang.org/x/sync/errgroup"

	"place/internal/random"
	"place/migrate"
	"place/model"
)

const (
	// The temperature falls from hot to cold, in machines. Hotter explores more and settles less.
	hot  = 0.004
	cold = 0.0001

	// visitsPerMachine sets an epoch's length. Longer ones wait less at the barrier, and mix the machines less.
	visitsPerMachine = 8
	// leastVisits keeps an epoch on a small fleet worth its barrier, and
	// leastEpochs gives a short run enough steps of temperature.
	leastVisits = 8000
	leastEpochs = 200
	// leastPerWorker is the fewest machines among which a worker finds enough trades and parking.
	leastPerWorker = 16
)

// Config describes a run.
type Config struct {
	Rules   model.RuleSet
	Budget  Budget
	Threads int
	// Heat multiplies the starting temperature.
	Heat float64
	// Order ranks the machines that may be opened, and Open is how many of them are open at first.
	Order []model.MachineID
	Open  int
	// Report, if set, is called after each epoch.
	Report func(State)
}

// State is how far a run has come.
type State struct {
	Cost     float64 // without jobs, as the sum of every move's change
	Machines int     // in use
	Steps    int64
}

// climate is what the workers are told for an epoch.
type climate struct {
	temperature float64
	drain       float32 // the reward for each share of a machine that leaves a closed one
	trueRent    bool    // a machine costs its 1 only while in use; until then an open one counts as paid for
}

type annealer struct {
	Config
	l       *migrate.Ledger
	random  *random.Stream
	opening *opening
	workers []*worker
	state   State
	traffic migrate.Traffic // since the last look at it
}

// Run anneals l, in which no instance may be Waiting, until the budget or ctx ends.
func Run(ctx context.Context, l *migrate.Ledger, config Config, stream *random.Stream) State {
	a := &annealer{Config: config, l: l, random: stream, opening: newOpening(l, config), state: Measure(l, config.Rules)}
	shares := l.Problem.AppShares()
	for range max(1, min(config.Threads, len(l.Problem.Machines)/leastPerWorker)) {
		a.workers = append(a.workers, newWorker(l, config.Rules, a.opening.open, shares))
	}
	started, commitDue := time.Now(), commitEvery
	for ctx.Err() == nil {
		spent := a.Budget.spent(started, a.state.Steps)
		if spent >= 1 {
			break
		}
		if a.Rules.Sequential() && spent >= commitDue {
			a.commitIfJammed()
			commitDue = spent + commitEvery
		}
		a.opening.revise(spent)
		a.epoch(climate{
			temperature: a.Heat * hot * math.Pow(cold/(a.Heat*hot), spent),
			drain:       drainAt(spent),
			trueRent:    spent >= settleFrom,
		})
		if a.Report != nil {
			a.Report(a.state)
		}
	}
	a.tidy()
	return a.state
}

// A sequence may start new rounds at any time. That frees all routes, but each time adds
// about a move for every instance to the plan, so it is done only when many trades find no route.
const (
	commitEvery = 0.02 // of the budget
	jammedAbove = 0.5  // trades without a route for each one made
)

func (a *annealer) commitIfJammed() {
	if float64(a.traffic.Unrouted) > jammedAbove*float64(a.traffic.Made) {
		a.l.Commit()
	}
	a.traffic = migrate.Traffic{}
}

func (a *annealer) epoch(c climate) {
	active, idle := a.opening.split()
	random.Shuffle(a.random, active)
	n := max(1, min(len(a.workers), len(active)/leastPerWorker))
	groups, traders := make([][]model.MachineID, n), make([]int, n)
	for k, m := range active {
		groups[k%n] = append(groups[k%n], m)
		traders[k%n]++
	}
	for k, m := range idle { // for parking
		groups[k%n] = append(groups[k%n], m)
	}
	visits := int64(max(visitsPerMachine*len(active), leastVisits) / n)
	visits = max(1, min(visits, a.Budget.Steps/int64(leastEpochs*trialsPerVisit*n)))

	shards := a.l.Split(groups, a.random)
	var running errgroup.Group
	for k, w := range a.workers[:n] {
		w.begin(shards[k], c, a.random.Split())
		running.Go(func() error {
			w.work(groups[k][:traders[k]], int(visits))
			return nil
		})
	}
	_ = running.Wait() // a worker cannot fail

	for k, w := range a.workers[:n] {
		shards[k].Settle()
		a.traffic.Made += shards[k].Made
		a.traffic.Unrouted += shards[k].Unrouted
		a.state.Cost += w.costChange
		a.state.Machines += w.machinesChange
		a.state.Steps += visits * trialsPerVisit
	}
}
