// Package anneal lowers the cost of a migration's end state by simulated
// annealing. Every move goes through the ledger, so the plan stays valid.
//
// A run is a series of epochs. Each deals the machines afresh among the workers, which
// share nothing until it ends: that needs no locks, and repeats exactly.
package anneal

import (
	"context"
	"math"
	"time"

	"place/internal/budget"
	"place/internal/objective"
	"place/internal/params"
	"place/internal/random"
	"place/migrate"
	"place/model"
	"place/solver/internal/bound"
)

// Config describes a run.
type Config struct {
	Strategy  Strategy
	Params    *params.Anneal
	Objective *objective.Objective
	Guide     *bound.Guide
	Budget    budget.Budget
	Threads   int

	// Order ranks the machines that may be opened. The first Open of them start open, except in a WarmStart.
	Order []model.MachineID
	Open  int
	// ForJobs is how many of the machines that max-machines allows are left to the jobs.
	ForJobs int
	// MovePenalty, if it is not 0, is where an earlier run left it.
	MovePenalty float64
	// Perturbation, if it is not nil, makes the run differ from earlier ones.
	Perturbation *Perturbation
	// Report, if set, is called after each epoch.
	Report func(State)
}

// Perturbation multiplies the starting temperature by its scale. It also lets
// a WarmStart open and close machines at random, against the estimates.
type Perturbation struct{ TemperatureScale float64 }

// State is how far a run has come.
type State struct {
	Cost        float64 // without jobs, as the sum of every move's change
	Machines    int     // in use
	Steps       int64
	MovePenalty float64
	Operators   []OperatorStats // once the run has ended
}

// epochParams are what changes from one epoch to the next.
type epochParams struct {
	temperature    float64
	drainReward    float32 // for each unit of an instance's drain weight that leaves a closed machine
	movePenalty    float32
	guidanceWeight float32
	// paysFixedCosts says that a move pays for a machine that it starts to use, and gains for one that it empties.
	// Before that, an open machine counts as paid for.
	paysFixedCosts bool
	// retargets says that moves have a penalty, and that the run is long enough to seek better targets for them.
	retargets bool
	// movedOnly says that the epoch has only machines whose instances have mostly moved, so that most trials are free of move penalties.
	movedOnly bool
}

type annealer struct {
	Config
	pricer
	Setup
	random      *random.Stream
	opening     *opening
	movePenalty *movePenalty
	workers     []*worker
	residents   []migrate.Resident // scratch

	state   State
	traffic migrate.Traffic // since the last chance to commit
}

// Run anneals l, in which no instance may be Waiting, until the budget or ctx ends.
func Run(ctx context.Context, l *migrate.Ledger, config Config, stream *random.Stream) State {
	a := newAnnealer(l, config, stream)
	started, commitDue := time.Now(), a.Params.CommitEvery
	for ctx.Err() == nil {
		spent := a.Budget.Spent(started, a.state.Steps)
		if spent >= 1 {
			break
		}
		progress := a.startAt + spent*(1-a.startAt)
		if a.Objective.Sequential() && l.Rounds() > 0 && progress >= commitDue && a.movePenalty.now == 0 {
			a.commitIfRoutesAreScarce()
			commitDue = progress + a.Params.CommitEvery
		}
		a.reviseOpening(progress)
		before := a.state.Steps
		a.state.MovePenalty = a.movePenalty.now
		a.epochs(a.Budget.Expected(started, before)/a.Params.Epochs.MinCount, a.epochParamsAt(progress))
		a.movePenalty.update(progress, a.settleFrom, a.state.Steps-before)
		if a.Report != nil {
			a.Report(a.state)
		}
	}
	if l.Rounds() > 0 { // a target assignment has no moves
		a.tidy()
	}
	for _, w := range a.workers {
		a.state.Operators = AddStats(a.state.Operators, w.stats)
	}
	return a.state
}

func newAnnealer(l *migrate.Ledger, config Config, stream *random.Stream) *annealer {
	a := &annealer{Config: config, pricer: pricer{l, config.Objective}, random: stream, state: Measure(l, config.Objective)}
	a.movePenalty = newMovePenalty(l, config, a.state.Cost)
	a.opening = newOpening(a.pricer, config, a.movePenalty)
	a.Setup = config.Strategy(a)
	inputs := shared{
		pricer: a.pricer, params: config.Params, operators: a.operators,
		open: a.opening.open, fixedCostRates: a.opening.fixedCostRates, drainWeights: a.drainWeights,
		classes: newClasses(l, config.Guide, a.opening.ranked(true)), fragmentation: newFragmentation(l, config),
		sizes: peakSizes(l.Problem, config.Params.Operators.PeakFocus), restricted: a.movePenalty.now > 0 || l.Restricted(),
	}
	for range max(1, min(config.Threads, len(l.Problem.Machines)/config.Params.Epochs.MinMachinesPerWorker)) {
		a.workers = append(a.workers, newWorker(inputs))
	}
	return a
}

func (a *annealer) epochParamsAt(progress float64) epochParams {
	first, last := a.temperatures()
	return epochParams{
		temperature: first * math.Pow(last/first, progress),
		// The reward rises, so that cheap ways off the closed machines are taken before dear ones.
		drainReward:    float32(a.Params.Opening.DrainScale * (0.1 + progress)),
		movePenalty:    float32(a.movePenalty.now),
		guidanceWeight: float32(a.guidanceWeight * max(0, 1-progress/a.Params.GuidanceUntil)),
		paysFixedCosts: progress >= a.settleFrom,
	}
}

func (a *annealer) commitIfRoutesAreScarce() {
	if float64(a.traffic.Unrouted) > a.Params.CommitAbove*float64(a.traffic.Made) {
		a.l.Commit()
	}
	a.traffic = migrate.Traffic{}
}
