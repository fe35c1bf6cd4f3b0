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
