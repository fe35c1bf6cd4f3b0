package kernel

import "math"

func addPortable(dst, src []int32) {
	for t := range dst {
		dst[t] += src[t]
	}
}

func subPortable(dst, src []int32) {
	for t := range dst {
		dst[t] -= src[t]
	}
}

func shortfallPortable(room, demand []int32) int32 {
	worst := int32(math.MinInt32)
	for t := range room {
		worst = max(worst, demand[t]-room[t])
	}
	return worst
}

func tradeShortfallPortable(roomA, roomB, table []int32, rows *Exchange) int32 {
	a0, a1, b0, b1 := rows.in(table, len(roomA))
	worst := int32(math.MinInt32)
	for t := range roomA {
		given := a0[t] + a1[t] - b0[t] - b1[t]
		worst = max(worst, given-roomB[t], -given-roomA[t])
	}
	return worst
}

func pricePortable(pair *Pair, table []int32, trials []Trial) {
	roomA := pair.RoomA
	for k := range trials {
		trial := &trials[k]
		roomB := pair.RoomB[trial.B.Room:][:len(roomA)]
		a0, a1, b0, b1 := trial.Rows.in(table, len(roomA))
		var sumA, sumB, wasted float32
		for t := range roomA {
			given := a0[t] + a1[t] - b0[t] - b1[t]
			sumA += Excess(pair.Headroom - float32(roomA[t]+given)*pair.ShareA)
			sumB += Excess(pair.Headroom - float32(roomB[t]-given)*trial.B.Share)
			if waste := &pair.Waste; waste.Weight != 0 {
				wasted += waste.term(waste.DeepA, roomA[t]+given) + waste.term(trial.B.Deep, roomB[t]-given)
			}
		}
		trial.Cost += trial.WeightA*sumA + trial.WeightB*sumB + pair.Waste.Weight*wasted
	}
}

// Excess is the kernels' exp(x) − 1 for a use that is x above the CPU target, and 0 below it.
func Excess(x float32) float32 {
	if x <= 0 {
		return 0
	}
	c := &expm1Terms
	return x * (c[0] + x*(c[1]+x*(c[2]+x*c[3])))
}

func (e *Exchange) in(table []int32, lanes int) (a0, a1, b0, b1 []int32) {
	return table[e[0]:][:lanes], table[e[1]:][:lanes], table[e[2]:][:lanes], table[e[3]:][:lanes]
}

func firstFitPortable(q *Query, from int) int {
	for host := from; host < q.Hosts; host++ {
		slot := 0
		for k := host; slot < q.Slots && q.CPU[k] >= q.NeedCPU && q.Memory[k] >= q.NeedMemory; k += q.Stride {
			slot++
		}
		if slot == q.Slots {
			return host
		}
	}
	return q.Hosts
}
