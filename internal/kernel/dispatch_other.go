//go:build !amd64 || purego

package kernel

// The methods are described in dispatch_amd64.go.

func Supported() []Kernel { return []Kernel{Portable} }

func (Kernel) Add(dst, src []int32) { addPortable(dst, src) }

func (Kernel) Sub(dst, src []int32) { subPortable(dst, src) }

func (Kernel) Shortfall(room, demand []int32) int32 { return shortfallPortable(room, demand) }

func (Kernel) TradeShortfall(roomA, roomB, table []int32, rows *Exchange) int32 {
	return tradeShortfallPortable(roomA, roomB, table, rows)
}

func (Kernel) Price(pair *Pair, table []int32, trials []Trial) { pricePortable(pair, table, trials) }

func (Kernel) FirstFit(q *Query, from int) int { return firstFitPortable(q, from) }

func (Kernel) tile(out, left, right []float32, inner, columns int) {
	tilePortable(out, left, right, inner, columns)
}

func (Kernel) SoftMin(table, weights, least, total []float32) {
	softMinPortable(table, weights, least, total)
}

func (Kernel) Evaluate(day *Day, from, to int, cpu, memory int32) (excess float32, fits bool) {
	return evaluatePortable(day, from, to, cpu, memory)
}

func (Kernel) Book(day *Day, from, to int, cpu, memory int32) float32 {
	return bookPortable(day, from, to, cpu, memory)
}

func (Kernel) Forward(room []int32, minute int, need int32) int {
	return forwardPortable(room, minute, need)
}

func (Kernel) Back(room []int32, minute int, need int32) int {
	return backPortable(room, minute, need)
}

func (Kernel) NextGive(x *Exchanges, give int) int { return nextGivePortable(x, give) }

func (Kernel) WeightedOverload(room, demand, flat []int32, weights []float32) float32 {
	return weightedOverloadPortable(room, demand, flat, weights)
}
