package split

import (
	"cmp"
	"slices"
)

// remainders holds, by part, the fractions lost to rounding so far. Leftover units go to the largest remainders, which carry
// over from one limit to the next. Many small limits are thus divided in proportion too, and do not all go to the largest
// part.
type remainders []float64

// apportion divides a limit among the parts. It first raises their shares to each list of needs in turn, as far as the limit
// allows, and then divides the rest in proportion to the weights.
func (r remainders) apportion(limit int, weights []int, needs ...[]int) []int {
	shares, deficits := make([]int, len(r)), make([]int, len(r))
	for _, need := range needs {
		for k := range deficits {
			deficits[k] = max(0, need[k]-shares[k])
		}
		given := min(limit, sum(deficits))
		r.distribute(shares, given, deficits)
		limit -= given
	}
	r.distribute(shares, limit, weights)
	return shares
}

// distribute adds amount to the shares in proportion to the weights, by the largest remainder method.
func (r remainders) distribute(shares []int, amount int, weights []int) {
	total, left := sum(weights), amount
	if total == 0 {
		return
	}
	var rounded []int
	for k, weight := range weights {
		shares[k], left = shares[k]+amount*weight/total, left-amount*weight/total
		if lost := amount * weight % total; lost > 0 {
			r[k], rounded = r[k]+float64(lost)/float64(total), append(rounded, k)
		}
	}
	slices.SortStableFunc(rounded, func(a, b int) int { return cmp.Compare(r[b], r[a]) })
	for _, k := range rounded[:left] {
		shares[k]++
		r[k]--
	}
}

func sum(counts []int) (total int) {
	for _, n := range counts {
		total += n
	}
	return total
}
