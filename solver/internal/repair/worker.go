package repair

import (
	"slices"
	"time"

	"place/internal/budget"
	"place/internal/kernel"
	"place/internal/random"
	"place/migrate"
	"place/model"
)

// worker makes attempts within one shard. Only a target assignment is ever split into several.
type worker struct {
	*run
	shard  *migrate.Shard
	random random.Stream
	budget budget.Budget

	partners        []model.MachineID // the machines that may receive instances, in a random order
	window          int               // the index of the first partner whose bundles are likely to be cached
	receivers       []model.MachineID // the last that took a single instance
	paysForMachines bool
	excessWeight    float32 // of the cost of CPU above the target
	movePenalty     float32

	// These are of the current attempt.
	journal         journal
	suspects        []model.MachineID
	movesWithheld   int // of the budget
	movesLeftBefore int
	raisedMachines  []model.MachineID
	quotaWeights    map[migrate.Quota]float32
	budgetWeight    float32
	maxRest         int
	minima          int // since the weights last faded
	weightsTooHigh  bool

	iterations, steps int64
	nextClockCheck    int64 // in steps
	ended             bool
	report            func() // if set, it is called at each check of the clock

	best     []change // of this iteration
	bestGain float32
	cache    bundleCache
	scratch
}

// scratch has the buffers that calls reuse.
type scratch struct {
	room             []int32
	trial, undo      []change
	affectedMachines []model.MachineID
	residents        []migrate.Resident
	instances        []model.InstanceID
	interfering      []model.InstanceID
	quotas           []migrate.Quota
	kinds            []kind
	shifts           []shift
	insertions       []insertion
	claims, frees    []int32
	giveCosts        []float32
	pair             kernel.Exchanges
}

func newWorker(r *run, shard *migrate.Shard, b budget.Budget, stream random.Stream) *worker {
	w := &worker{
		run: r, shard: shard, budget: b, random: stream, journal: journal{before: map[model.InstanceID]bool{}}, movesLeftBefore: shard.MovesLeft(),
		quotaWeights: map[migrate.Quota]float32{}, budgetWeight: r.Params.CountWeight, movePenalty: r.Params.FreeMovePenalty, excessWeight: 1,
	}
	if r.l.MoveLimited {
		w.movePenalty = max(r.Params.LimitedMovePenalty, float32(r.Objective.MoveCost))
	}
	w.room, w.claims, w.frees = make([]int32, r.rows.padded), make([]int32, r.rows.padded), make([]int32, r.rows.padded)
	w.cache.capacity = max(2*r.Params.MaxPartners, r.Params.CacheBytes/(4*kernel.BundleRow*r.rows.total*r.Params.Tables))
	return w
}

func (w *worker) setPartners(machines []model.MachineID) {
	w.partners = slices.Clone(machines)
	random.Shuffle(&w.random, w.partners)
	for rank, m := range machines {
		w.machines[m].partner, w.machines[m].rank = true, rank
	}
}

func (w *worker) hasBudget() bool {
	const stepsPerCheck = 20_000
	if w.steps >= w.nextClockCheck {
		w.nextClockCheck = w.steps + stepsPerCheck
		w.ended = w.ctx.Err() != nil || !w.budget.Deadline.IsZero() && time.Now().After(w.budget.Deadline)
		if w.report != nil {
			w.report()
		}
	}
	return !w.ended && w.steps < w.budget.Steps
}

// repair iterates until nothing is violated, and reports whether it got there within its patience, in iterations, and its budget.
func (w *worker) repair(patience int64) bool {
	for first := w.iterations; ; w.iterations++ {
		if (w.iterations-first)%w.Params.RedrawRestEvery == 0 {
			w.maxRest = w.Params.MaxRests[w.random.Below(len(w.Params.MaxRests))]
		}
		m, violated := w.pickViolated()
		overBudget := w.movesLeft() < 0
		switch {
		case !violated && !overBudget:
			return true
		case w.iterations-first >= patience || !w.hasBudget():
			return false
		case !violated || overBudget && w.random.Below(2) == 0:
			w.saveMove()
		default:
			w.relieve(m)
		}
	}
}

// relieve makes the best change that it finds for a violated machine, or else raises its weights.
func (w *worker) relieve(m model.MachineID) {
	w.best, w.bestGain = w.best[:0], 0
	w.tryShifts(m)
	if len(w.best) == 0 { // an exchange takes far longer to find
		w.tryRerouting(m)
		w.tryExchanges(m)
	}
	if len(w.best) > 0 {
		w.apply(w.best)
		return
	}
	w.raiseWeights(m)
	w.resample(m)
	w.atLocalMinimum()
}

