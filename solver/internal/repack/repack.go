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
	"place/internal/random"
	"place/model"
	"place/solver/internal/jobs"
)

const (
	// The temperature falls geometrically from hot to cold, in units of a mean piece's value.
	hot, cold = 0.04, 0.005
	// epochs is how often the values and windows change. More track the hosts better, but synchronize the workers more often.
	epochs = 200
	// leastMoves is the fewest moves that are worth loading a host's day. A host that is due fewer is visited less often.
	leastMoves = 16
	// idlePieces is added to a host's pieces when moves are shared out, so that an empty one can fill.
	idlePieces = 8
	// leastPerWorker is the fewest hosts that are worth a thread.
	leastPerWorker = 16
	// mostPieces bounds the memory, at 12 bytes each. Beyond it the list schedule stands.
	mostPieces = 20_000_000
	// finishing is the time that building the final schedule takes, as a multiple of the time to set up the run.
	finishing = 16
	// leftoverGrace is how long the leftover pieces may take to insert, before Run falls back on the list schedule.
	leftoverGrace = 3 * time.Second

	// A move takes about as long as stepsPerMove of the annealer's steps. More than mostMoves for each piece gain little.
	stepsPerMove = 32
	mostMoves    = 3000
)

// Config describes a run.
type Config struct {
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
	if cpu, _ := p.JobLoad(); cpu == 0 || pieces > mostPieces {
		return 0
	}
	return pieces
}

// Saturation is the number of steps beyond which a run on this many pieces gains little.
func Saturation(pieces int64) int64 { return pieces * mostMoves * stepsPerMove }

type repacker struct {
	p          *model.Problem
	rules      model.RuleSet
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
	r := newRepacker(site, from, stream)
	r.setFirstValues(config.Price)
	config.Budget = config.Budget.Sooner(finishing * time.Since(started))
	if config.Budget.Spent(started, 0) >= 1 {
		return from
	}
	r.anneal(ctx, config)
	// A run that is limited only by steps must be reproducible, so it has no time limit for the leftovers.
	overdue := time.Now().Add(leftoverGrace)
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

func newRepacker(site *jobs.Site, from *jobs.Schedule, stream *random.Stream) *repacker {
	p := site.Problem
	r := &repacker{
		p: p, rules: site.Rules, kernel: site.Kernel, random: stream, tasks: newTasks(site), successors: p.Successors(),
		allPieces: Pieces(p), online: site.Online, pooled: make([]int32, len(p.Tasks)),
	}
	r.catalog = newCatalog(r.tasks, p.Minutes()+kernel.Margin)
	r.hosts, r.open = newHosts(site, from)
	r.spares = float64(r.open - r.online)
	return r
}

func (r *repacker) anneal(ctx context.Context, config Config) {
	workers := make([]*worker, max(1, min(config.Threads, r.open/leastPerWorker)))
	for k := range workers {
		workers[k] = r.newWorker()
	}
	fewest, most := float64(r.allPieces)/50, float64(config.Budget.Steps)/stepsPerMove/epochs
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
		r.temperature = float32(hot * math.Pow(cold/hot, spent) * r.price * r.load / float64(r.allPieces))
		r.redrawWindows()
		r.catalog.update(r.tasks)
		r.epoch(workers, moves)
		r.resize(r.revalue(spent))

		steps += 1 + int64(moves*stepsPerMove)
		if config.Report != nil {
			config.Report(steps)
		}
		if end := config.Budget.Deadline; !end.IsZero() {
			// Aim at `epochs` epochs, but keep at least `fewest` moves: if an epoch's overhead dominates, fewer would save no time.
			wanted := moves * math.Sqrt(end.Sub(started).Seconds()/epochs/max(time.Since(began).Seconds(), 1e-9))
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
	perPiece := moves / float64(r.allPieces+idlePieces*int64(r.open))
	var running errgroup.Group
	for k, w := range workers {
		running.Go(func() error {
			for _, at := range order[k*len(order)/n : (k+1)*len(order)/n] {
				w.visit(at, perPiece*float64(len(r.hosts[at].pieces)+idlePieces))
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
