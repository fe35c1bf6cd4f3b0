package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Offsets in kernel.Trial.
const (
	trialWeightA = 16
	trialWeightB = 20
	trialCost    = 24
	trialSize    = 32
)

func (w width) price() {
	w.begin("price", "func(pair *Pair, table []int32, trials []Trial)")
	pair := Dereference(Param("pair"))
	roomA, roomB := Load(pair.Field("RoomA").Base(), GP64()), Load(pair.Field("RoomB").Base(), GP64())
	lanes := Load(pair.Field("RoomA").Len(), GP64())
	shareA, shareB := w.broadcast(address(pair.Field("ShareA"))), w.broadcast(address(pair.Field("ShareB")))
	headroom, zero := w.broadcast(address(pair.Field("Headroom"))), w.zero()
	var terms [4]reg.VecVirtual
	for k := range terms {
		terms[k] = w.broadcast(NewDataAddr(Symbol{Name: "·expm1Terms"}, 4*k))
	}
	// addExcess turns a machine's room into its use above the line, and adds that to sum by Horner's rule.
	addExcess := func(x, share, sum reg.VecVirtual) {
		VCVTDQ2PS(x, x)
		VFNMADD213PS(headroom, share, x)
		VMAXPS(zero, x, x)
		factor := w.vector()
		VMOVAPS(terms[3], factor)
		for k := 2; k >= 0; k-- {
			VFMADD213PS(terms[k], x, factor)
		}
		VFMADD231PS(factor, x, sum)
	}

	table := Load(Param("table").Base(), GP64())
	trial, left := Load(Param("trials").Base(), GP64()), Load(Param("trials").Len(), GP64())
	Label("trial")
	DECQ(left)
	JLT(LabelRef("done"))
	rows := findRows(table, trial)
	sumA, sumB := w.zero(), w.zero()
	w.eachRegister(lanes, func(at func(reg.Register) Mem) {
		given, a, b := w.given(rows, at), w.vector(), w.vector()
		VPADDD(at(roomA), given, a)
		VMOVUPS(at(roomB), b)
		VPSUBD(given, b, b)
		addExcess(a, shareA, sumA)
		addExcess(b, shareB, sumB)
	})
	VMULPS(w.broadcast(Mem{Base: trial, Disp: trialWeightA}), sumA, sumA)
	VFMADD231PS(w.broadcast(Mem{Base: trial, Disp: trialWeightB}), sumB, sumA)
	total, cost := w.reduce(sumA, VADDPS), Mem{Base: trial, Disp: trialCost}
	VADDSS(cost, total, total)
	VMOVSS(total, cost)
	ADDQ(Imm(trialSize), trial)
	JMP(LabelRef("trial"))
	Label("done")
	end()
}

func address(field gotypes.Component) Mem {
	resolved, err := field.Resolve()
	if err != nil {
		panic(err)
	}
	return resolved.Addr
}
