// Package repack makes a job schedule cheaper by fitting its pieces closer into the machines' valleys.
//
// A small part of the pieces lies in a pool, and each task has a value. Each host
// anneals on its own, trading its pieces for the pool's, to earn the most value less its
// excess. Values rise for tasks that are left lying, and what lies there at the end is sold off.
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
	// The temperature falls from hot to cold, in the value of a mean piece.
	hot, cold = 0.04, 0.005
	// epochs is how often the values and windows change. More follow the hosts better, with more waiting.
	epochs = 200
	// leastMoves on a host are worth laying out its day. If it is due fewer, it is visited less often.
	leastMoves = 16
	// idlePieces is added to a host's pieces when moves are shared out, so that an empty one can fill.
	idlePieces = 8
	// leastPerWorker is the fewest hosts that are worth a thread.
	leastPerWorker = 16
	// mostPieces bounds the memory, at 12 bytes each. Beyond it the list schedule stands.
	mostPieces = 20_000_000
	// Putting a schedule together takes about so many times as long as taking one apart.
	finishing = 16
	// saleGrace is how long the last pieces may take to place, before the list schedule stands.
	saleGrace = 3 * time.Second

	// A move takes about as long as stepsPerMove of the annealer's, and more than mostMoves for each piece hardly pay.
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

// Saturation is the most steps that pay on so many pieces.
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
	load       float64 // the sum of their areas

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
	// Only a run in steps, which must repeat, may take as long over the sale as it needs.
	overdue := time.Now().Add(saleGrace)
	giveUp := func() bool {
		return (ctx.Err() != nil || !config.Budget.Deadline.IsZero()) && time.Now().After(overdue)
	}
	if !r.settle(giveUp) {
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

		if steps += 1 + int64(moves*stepsPerMove); config.Report != nil {
			config.Report(steps)
		}
		if end := config.Budget.Deadline; !end.IsZero() {
			// Where the rest of an epoch takes most of its time, fewer moves would only starve the hosts.
			wanted := moves * math.Sqrt(end.Sub(started).Seconds()/epochs/max(time.Since(began).Seconds(), 1e-9))
			moves = min(max(wanted, fewest), most)
		}
	}
}

// epoch deals the hosts and the pool among the workers, who share nothing until it ends.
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
