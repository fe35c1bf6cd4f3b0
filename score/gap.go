package score

import "math"

// RoundDown cuts a lower bound to two decimals, so that it stays true.
func RoundDown(bound float64) float64 { return math.Floor(100*bound) / 100 }

// Gap is by how many percent a cost can be above the optimum, rounded up to two decimals.
// It is infinite if the bound is 0 and the cost is not.
func Gap(cost, bound float64) float64 {
	const noise = 1e-6 // in the last digit, so that a plan that meets its bound says 0
	if cost <= bound {
		return 0
	}
	return max(0, math.Ceil(10_000*(cost/bound-1)-noise)/100)
}
