package kernel

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// whole draws small whole numbers, so that no sum is rounded.
func whole(r *rand.Rand, n int) (v []float32) {
	for range n {
		v = append(v, float32(r.IntN(4)))
	}
	return v
}

func TestWeightedOverloadSumsTheLanesThatAreShort(t *testing.T) {
	eachKernel(t, func(t *rapid.T, k Kernel, r *rand.Rand, n int) {
		room, demand, flat, weights := vector(r, n, -3, 9), vector(r, n, -5, 9), vector(r, n, 0, 3), whole(r, n)
		var want float32
		for lane, weight := range weights {
			if short := demand[lane] - room[lane]; short > 0 {
				want += weight * float32(short+flat[lane])
			}
		}
		require.InDelta(t, want, k.WeightedOverload(room, demand, flat, weights), 0)
	})
}

func TestNextGiveFindsEveryExchangeBelowTheLimit(t *testing.T) {
	eachKernel(t, func(t *rapid.T, k Kernel, r *rand.Rand, _ int) {
		rows := 1 + r.IntN(11)
		x := Exchanges{
			A: vector(r, rows*BundleRow, -3, 9), B: vector(r, rows*BundleRow, -3, 9), WeightsA: whole(r, rows), WeightsB: whole(r, rows), Flat: vector(r, rows, 0, 3),
			GiveCosts: whole(r, r.IntN(Lanes+1)), TakeMoves: whole(r, Lanes), MovePenalty: 2, Limit: float32(r.IntN(10*rows)) + 0.5,
		}
		want, got := map[[2]int]float32{}, map[[2]int]float32{}
		for give, giveCost := range x.GiveCosts {
			for take, moves := range x.TakeMoves {
				cost := giveCost + x.MovePenalty*moves
				for row, flat := range x.Flat {
					at := row * BundleRow
					if short := x.B[at+take] - x.A[at+Lanes+give]; short > 0 {
						cost += x.WeightsA[row] * float32(short+flat)
					}
					if short := x.A[at+give] - x.B[at+Lanes+take]; short > 0 {
						cost += x.WeightsB[row] * float32(short+flat)
					}
				}
				if cost < x.Limit {
					want[[2]int{give, take}] = cost
				}
			}
		}
		for give := k.NextGive(&x, 0); give < len(x.GiveCosts); give = k.NextGive(&x, give+1) {
			for take, margin := range x.Margins {
				if margin < 0 {
					got[[2]int{give, take}] = x.Limit + margin
				}
			}
		}
		require.Equal(t, want, got)
	})
}
