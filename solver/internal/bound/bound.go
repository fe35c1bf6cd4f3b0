// Package bound proves a cost that no valid plan can go below, and finds the
// prices that guide the search. It is a Lagrangian relaxation: see docs/solver.md.
package bound

import (
	"context"
	"math"
	"time"

	"place/internal/budget"
	"place/internal/kernel"
	"place/model"
)

// Options say how long to raise the bound. It is true whenever that stops.
type Options struct {
	Evaluations int       // the most to make
	Deadline    time.Time // none if zero; only the end of ctx cuts short a Rough fit
	Threads     int       // at least 1
	Kernel      kernel.Kernel
}

const (
	// Rough is the fewest evaluations that give a useful guide.
	Rough = leastStages * rough
	// Thorough is so many that more raise the bound very little.
	Thorough = 3000
)

// Result is a lower bound, and what its prices say about a good plan.
type Result struct {
	Value float64
	Guide *Guide
}

// The fit starts on a very smooth problem, which is quick to solve, and sharpens it in stages.
const (
	firstSoftness = 0.1 // in machines, for an instance that fills one
	sharpening    = 0.3
	leastStages   = 4
	mostStages    = 7
	// leastPerStage is the fewest evaluations in which a stage gets far enough for the next to pay.
	leastPerStage = 100
	// guideStage is where the guide is taken. Sharper prices bound better, but guide no better.
	guideStage = 2
)

// Find raises the bound until the options' limits, or the end of ctx. Every instance must fit some machine.
func Find(ctx context.Context, p *model.Problem, rules model.RuleSet, options Options) *Result {
	x := relax(p, rules)
	f := newFit(x, newMarket(x, options.Kernel, options.Threads))
	f.evaluate(firstSoftness)
	evaluations := options.Evaluations
	if !options.Deadline.IsZero() {
		started := time.Now()
		f.evaluate(firstSoftness) // again, now that its memory is mapped
		evaluations = min(evaluations, int(time.Until(options.Deadline)/(1+time.Since(started))))
	}

	result := &Result{Value: x.leastMachines()}
	stages := max(leastStages, min(evaluations/leastPerStage, mostStages))
	jobs := x.jobLoad[model.CPU]
	for stage := range stages {
		deadline := budget.Within(options.Deadline, 1/float64(stages-stage))
		x.jobLoad[model.CPU] = jobs
		if stage > 0 && stage <= guideStage {
			x.jobLoad[model.CPU] += f.waste(jobs)
		}
		f.improve(ctx, firstSoftness*math.Pow(sharpening, float64(stage)), options.Evaluations/stages, deadline)
		if stage == guideStage {
			result.Guide = f.guide()
		}
	}
	if proven := x.certify(f.knobs); proven > result.Value {
		result.Value = proven
	}
	return result
}
