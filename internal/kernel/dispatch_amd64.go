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

// Shortfall is the most by which demand exceeds room in any lane. Up to 0, it fits.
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
// sum over the slots of the Excess that the trial would leave.
func (k Kernel) Price(pair *Pair, table []int32, trials []Trial) {
	switch k {
	case AVX512:
		priceAVX512(pair, table, trials)
	case AVX2:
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
