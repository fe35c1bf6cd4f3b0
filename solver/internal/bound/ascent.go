package bound

import (
	"context"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/optimize"

	"place/internal/params"
)

// ascent maximizes a smooth function of duals that are all 0 or more, by L-BFGS.
// Each dual is the scaled square of a free variable, which keeps it from going below 0.
type ascent struct {
	params          *params.Bound
	duals, gradient []float64
	scales          []float64      // by dual: the preconditioner
	evaluate        func() float64 // the function at duals; it sets gradient
	improved        func()         // is called after each evaluation that is the best so far

	// It makes up to `most` evaluations, and heeds the deadline only after `least`.
	least, most int
	deadline    time.Time
}

// run starts a little above the duals, because at 0 the gradient of a square vanishes. It leaves them at the best found.
func (a ascent) run(ctx context.Context, above float64) {
	start := make([]float64, len(a.duals))
	for k, dual := range a.duals {
		start[k] = math.Sqrt((dual + above) / a.scales[k])
	}
	best, highest, made := slices.Clone(a.duals), math.Inf(-1), 0
	problem := optimize.Problem{
		Func: func(roots []float64) float64 {
			for k, root := range roots {
				a.duals[k] = a.scales[k] * root * root
			}
			value := a.evaluate()
			made++
			if value > highest {
				highest = value
				copy(best, a.duals)
				a.improved()
			}
			return -value
		},
		Grad: func(gradient, roots []float64) { // this line search asks for it only right after Func
			for k, root := range roots {
				gradient[k] = -2 * a.scales[k] * root * a.gradient[k]
			}
		},
		Status: func() (optimize.Status, error) {
			if made >= a.least && !a.deadline.IsZero() && time.Now().After(a.deadline) {
				return optimize.RuntimeLimit, nil
			}
			return optimize.NotTerminated, ctx.Err()
		},
	}
	settings := &optimize.Settings{FuncEvaluations: a.most, Converger: &optimize.FunctionConverge{Relative: a.params.Convergence, Iterations: a.params.Memory}}
	// An error says only that ctx has ended, or that rounding hides any further gain.
	_, _ = optimize.Minimize(problem, start, settings,
		&optimize.LBFGS{Store: a.params.Memory, Linesearcher: &optimize.MoreThuente{DecreaseFactor: 1e-4, CurvatureFactor: 0.9}})
	copy(a.duals, best)
}
