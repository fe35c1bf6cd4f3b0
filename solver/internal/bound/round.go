package bound

import (
	"math"

	"place/internal/lanes"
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
	if step == 0 || priceSum <= 0 {
		return 0
	}
	return (step * model.Amount(math.Ceil(priceSum*(1-rounding)/step.Float()))).Float()
}
