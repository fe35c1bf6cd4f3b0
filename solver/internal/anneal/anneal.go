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

	"place/internal/budget"
	"place/internal/random"
	"place/migrate"
	"place/model"
	"place/solver/internal/bound"
)

const (
	// The temperature falls from hot to cold, in machines. Hotter explores more and settles less.
	hot, cold = 0.012, 0.0002
	// sparingHeat cools a run that routes every move, because each one that chance makes takes up room in the rounds.
	sparingHeat = 1.0 / 3
	// A run that stays nearby starts at nearbyHeat of the fare, or of leastWarmth, and cools by at least nearbyCooling.
	// Any hotter, and chance would spend the budget on moves that save nothing.
	nearbyHeat, leastWarmth, nearbyCooling = 0.15, 0.002, 0.1
	// mendFrom is the point of that course at which a run that only mends begins.
	mendFrom = 0.95

	// stepsPerMachine sets an epoch's length. Longer ones wait less at the barrier, and mix the machines less.
	stepsPerMachine = 400
	// leastSteps keeps an epoch on a small fleet worth its barrier, and
	// leastEpochs gives a short run enough steps of temperature.
	leastSteps  = 250_000
	leastEpochs = 200
	// leastPerWorker is the fewest machines among which a worker finds enough trades and parking.
	leastPerWorker = 16
)

// Config describes a run.
type Config struct {
	Rules   model.RuleSet
	Budget  budget.Budget
	Threads int
	// Heat multiplies the starting temperature.
	Heat float64
	// Mend starts the run near its end, cold and unguided, to mend a placement rather than find one.
	Mend bool
	// Order ranks the machines that may be opened, and Open is how many of them are open at first.
	Order []model.MachineID
	Open  int
	// Spare is how many of the policy's machines are left to the jobs.
	Spare int
	// Nearby ignores Open: it starts from the machines in use, and opens or closes one only where that pays for its moves.
	Nearby bool
	// Venture lets a run that stays nearby also try an empty machine, and empty a used one, against the estimates.
	Venture bool
	// Fare, if it is not 0, is where an earlier run left the price of a move.
	Fare float64
	// Guide gives the open machines their classes.
	Guide *bound.Guide
	// Report, if set, is called after each epoch.
	Report func(State)
}

// State is how far a run has come.
type State struct {
	Cost     float64 // without jobs, as the sum of every move's change
	Machines int     // in use
	Steps    int64
	Fare     float64 // the price of a move
}

// climate is what the workers are told for an epoch.
type climate struct {
	temperature float64
	drain       float32 // the reward for each share of a machine that leaves a closed one
	fare        float32 // for each line of the plan
	pull        float32 // towards the classes that suit an app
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
	a := &annealer{Config: config, l: l, random: stream, state: Measure(l, config.Rules)}
	fare := newFare(l, config, a.state.Cost)
	a.opening = newOpening(l, config, fare)
	revise, weights := a.opening.revise, drainWeights(l.Problem)
	if config.Nearby {
		revise, weights = newLeases(a.opening, config, stream).revise, config.Guide.Worth
	}
	shared := terms{
		l: l, rules: config.Rules, open: a.opening.open, rents: a.opening.rents, tolled: fare.now > 0 || l.Problem.Restricts(), classes: newClasses(l, config.Guide, a.opening.ranked(true)), shallows: newShallows(l, config),
		weights: weights, sizes: peakSizes(l.Problem), sparing: l.Rounds() > 0 && !config.Mend && fare.now == 0,
	}
	for range max(1, min(config.Threads, len(l.Problem.Machines)/leastPerWorker)) {
		a.workers = append(a.workers, &worker{terms: shared})
	}
	if shared.sparing {
		a.Heat *= sparingHeat
	}
	started, commitDue := time.Now(), commitEvery
	for ctx.Err() == nil {
		spent := a.Budget.Spent(started, a.state.Steps)
		if spent >= 1 {
			break
		}
		if a.Mend {
			spent = mendFrom + spent*(1-mendFrom)
		}
		if a.Rules.Sequential() && l.Rounds() > 0 && spent >= commitDue && fare.now == 0 {
			a.commitIfJammed()
			commitDue = spent + commitEvery
		}
		revise(spent)
		before := a.state.Steps
		a.state.Fare = fare.now
		a.epoch(a.Budget.Expected(started, a.state.Steps)/leastEpochs, a.climateAt(spent, fare))
		if fare.update(spent, a.state.Steps-before); a.Report != nil {
			a.Report(a.state)
		}
	}
	if l.Rounds() > 0 { // a draft has no moves
		a.tidy()
	}
	return a.state
}

func (a *annealer) climateAt(spent float64, fare *fare) climate {
	c := climate{fare: float32(fare.now), drain: drainAt(spent), trueRent: spent >= settleFrom}
	from, to := a.Heat*hot, cold
	if !a.Nearby { // the classes pay only once most instances have moved
		c.pull = pullAt(spent)
	} else if !fare.still {
		from = math.Sqrt(a.Heat) * nearbyHeat * max(fare.now, leastWarmth)
		to = min(to, nearbyCooling*from)
	}
	c.temperature = from * math.Pow(to/from, spent)
	return c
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

func (a *annealer) epoch(mostSteps int64, c climate) {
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
	steps := max(1, min(int64(max(stepsPerMachine*len(active), leastSteps)), mostSteps)/int64(n))

	shards := a.l.Split(groups, a.random)
	var running errgroup.Group
	for k, w := range a.workers[:n] {
		w.begin(shards[k], c, a.random.Split())
		running.Go(func() error {
			w.work(groups[k][:traders[k]], steps)
			return nil
		})
	}
	_ = running.Wait() // a worker cannot fail

	for k, w := range a.workers[:n] {
		shards[k].Settle()
		a.traffic.Made += shards[k].Made
		a.traffic.Unrouted += shards[k].Unrouted
		a.state.Cost += w.change.Cost
		a.state.Machines += w.change.Machines
		a.state.Steps += w.change.Steps
	}
}
