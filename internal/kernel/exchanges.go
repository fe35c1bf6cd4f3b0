package kernel

// BundleRow is the lanes that one row takes in a table of bundles. A bundle is some of a machine's instances, and the table has
// Lanes of them. Each row holds first what each bundle claims on another machine, and then the room that its own has without it.
const BundleRow = 2 * Lanes

// Exchanges is all exchanges of one of machine A's bundles, the give, for one of machine B's, the take. One costs
//
//	GiveCosts[give] + MovePenalty · TakeMoves[take] + Σ over both machines and all rows of weight · Overload(room after it, Flat)
type Exchanges struct {
	A, B               []int32 // tables of bundles
	WeightsA, WeightsB []float32
	Flat               []int32 // by row

	GiveCosts   []float32 // up to Lanes
	TakeMoves   []float32 // Lanes of them
	MovePenalty float32
	Limit       float32

	Margins [Lanes]float32 // by take: the cost less the Limit, for the give that NextGive has found
}

// Overload is 0 if there is room, and else the shortfall plus a flat amount, which favours few violations over many small ones.
func Overload(room, flat int32) float32 { return float32((flat - room) & (room >> 31)) }

func nextGivePortable(x *Exchanges, give int) int {
	for ; give < len(x.GiveCosts); give++ {
		found := false
		for take := range Lanes {
			margin := x.GiveCosts[give] - x.Limit + x.MovePenalty*x.TakeMoves[take]
			for row := 0; row < len(x.Flat) && margin < 0; row++ {
				a, b := x.A[row*BundleRow:][:BundleRow], x.B[row*BundleRow:][:BundleRow]
				margin += x.WeightsA[row]*Overload(a[Lanes+give]-b[take], x.Flat[row]) + x.WeightsB[row]*Overload(b[Lanes+take]-a[give], x.Flat[row])
			}
			x.Margins[take], found = margin, found || margin < 0
		}
		if found {
			break
		}
	}
	return give
}

func weightedOverloadPortable(room, demand, flat []int32, weights []float32) (sum float32) {
	for k, free := range room {
		if left := free - demand[k]; left < 0 {
			sum += weights[k] * Overload(left, flat[k])
		}
	}
	return sum
}
