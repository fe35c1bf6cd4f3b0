package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// exitEvery is how many rows are summed between the tests for an early exit, which are often mispredicted.
const exitEvery = 4

// These repeat constants of the kernel package.
const (
	bundles  = 16
	leavesAt = 4 * bundles // in bytes, from the start of a row
	rowSize  = 2 * leavesAt
)

// nextGive emits Kernel.NextGive.
func (w width) nextGive() {
	w.begin("nextGive", "func(x *Exchanges, give int) int")
	x := Dereference(Param("x"))
	base := func(field string) reg.Register { return Load(x.Field(field).Base(), GP64()) }
	weightsA, weightsB, flat := base("WeightsA"), base("WeightsB"), base("Flat")
	give, rows := Load(Param("give"), GP64()), Load(x.Field("Flat").Len(), GP64())

	penalty, limit, takeMoves := w.broadcast(address(x.Field("MovePenalty"))), w.broadcast(address(x.Field("Limit"))), base("TakeMoves")
	var first, margins []reg.VecVirtual
	for k := range bundles / w.lanes {
		first, margins = append(first, w.vector()), append(margins, w.vector())
		VMULPS(Mem{Base: takeMoves, Disp: 4 * w.lanes * k}, penalty, first[k])
		VSUBPS(limit, first[k], first[k])
	}
	anyNegative := func() {
		either := margins[0]
		if len(margins) > 1 {
			either = w.vector()
			VORPS(margins[0], margins[1], either)
		}
		bits := w.signs(either)
		TESTL(bits.As32(), bits.As32())
	}

	DECQ(give)
	Label("give")
	INCQ(give)
	CMPQ(give, address(x.Field("GiveCosts").Len()))
	JGE(LabelRef("done"))
	giveCost := w.broadcast(Mem{Base: base("GiveCosts"), Index: give, Scale: 4})
	for k := range margins {
		VADDPS(giveCost, first[k], margins[k])
	}
	a, b, row := base("A"), base("B"), GP64()
	XORQ(row, row)

	Label("row")
	ofRow := func(vector reg.Register) reg.VecVirtual { return w.broadcast(Mem{Base: vector, Index: row, Scale: 4}) }
	flatPart, weightA, weightB := ofRow(flat), ofRow(weightsA), ofRow(weightsB)
	claim, leaves := w.broadcast(Mem{Base: a, Index: give, Scale: 4}), w.broadcast(Mem{Base: a, Index: give, Scale: 4, Disp: leavesAt})
	for k, margin := range margins {
		roomA, roomB := w.vector(), w.vector()
		VPSUBD(Mem{Base: b, Disp: 4 * w.lanes * k}, leaves, roomA)
		VMOVUPS(Mem{Base: b, Disp: leavesAt + 4*w.lanes*k}, roomB)
		VPSUBD(claim, roomB, roomB)
		overloads := w.overload(roomA, flatPart)
		VMULPS(weightA, overloads, overloads)
		VFMADD231PS(w.overload(roomB, flatPart), weightB, overloads)
		VADDPS(overloads, margin, margin)
	}
	ADDQ(U32(rowSize), a)
	ADDQ(U32(rowSize), b)
	INCQ(row)
	CMPQ(row, rows)
	JGE(LabelRef("summed"))
	TESTQ(U32(exitEvery-1), row)
	JNE(LabelRef("row"))
	anyNegative()
	JNE(LabelRef("row"))
	JMP(LabelRef("give"))

	Label("summed")
	anyNegative()
	JEQ(LabelRef("give"))
	for k, margin := range margins {
		VMOVUPS(margin, address(x.Field("Margins").Index(w.lanes*k)))
	}
	Label("done")
	Store(give, ReturnIndex(0))
	end()
}

// overload emits kernel.Overload. It overwrites room.
func (w width) overload(room, flat reg.VecVirtual) reg.VecVirtual {
	short := w.vector()
	VPSUBD(room, flat, short)
	VPSRAD(Imm(31), room, room)
	VANDPS(room, short, short)
	VCVTDQ2PS(short, short)
	return short
}

// weightedOverload emits Kernel.WeightedOverload.
func (w width) weightedOverload() {
	w.begin("weightedOverload", "func(room, demand, flat []int32, weights []float32) float32")
	base := func(name string) reg.Register { return Load(Param(name).Base(), GP64()) }
	room, demand, flat, weights, sum := base("room"), base("demand"), base("flat"), base("weights"), w.zero()
	w.eachRegister(Load(Param("room").Len(), GP64()), func(at func(reg.Register) Mem) {
		left, flatPart := w.vector(), w.vector()
		VMOVUPS(at(room), left)
		VPSUBD(at(demand), left, left)
		VMOVUPS(at(flat), flatPart)
		VFMADD231PS(at(weights), w.overload(left, flatPart), sum)
	})
	Store(w.reduce(sum, VADDPS).(reg.Register), ReturnIndex(0))
	end()
}