// saveMove tries to bring a random instance home, or to spare it its parking. If that does not pay, it raises the budget's weight.
func (w *worker) saveMove() {
	w.best, w.bestGain = w.best[:0], 0
	if i, found := w.pickMoved(); found {
		w.tryRoutes(i)
		w.tryReturning(i)
	}
	if len(w.best) > 0 {
		w.apply(w.best)
		return
	}
	w.budgetWeight = w.raised(w.budgetWeight, w.Params.CountWeight)
	w.atLocalMinimum()
}

// consider keeps the changes as the best of this iteration, if they are.
func (w *worker) consider(changes ...change) {
	if gain := -w.evaluate(changes); gain > w.bestGain+w.Params.MinGain {
		w.best, w.bestGain = append(w.best[:0], changes...), gain
	}
}

func (w *worker) resting(i model.InstanceID) bool { return w.restsTo[i] > w.iterations }

func (w *worker) suspect(m model.MachineID) {
	if s := &w.machines[m]; !s.suspect {
		s.suspect, w.suspects = true, append(w.suspects, m)
	}
}

// suspectMember suspects the machine of a random instance under a quota's limit.
func (w *worker) suspectMember(q migrate.Quota) {
	apps := w.l.Problem.Policy.Limits[q.Limit()].Apps
	if members := w.siblings[apps[w.random.Below(len(apps))]]; len(members) > 0 && w.shard.Alone() {
		w.suspect(w.l.Route(members[w.random.Below(len(members))]).To)
	}
}

// pickViolated draws a machine that is overloaded, breaks a rule, or holds an instance that exceeds a count limit.
func (w *worker) pickViolated() (model.MachineID, bool) {
	for len(w.suspects) > 0 {
		k, last := w.random.Below(len(w.suspects)), len(w.suspects)-1
		m := w.suspects[k]
		if s := w.machine(m); s.overloaded != 0 || s.interfering > 0 || w.exceedsLimit(m) {
			return m, true
		}
		w.machines[m].suspect, w.suspects[k], w.suspects = false, w.suspects[last], w.suspects[:last]
	}
	return model.NoMachine, false
}

func (w *worker) exceedsLimit(m model.MachineID) bool {
	return w.siblings != nil && slices.ContainsFunc(w.visitors(m), func(i model.InstanceID) bool { return len(w.exceeded(i)) > 0 })
}

// visitors lists the instances that hold m in any stage. The next call reuses the list.
func (w *worker) visitors(m model.MachineID) []model.InstanceID {
	w.instances = w.l.Visitors(w.instances[:0], m)
	return w.instances
}

// pickMoved draws an instance that could do with fewer moves: as often one that this attempt has changed as any other.
func (w *worker) pickMoved() (model.InstanceID, bool) {
	for range w.Params.MovedDraws {
		w.steps += 2
		var i model.InstanceID
		if routes := w.journal.routes; len(routes) > 0 && w.random.Below(2) == 0 {
			i = routes[w.random.Below(len(routes))].instance
		} else if all := w.visitors(w.partners[w.random.Below(len(w.partners))]); len(all) > 0 {
			i = all[w.random.Below(len(all))]
		} else {
			continue
		}
		if moves := w.l.MovesOf(i); !w.resting(i) && (moves > 1 || moves == 1 && w.mayReturn(i)) {
			return i, true
		}
	}
	return 0, false
}

// mayReturn reports whether an instance's home is open to it.
func (w *worker) mayReturn(i model.InstanceID) bool {
	home := w.l.Home(i)
	return home != model.NoMachine && w.shard.Owns(home) && w.machines[home].partner && !w.l.Forbids(i, home)
}

// drawRound chooses when an instance that has not moved yet would do so: early if that frees room that others can use, and else late.
func (w *worker) drawRound(i model.InstanceID) int {
	rounds, home := w.l.Rounds(), w.l.Home(i)
	if rounds <= 1 {
		return 0
	}
	round := rounds - 1
	if home != model.NoMachine && w.machines[home].partner {
		round = min(w.random.Below(rounds), w.random.Below(rounds))
	}
	for tries := 1; tries < rounds && home != model.NoMachine && !w.shard.HasRestart(w.app(i), round); tries++ {
		round = (round + rounds - 1) % rounds
	}
	return round
}
