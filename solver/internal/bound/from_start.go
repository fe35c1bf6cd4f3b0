package bound

import (
	"context"
	"math"
	"time"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/floats"

	"place/internal/budget"
	"place/internal/objective"
	"place/internal/params"
	"place/model"
)

// FromStart is a cost, in the fleet's unit, that no valid plan goes below. Unlike Find it knows where the instances start, and so max-moves,
// pins and cordons. It is at least options.Proven. It is not tried if the policy holds few instances in place, or if there is no excess cost,
// where WholeMachines proves as much.
//
// Each machine keeps some of its own instances, whole. What moves, and the jobs, are a fluid. The constraints
// that link the machines go into the objective, with Lagrange multipliers:
//
//	λ    ≥ 0     at most max-moves instances move
//	θ[r] ≥ 0     the jobs get their mean load J[r]
//	π[j] ≥ θ[r]  what the moved instances need in row j is taken in by some machine
//
// The rest separates by machine. One pays λ + π·d for each instance that it sheds, whose demand is d. It is then either unused, or it pays its
// cost and sells room to the jobs at θ, or it counts one more instance in its excess weight and sells room at π:
//
//	L = Σ_m min over those choices + Σ_r θ[r] · J[r] − λ · max-moves
//
// L is a lower bound for any such multipliers. They are found by column generation: L-BFGS maximizes a smoothed L over
// a few choices for each machine, and a search of each machine then finds better choices and proves L.
func FromStart(ctx context.Context, p *model.Problem, o *objective.Objective, options Options) float64 {
	tunables := &options.Params.FromStart
	if ctx.Err() != nil || !hasExcess(o) || !holdsInPlace(p, tunables.MinHeld) {
		return options.Proven
	}
	x := newStartRelaxation(p, o, tunables, options.Threads)
	duals, gradient := x.firstDuals(), make([]float64, x.dualCount())
	best, soft := options.Proven, tunables.FirstSoftness
	rounds := max(tunables.MinRounds, min(options.Evaluations/tunables.EvaluationsPerRound, tunables.MaxRounds))
	for round := 0; ; round++ {
		started := time.Now()
		best = higher(best, o.Unit*x.prove(ctx, duals))
		// A fit takes at least as long as a proof, and must leave the time for the next.
		proving := time.Since(started)
		deadline := budget.Budget{Deadline: options.Deadline}.Sooner(proving).Deadline
		if ctx.Err() != nil || round == rounds || !deadline.IsZero() && time.Until(deadline) < proving {
			return best
		}
		ascent{
			params: options.Params, duals: duals, gradient: gradient, scales: x.scales(), most: tunables.Evaluations, deadline: deadline,
			evaluate: func() float64 { return x.smoothed(duals, gradient, soft) }, improved: func() {},
		}.run(ctx, soft/100)
		// More choices only lower L, so the next proof gives at most what these do without smoothing.
		const sharp = 1e-6
		if o.Unit*x.smoothed(duals, gradient, sharp) <= best*(1+tunables.Convergence) {
			return best
		}
		soft *= tunables.Sharpening
	}
}

// holdsInPlace reports whether max-moves, pins or cordons bear on at least a share of the instances.
func holdsInPlace(p *model.Problem, share float64) bool {
	held, eligible := 0, p.Eligible()
	for i, inst := range p.Instances {
		if inst.Home != model.NoMachine && (eligible.Pinned(model.InstanceID(i)) || eligible.Statuses[inst.Home] == model.Cordoned) {
			held++
		}
	}
	held = max(held, len(p.Instances)-p.Policy.MaxMoves.Cap(len(p.Instances)))
	return held > 0 && float64(held) >= share*float64(len(p.Instances))
}

// startRelaxation is the problem that FromStart solves.
type startRelaxation struct {
	p         *model.Problem
	objective *objective.Objective
	params    *params.FromStart
	threads   int
	rows      []row
	cpuRows   int
	hosts     []host
	// The instances that cannot stay where they are: how many, and what they need by row.
	required      int
	requiredNeeds []float64
	maxMoves      int
	jobLoad       [model.Memory + 1]float64
	unitScale     []float64 // by resource: turns a dual, which is for a large machine's capacity, into the price of one unit
}

func newStartRelaxation(p *model.Problem, o *objective.Objective, tunables *params.FromStart, threads int) *startRelaxation {
	x := &startRelaxation{p: p, objective: o, params: tunables, maxMoves: p.Policy.MaxMoves.Cap(len(p.Instances))}
	x.cpuRows = min(p.Slots, max(tunables.MinCPURows, min(tunables.MaxCPURows, tunables.MachineRows/len(p.Machines))))
	x.rows = newRows(p, x.cpuRows, 1)
	for r := range p.Resources() {
		x.unitScale = append(x.unitScale, inverse(p.LargestUsual(r).Float()))
	}
	if o.Jobs {
		x.jobLoad[model.CPU], x.jobLoad[model.Memory] = p.JobLoad()
	}
	x.addHosts()
	const leastHosts = 256 // the fewest that are worth a thread
	x.threads = max(1, min(threads, len(x.hosts)/leastHosts))
	return x
}

// inParallel gives each thread a fixed share of the hosts, and returns the threads' results in order.
func inParallel[Result any](x *startRelaxation, work func(hosts []host) Result) []Result {
	results := make([]Result, x.threads)
	var running errgroup.Group
	for t := range results {
		running.Go(func() error {
			results[t] = work(x.hosts[t*len(x.hosts)/x.threads : (t+1)*len(x.hosts)/x.threads])
			return nil
		})
	}
	_ = running.Wait() // the work cannot fail
	return results
}

// prove returns L at the duals, or 0 if ctx ends first. The hosts keep the good choices that it finds.
func (x *startRelaxation) prove(ctx context.Context, duals []float64) float64 {
	p := x.prices(duals)
	sums := inParallel(x, func(hosts []host) (sum float64) {
		s := newShedding(x, p)
		for k := 0; k < len(hosts) && ctx.Err() == nil; k++ {
			h := &hosts[k]
			sum += h.copies * (s.least(ctx, h) - margin*h.magnitude(x, p))
		}
		return sum
	})
	if ctx.Err() != nil {
		return 0
	}
	rest := x.rest(p)
	return rest + floats.Sum(sums) - margin*(math.Abs(rest)+2*p.move*float64(len(x.p.Instances)))
}
