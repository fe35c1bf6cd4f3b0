package repair

import (
	"context"
	"sync"

	"place/internal/budget"
	"place/internal/random"
	"place/migrate"
	"place/model"
)

// Aim says when Consolidate is done.
type Aim struct {
	// Gain is the most that can be saved, by the bound.
	Gain float64
	// MaxMachines may be in use at the end.
	MaxMachines int
	// MaxPatience is the most iterations that an attempt is given. Attempts start with few, and get more as they fail.
	MaxPatience int64
	Threads     int
	// History, if it is not nil, is read and brought up to date.
	History *History
	// Report, if set, is called many times a second, from the caller's goroutine.
	Report func(steps int64, machines int, gain float64)
}

// Outcome is what a run has done.
type Outcome struct {
	Steps   int64
	Gain    float64
	Stalled bool // it has ended before its budget
}

// Consolidate closes machines, and exchanges dear ones for cheap ones, wherever that lowers the cost by more than its moves cost.
//
// A large target assignment is dealt among the threads in epochs. Each thread has the spare room of only
// its own machines, so once an epoch brings nothing, one thread goes on with all of them.
func Consolidate(ctx context.Context, l *migrate.Ledger, c Config, aim Aim, stream *random.Stream) (done Outcome) {
	r, threads := newRun(ctx, l, c), 1
	if l.Rounds() == 0 && !l.MaxMachines.Set && !l.MaxMoves.Set {
		threads = max(1, min(aim.Threads, l.MachinesUsed()/c.Params.MinMachinesPerWorker))
	}
	for epoch := 0; ; epoch++ {
		left := budget.Budget{Steps: c.Budget.Steps - done.Steps, Deadline: c.Budget.Deadline}
		if threads > 1 {
			left = left.Part(1 / float64(max(1, c.Params.Epochs-epoch)))
			left.Steps /= int64(threads)
		}
		gain := 0.0
		done.Stalled = true
		closers := r.deal(threads, left, aim.MaxMachines, stream)
		if aim.History != nil {
			closers[0].history = aim.History
		}
		if first, others := closers[0], l.MachinesUsed()-len(closers[0].partners); aim.Report != nil {
			first.report = func() {
				aim.Report(done.Steps+int64(threads)*first.steps, others+len(first.partners), done.Gain+first.gain)
			}
		}
		runAll(closers, aim.MaxPatience, aim.Gain-done.Gain)
		for _, w := range closers {
			done.Steps, gain, done.Stalled = done.Steps+w.steps, gain+w.gain, done.Stalled && w.hasBudget()
		}
		done.Gain += gain
		if threads == 1 || done.Gain >= aim.Gain || epoch+1 >= c.Params.Epochs {
			return done
		}
		if gain == 0 {
			threads = 1
		}
	}
}

// deal divides the machines at random among n closers.
func (r *run) deal(n int, b budget.Budget, maxMachines int, stream *random.Stream) []*closer {
	groups, usable := make([][]model.MachineID, n), make([][]model.MachineID, n)
	shard := make([]int, len(r.machines))
	dealt := r.l.Problem.MachineIDs()
	random.Shuffle(stream, dealt)
	for k, m := range dealt {
		shard[m], groups[k%n] = k%n, append(groups[k%n], m)
		r.machines[m].partner, r.machines[m].bundles = false, nil
	}
	for _, m := range r.Machines {
		usable[shard[m]] = append(usable[shard[m]], m)
	}
	shards, closers := r.l.Split(groups, stream), make([]*closer, n)
	for k := range closers {
		closers[k] = newCloser(newWorker(r, shards[k], b, stream.Split()), usable[k], r.Objective.Price, 1/float64(n))
		closers[k].maxMachines = maxMachines
	}
	return closers
}

// runAll runs the first closer on this goroutine, and the others beside it.
func runAll(closers []*closer, maxPatience int64, enough float64) {
	run := func(c *closer) { c.run(maxPatience, func() bool { return c.gain >= enough }) }
	var running sync.WaitGroup
	for _, c := range closers[1:] {
		running.Go(func() { run(c) })
	}
	run(closers[0])
	running.Wait()
	for _, c := range closers {
		c.shard.Settle()
	}
}

// Shrink closes machines, whatever that costs, until at most maxMachines are in use or it can close no more. It returns the steps that it made.
func Shrink(ctx context.Context, l *migrate.Ledger, c Config, maxMachines int, stream *random.Stream) (steps int64) {
	if l.MachinesUsed() <= maxMachines {
		return 0
	}
	w := newWorker(newRun(ctx, l, c), l.Whole(stream), c.Budget, stream.Split())
	shrinker := newCloser(w, c.Machines, func(model.MachineID) float64 { return 1 }, 1)
	shrinker.required, w.excessWeight = true, c.Params.RequiredExcessWeight
	shrinker.run(c.Budget.Steps, func() bool { return l.MachinesUsed() <= maxMachines })
	return w.steps
}
