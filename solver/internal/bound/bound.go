// Package bound proves a cost that no valid plan can go below, and finds the dual prices that guide the search.
// It has three relaxations. WholeMachines and FromStart know the policy. Find gives the guide, and is described here.
//
// It relaxes the problem: there are no interference rules or migration, jobs are a fluid, and the machines
// of a class (one shape, and least to most instances each) share their load freely. Three sets of
// constraints then move into the objective, with Lagrange multipliers:
//
//	π[c,j] ≥ θ[r]  the load of class c fits its machines in row j, which is resource r over part of the day
//	θ[r]   ≥ 0     the jobs get their mean load J[r]
//	μ[s]   ≥ 0     each machine m of shape s is used at most once, for premium[m] above the lowest price[s] (the supply dual)
//
// The rest separates by machine and by instance. A machine of class c and shape s chooses its utilization u
// in each row. Its surplus, the negative of its reduced cost, is credited to its instances:
//
//	surplus[c] = Σ_j part[j] · max_u (π[c,j]·capacity[s,j]·u − Weight(price[s], least[c])·Excess(u)) − price[s] − μ[s]
//	credit[c]  = max(surplus[c]/least[c], surplus[c]/most[c])
//
// Here part[j] is the row's share of the day, and only CPU rows have the Excess term.
// μ[s] is kept so high that a machine that runs only jobs has no surplus. Each of the n[a] instances of app a,
// with mean demand d[a,j], then chooses the cheapest class that it fits (the pricing subproblem):
//
//	L = Σ_a n[a] · min_c (Σ_j π[c,j]·part[j]·d[a,j] − credit[c]) + Σ_r θ[r]·J[r] − Σ_m max(0, μ[s] − premium[m])
//
// L is a lower bound for any such multipliers. Find maximizes a smoothed L by L-BFGS, and
// then evaluates L itself at the best multipliers found.
package bound

import (
	"context"
	"math"
	"time"

	"place/internal/budget"
	"place/internal/kernel"
	"place/internal/objective"
	"place/internal/params"
	"place/model"
)

// Options limit the work spent on raising the bound. It is valid whenever that stops.
type Options struct {
	Params      *params.Bound
	Evaluations int       // the most evaluations of the dual function
	Deadline    time.Time // none if zero; the first Rough evaluations ignore it, and stop only with ctx
	Threads     int       // at least 1
	Kernel      kernel.Kernel
	// Proven is a bound that is known already, in the fleet's unit. The work ends once it plainly cannot pass that, and has a guide.
	Proven float64
}

// Result is a lower bound, and what its prices say about a good plan.
type Result struct {
	Value float64 // in the unit of the fleet's prices
	Guide *Guide
}

// Find raises the bound until the options' limits, or the end of ctx. Every instance must fit some machine.
func Find(ctx context.Context, p *model.Problem, o *objective.Objective, options Options) *Result {
	result := maximize(ctx, p, o, options)
	result.Value = toWholeMachines(p, o, result.Value, options.Params, func(discounted *objective.Objective) float64 {
		options.Proven = 0
		return maximize(ctx, p, discounted, options).Value
	})
	return result
}

func maximize(ctx context.Context, p *model.Problem, o *objective.Objective, options Options) *Result {
	x := relax(p, o, options.Params)
	f := newFit(x, newSubproblem(x, options.Kernel, options.Threads))
	f.evaluate(x.params.FirstSoftness)
	evaluations := options.Evaluations
	if !options.Deadline.IsZero() {
		started := time.Now()
		f.evaluate(x.params.FirstSoftness) // again, now that its memory is mapped
		evaluations = min(evaluations, int(time.Until(options.Deadline)/(1+time.Since(started))))
	}

	result, last := &Result{}, 0.0
	stages := max(x.params.MinStages, min(evaluations/x.params.StageEvaluations, x.params.MaxStages))
	jobs := x.jobLoad[model.CPU]
	for stage := range stages {
		deadline := budget.Within(options.Deadline, 1/float64(stages-stage))
		x.jobLoad[model.CPU] = jobs
		if stage > 0 && stage <= x.params.GuideStage {
			x.jobLoad[model.CPU] += f.waste(jobs)
		}
		value := o.Unit * f.improve(ctx, x.params.FirstSoftness*math.Pow(x.params.Sharpening, float64(stage)), options.Evaluations/stages, deadline)
		if stage == x.params.GuideStage {
			result.Guide = f.guide()
		}
		// Each stage gains about Sharpening times what the last did, so all that follow gain less than this one.
		if stage >= x.params.GuideStage && value+math.Abs(value-last) <= options.Proven {
			break
		}
		last = value
	}
	x.jobLoad[model.CPU] = jobs
	result.Value = higher(options.Proven, o.Unit*x.certify(f.duals))
	if !hasExcess(o) {
		result.Value = max(result.Value, RoundUp(p, result.Value))
	}
	return result
}
