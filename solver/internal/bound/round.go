package bound

import (
	"math"

	"place/internal/lanes"
	"place/internal/objective"
	"place/internal/params"
	"place/model"
)

// RoundUp raises a lower bound on the sum of the prices of the machines in use, in the fleet's unit, to the next sum
// that whole machines could have: a multiple of the greatest common divisor of their prices.
// The result equals score.Cost.Prices.Float() for a plan that meets it.
func RoundUp(p *model.Problem, priceSum float64) float64 { return roundUp(priceStep(p), priceSum) }

// priceStep divides the price of every machine in service.
func priceStep(p *model.Problem) (step model.Amount) {
	for _, m := range p.InService() {
		step = lanes.GCD(step, p.Machines[m].Price)
	}
	return step
}

func roundUp(step model.Amount, priceSum float64) float64 {
	const rounding = 1e-9 // a sum that is this little above a multiple may be so only through rounding
	const most = 4e12     // above any fleet's prices, and within an Amount
	if step == 0 || priceSum <= 0 {
		return 0
	}
	return (step * model.Amount(math.Ceil(min(priceSum, most)*(1-rounding)/step.Float()))).Float()
}

// hasExcess reports whether a machine can cost more than its price.
func hasExcess(o *objective.Objective) bool { return o.TargetCPU < 1 && o.Weight(1, 1) > 0 }

// toWholeMachines tries to raise a bound on the cost that falls just short of T, the next sum of prices that whole machines could have.
// A fit never quite converges, and so could not otherwise show that a plan of cost T is optimal.
//
// A plan whose prices add up to P < T has P ≤ T − step. If prove gives L for the cost P + excess/(1 + κ), that plan costs
//
//	P + excess ≥ (1 + κ)·L − κ·P ≥ (1 + κ)·L − κ·(T − step)
//
// which is above T if L too falls only just short of it.
func toWholeMachines(p *model.Problem, o *objective.Objective, value float64, tunables *params.Bound, prove func(*objective.Objective) float64) float64 {
	step, kappa := priceStep(p), tunables.ExcessDiscount
	whole := roundUp(step, value)
	if whole <= value || whole-value > kappa*step.Float()/2 || whole > tunables.MaxRoundedMachines*o.Unit {
		return value
	}
	discounted := *o
	discounted.Penalty, discounted.PerInstance = o.Penalty/(1+kappa), o.PerInstance/(1+kappa)
	withFewer := (1+kappa)*prove(&discounted) - kappa*(whole-step.Float())
	return max(value, min(whole, withFewer*(1-margin)))
}
