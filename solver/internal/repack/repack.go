// Package repack makes a job schedule cheaper by packing its pieces more tightly into the machines' valleys.
//
// It decomposes the problem by host. Each task has a value, the Lagrange multiplier of the constraint that all
// its pieces run, and a few pieces are kept unassigned in a pool. Each host anneals on its own, by ruin and
// recreate against the pool, to maximize
//
//	Σ value of its pieces − its excess cost
//
// Between epochs, the value of a task with too many pieces in the pool rises. The pieces that are
// left in the pool at the end are inserted greedily.
package repack

import (
	"context"
	"math"
	"time"

	"golang.org/x/sync/errgroup"

	"place/internal/budget"
	"place/internal/kernel"
	"place/internal/objective"
	"place/internal/params"
	"place/internal/random"
	"place/model"
	"place/solver/internal/jobs"
)

// maxPieces bounds the memory, at 12 bytes each. Beyond it the list schedule stands.
const maxPieces = 20_000_000

// Config describes a run.
type Config struct {
	Params  *params.Repack
	Budget  budget.Budget
	Threads int
	// Price is a first guess at what one more unit of CPU all day would cost.
	Price float64
	// Report, if set, is called after each epoch with the steps made so far.
	Report func(steps int64)
}

// Pieces is how many pieces a run would work on: none if there are too many.
func Pieces(p *model.Problem) int64 {
	pieces := int64(p.Pieces())
	if cpu, _ := p.JobLoad(); cpu == 0 || pieces > maxPieces {
		return 0
	}
	return pieces
}

// Saturation is the number of steps beyond which a run on this many pieces gains little.
func Saturation(pieces int64, tunables *params.Repack) int64 {
	return pieces * tunables.MaxMovesPerPiece * tunables.StepsPerMove
}

type repacker struct {
	p          *model.Problem
	objective  *objective.Objective
	params     *params.Repack
	kernel     kernel.Kernel
	random     *random.Stream
	tasks      []task
	successors [][]model.TaskID
	catalog    *catalog
	allPieces  int64
	load       float64 // the sum of all pieces' areas

	hosts  []host // those with instances, then the spare ones in the order to open them
	online int
	open   int     // hosts that take pieces
	spares float64 // open − online, before rounding

	pooled      []int32 // by task
	price       float64 // the mean value for one unit of area
	temperature float32
}

// Run returns the cheaper of a schedule and what repacking makes of it, until the budget or ctx ends.
func Run(ctx context.Context, site *jobs.Site, from *jobs.Schedule, config Config, stream *random.Stream) *jobs.Schedule {
	started := time.Now()
	if Pieces(site.Problem) == 0 || ctx.Err() != nil || config.Budget.Spent(started, 0) >= 1 {
		return from
	}
	r := newRepacker(site, from, config.Params, stream)
	r.setFirstValues(config.Price)
	config.Budget = config.Budget.Sooner(r.params.FinishRatio * time.Since(started))
	if config.Budget.Spent(started, 0) >= 1 {
		return from
	}
	r.anneal(ctx, config)
	// A run that is limited only by steps must be reproducible, so it has no time limit for the leftovers.
	overdue := time.Now().Add(r.params.Leftovers.Grace)
	giveUp := func() bool {
		return (ctx.Err() != nil || !config.Budget.Deadline.IsZero()) && time.Now().After(overdue)
	}
	if !r.insertLeftovers(giveUp) {
		return from
	}
	if s := r.schedule(); s.Cost < from.Cost {
		return s
	}
	return from
}

func newRepacker(site *jobs.Site, from *jobs.Schedule, tunables *params.Repack, stream *random.Stream) *repacker {
	p := site.Problem
	r := &repacker{
		p: p, objective: site.Objective, params: tunables, kernel: site.Kernel, random: stream, tasks: newTasks(site, tunables.SizesPerDoubling), successors: p.Successors(),
		allPieces: Pieces(p), online: site.Online, pooled: make([]int32, len(p.Tasks)),
	}
	r.catalog = newCatalog(r.tasks, p.Minutes()+kernel.Margin)
	r.hosts, r.open = newHosts(site, from)
	r.spares = float64(r.open - r.online)
	return r
}

func (r *repacker) anneal(ctx context.Context, config Config) {
	workers := make([]*worker, max(1, min(config.Threads, r.open/r.params.MinHostsPerWorker)))
	for k := range workers {
		workers[k] = r.newWorker()
	}
	fewest, most := float64(r.allPieces)/50, float64(config.Budget.Steps)/float64(r.params.StepsPerMove)/r.params.Epochs
	moves := most
	if !config.Budget.Deadline.IsZero() {
		moves = min(fewest, most) // until an epoch has been timed
	}
	started, steps := time.Now(), int64(0)
	for ctx.Err() == nil {
		began, spent := time.Now(), config.Budget.Spent(started, steps)
		if spent >= 1 {
			break
		}
		r.temperature = float32(r.params.Hot * math.Pow(r.params.Cold/r.params.Hot, spent) * r.price * r.load / float64(r.allPieces))
		r.redrawWindows()
		r.catalog.update(r.tasks)
		r.epoch(workers, moves)
		r.resize(r.revalue(spent))

		steps += 1 + int64(moves*float64(r.params.StepsPerMove))
		if config.Report != nil {
			config.Report(steps)
		}
		if end := config.Budget.Deadline; !end.IsZero() {
			// Aim at Epochs epochs, but keep at least `fewest` moves: if an epoch's overhead dominates, fewer would save no time.
			wanted := moves * math.Sqrt(end.Sub(started).Seconds()/r.params.Epochs/max(time.Since(began).Seconds(), 1e-9))
			moves = min(max(wanted, fewest), most)
		}
	}
}

// epoch divides the hosts and the pool among the workers, which share nothing until it ends.
func (r *repacker) epoch(workers []*worker, moves float64) {
	order, n := r.shuffledHosts(), len(workers)
	for id, pooled := range r.pooled {
		first := r.random.Below(n)
		for k, w := range workers {
			w.pool.count[id] = 0
			w.pool.add(model.TaskID(id), r.tasks[id].rank, (pooled+int32((first+k)%n))/int32(n))
		}
	}
	perPiece := moves / float64(r.allPieces+int64(r.params.IdlePieces*r.open))
	var running errgroup.Group
	for k, w := range workers {
		running.Go(func() error {
			for _, at := range order[k*len(order)/n : (k+1)*len(order)/n] {
				w.visit(at, perPiece*float64(len(r.hosts[at].pieces)+r.params.IdlePieces))
			}
			return nil
		})
	}
	_ = running.Wait() // a worker cannot fail

	clear(r.pooled)
	for _, w := range workers {
		for id, count := range w.pool.count {
			r.pooled[id] += count
		}
	}
}

func (r *repacker) shuffledHosts() []int {
	order := make([]int, r.open)
	for k := range order {
		order[k] = k
	}
	random.Shuffle(r.random, order)
	return order
}
