package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (w width) accumulate(name string, op func(...Op)) {
	w.begin(name, "func(dst, src []int32)")
	dst, src := Load(Param("dst").Base(), GP64()), Load(Param("src").Base(), GP64())
	w.eachRegister(Load(Param("dst").Len(), GP64()), func(at func(reg.Register) Mem) {
		v := w.vector()
		VMOVUPS(at(dst), v)
		op(at(src), v, v)
		VMOVUPS(v, at(dst))
	})
	end()
}

func (w width) shortfall() {
	w.begin("shortfall", "func(room, demand []int32) int32")
	room, demand := Load(Param("room").Base(), GP64()), Load(Param("demand").Base(), GP64())
	worst := w.lowest()
	w.eachRegister(Load(Param("room").Len(), GP64()), func(at func(reg.Register) Mem) {
		v := w.vector()
		VMOVUPS(at(demand), v)
		VPSUBD(at(room), v, v)
		VPMAXSD(v, worst, worst)
	})
	w.returnMax(worst)
}

func (w width) tradeShortfall() {
	w.begin("tradeShortfall", "func(roomA, roomB, table []int32, rows *Exchange) int32")
	roomA, roomB := Load(Param("roomA").Base(), GP64()), Load(Param("roomB").Base(), GP64())
	rows := findRows(Load(Param("table").Base(), GP64()), Load(Param("rows"), GP64()))
	worst, zero := w.lowest(), w.zero()
	w.eachRegister(Load(Param("roomA").Len(), GP64()), func(at func(reg.Register) Mem) {
		given, taken := w.given(rows, at), w.vector()
		VPSUBD(given, zero, taken)
		VPSUBD(at(roomA), taken, taken)
		VPSUBD(at(roomB), given, given)
		VPMAXSD(given, taken, taken)
		VPMAXSD(taken, worst, worst)
	})
	w.returnMax(worst)
}

// findRows turns an Exchange into four pointers.
func findRows(table, exchange reg.Register) (rows [4]reg.Register) {
	for k := range rows {
		rows[k] = GP64()
		MOVLQSX(Mem{Base: exchange, Disp: 4 * k}, rows[k])
		LEAQ(Mem{Base: table, Index: rows[k], Scale: 4}, rows[k])
	}
	return rows
}

// given is what A gives to B, less what it gets.
func (w width) given(rows [4]reg.Register, at func(reg.Register) Mem) reg.VecVirtual {
	v := w.vector()
	VMOVUPS(at(rows[0]), v)
	VPADDD(at(rows[1]), v, v)
	VPSUBD(at(rows[2]), v, v)
	VPSUBD(at(rows[3]), v, v)
	return v
}

func (w width) lowest() reg.VecVirtual {
	scalar := GP32()
	MOVL(I32(math.MinInt32), scalar)
	return w.spread(scalar)
}

func (w width) returnMax(v reg.VecVirtual) {
	result := GP32()
	VMOVD(w.reduce(v, VPMAXSD), result)
	Store(result, ReturnIndex(0))
	end()
}
