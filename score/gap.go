package score

import "math"

// Decimals is how many decimals show a cost in brief, whatever the unit of the prices: two, or below 1
// enough for three significant digits. It is at most six, because a price has no more.
func Decimals(cost float64) int {
	decimals := 2
	for cost > 0 && decimals < 6 && cost < math.Pow10(2-decimals) {
		decimals++
	}
	return decimals
}

// RoundDown cuts a lower bound to Decimals(bound) decimals, so that it stays true.
func RoundDown(bound float64) float64 {
	scale := math.Pow10(Decimals(bound))
	digits := math.Round(scale * bound) // Floor would lose a digit where the product falls just short, as 100 × 1.15 does
	if digits/scale > bound {
		digits--
	}
	return digits / scale
}

// Rounding is the relative error that sums of costs in float64 are allowed.
const Rounding = 1e-10

// Optimal reports whether a cost meets a lower bound, apart from the rounding of float64 sums.
func Optimal(cost, bound float64) bool {
	return cost <= bound*(1+Rounding)
}

// Gap is by how many percent a cost can be above the optimum, rounded up to two decimals.
// It is 0 only if the cost is Optimal, and infinite if the bound is 0 and the cost is not.
func Gap(cost, bound float64) float64 {
	const noise = 1e-6 // in the last digit, so that a gap of exactly 1% is not shown as 1.01%
	if Optimal(cost, bound) {
		return 0
	}
	return max(1, math.Ceil(10_000*(cost/bound-1)-noise)) / 100
}
