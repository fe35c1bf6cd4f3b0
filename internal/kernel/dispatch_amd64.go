//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

// Supported lists the kernels that this processor can run, fastest first.
func Supported() []Kernel {
	var kernels []Kernel
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ {
		kernels = append(kernels, AVX512)
	}
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		kernels = append(kernels, AVX2)
	}
	return append(kernels, Portable)
}

// Add adds src to dst.
func (k Kernel) Add(dst, src []int32) {
	switch k {
	case AVX512:
		addAVX512(dst, src)
	case AVX2:
		addAVX2(dst, src)
	default:
		addPortable(dst, src)
	}
}

// Sub takes src from dst.
func (k Kernel) Sub(dst, src []int32) {
	switch k {
	case AVX512:
		subAVX512(dst, src)
	case AVX2:
		subAVX2(dst, src)
	default:
		subPortable(dst, src)
	}
}

// Shortfall is the maximum of demand − room over the lanes. The demand fits if that is 0 or less.
func (k Kernel) Shortfall(room, demand []int32) int32 {
	switch k {
	case AVX512:
		return shortfallAVX512(room, demand)
	case AVX2:
		return shortfallAVX2(room, demand)
	default:
		return shortfallPortable(room, demand)
	}
}

// TradeShortfall is the larger Shortfall of two machines that trade rows of table.
func (k Kernel) TradeShortfall(roomA, roomB, table []int32, rows *Exchange) int32 {
	switch k {
	case AVX512:
		return tradeShortfallAVX512(roomA, roomB, table, rows)
	case AVX2:
		return tradeShortfallAVX2(roomA, roomB, table, rows)
	default:
		return tradeShortfallPortable(roomA, roomB, table, rows)
	}
}

// Price adds to each trial's Cost, for both machines, the weight times the
// sum over the slots of the Excess that the trial would leave, and the same for the Waste.
func (k Kernel) Price(pair *Pair, table []int32, trials []Trial) {
	switch wastes := pair.Waste.Weight != 0; {
	case k == AVX512 && wastes:
		priceWasteAVX512(pair, table, trials)
	case k == AVX512:
		priceAVX512(pair, table, trials)
	case k == AVX2 && wastes:
		priceWasteAVX2(pair, table, trials)
	case k == AVX2:
		priceAVX2(pair, table, trials)
	default:
		pricePortable(pair, table, trials)
	}
}

// FirstFit is the first host from `from` on that has the room, or q.Hosts.
func (k Kernel) FirstFit(q *Query, from int) int {
	switch k {
	case AVX512:
		return firstFitAVX512(q, from)
	case AVX2:
		return firstFitAVX2(q, from)
	default:
		return firstFitPortable(q, from)
	}
}

func (k Kernel) tile(out, left, right []float32, inner, columns int) {
	switch k {
	case AVX512:
		tileAVX512(&out[0], &left[0], &right[0], inner, columns)
	case AVX2:
		tileAVX2(&out[0], &left[0], &right[0], inner, columns)
	default:
		tilePortable(out, left, right, inner, columns)
	}
}

// SoftMin divides each column's weight among the table's rows, in proportion to 2^−x, and
// writes those shares over the table. least gets each column's least x, and total its Σ 2^(least−x).
func (k Kernel) SoftMin(table, weights, least, total []float32) {
	switch k {
	case AVX512:
		softMinAVX512(table, weights, least, total)
	case AVX2:
		softMinAVX2(table, weights, least, total)
	default:
		softMinPortable(table, weights, least, total)
	}
}

// Evaluate is the Excess that a task would add, summed over its minutes, and whether it fits.
func (k Kernel) Evaluate(day *Day, from, to int, cpu, memory int32) (excess float32, fits bool) {
	switch k {
	case AVX512:
		return evaluateAVX512(day, from, to, cpu, memory)
	case AVX2:
		return evaluateAVX2(day, from, to, cpu, memory)
	default:
		return evaluatePortable(day, from, to, cpu, memory)
	}
}

// Book takes a task's room, or gives it back if the needs are negative, and returns the change in Excess.
func (k Kernel) Book(day *Day, from, to int, cpu, memory int32) float32 {
	switch k {
	case AVX512:
		return bookAVX512(day, from, to, cpu, memory)
	case AVX2:
		return bookAVX2(day, from, to, cpu, memory)
	default:
		return bookPortable(day, from, to, cpu, memory)
	}
}

// Forward is the first minute of a Day, from this one on, whose room is below need. need must be above 0.
func (k Kernel) Forward(room []int32, minute int, need int32) int {
	switch k {
	case AVX512:
		return forwardAVX512(room, minute, need)
	case AVX2:
		return forwardAVX2(room, minute, need)
	default:
		return forwardPortable(room, minute, need)
	}
}

// Back is the start of the longest run of minutes just before this one whose room is at least need. need must be above 0.
func (k Kernel) Back(room []int32, minute int, need int32) int {
	switch k {
	case AVX512:
		return backAVX512(room, minute, need)
	case AVX2:
		return backAVX2(room, minute, need)
	default:
		return backPortable(room, minute, need)
	}
}

// NextGive is the first give, from this one on, for which some take costs less than the Limit, or len(x.GiveCosts).
// It sets x.Margins, of which only the negative ones are exact. There must be at least one row.
func (k Kernel) NextGive(x *Exchanges, give int) int {
	switch k {
	case AVX512:
		return nextGiveAVX512(x, give)
	case AVX2:
		return nextGiveAVX2(x, give)
	default:
		return nextGivePortable(x, give)
	}
}

// WeightedOverload is the sum over the lanes of weight · Overload(room − demand, flat).
func (k Kernel) WeightedOverload(room, demand, flat []int32, weights []float32) float32 {
	switch k {
	case AVX512:
		return weightedOverloadAVX512(room, demand, flat, weights)
	case AVX2:
		return weightedOverloadAVX2(room, demand, flat, weights)
	default:
		return weightedOverloadPortable(room, demand, flat, weights)
	}
}
