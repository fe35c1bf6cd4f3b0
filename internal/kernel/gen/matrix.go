package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// tileRows is kernel.TileRows.
const tileRows = 8

// tile multiplies tileRows rows of left by one register's columns of right.
func (w width) tile() {
	w.begin("tile", "func(out, left, right *float32, inner, columns int)")
	inner, stride := Load(Param("inner"), GP64()), Load(Param("columns"), GP64())
	SHLQ(Imm(2), stride)
	var rows [tileRows]reg.Register
	var sums [tileRows]reg.VecVirtual
	for r := range rows {
		rows[r], sums[r] = GP64(), w.zero()
		if r == 0 {
			Load(Param("left"), rows[r])
		} else {
			LEAQ(Mem{Base: rows[r-1], Index: inner, Scale: 4}, rows[r])
		}
	}
	right, k := Load(Param("right"), GP64()), GP64()
	XORQ(k, k)

	Label("inner")
	column := w.vector()
	VMOVUPS(Mem{Base: right}, column)
	for r, row := range rows {
		VFMADD231PS(w.broadcast(Mem{Base: row, Index: k, Scale: 4}), column, sums[r])
	}
	ADDQ(stride, right)
	INCQ(k)
	CMPQ(k, inner)
	JLT(LabelRef("inner"))

	out := Load(Param("out"), GP64())
	for _, sum := range sums {
		VADDPS(Mem{Base: out}, sum, sum)
		VMOVUPS(sum, Mem{Base: out})
		ADDQ(stride, out)
	}
	end()
}

func (w width) softMin() {
	w.begin("softMin", "func(table, weights, least, total []float32)")
	table, cells := Load(Param("table").Base(), GP64()), Load(Param("table").Len(), GP64())
	weights, columns := Load(Param("weights").Base(), GP64()), Load(Param("weights").Len(), GP64())
	leasts, totals := Load(Param("least").Base(), GP64()), Load(Param("total").Base(), GP64())
	floor := w.broadcast(NewDataAddr(Symbol{Name: "·leastExponent"}, 0))
	var terms [6]reg.VecVirtual
	for k := range terms {
		terms[k] = w.broadcast(NewDataAddr(Symbol{Name: "·exp2Terms"}, 4*k))
	}
	w.eachRegister(columns, func(at func(reg.Register) Mem) {
		eachRow := func(label string, body func(cell Mem)) {
			cell := GP64()
			MOVQ(at(table).Index, cell)
			Label(label)
			body(Mem{Base: table, Index: cell, Scale: 4})
			ADDQ(columns, cell)
			CMPQ(cell, cells)
			JLT(LabelRef(label))
		}
		least, total := w.vector(), w.zero()
		VMOVUPS(at(table), least)
		eachRow("least", func(cell Mem) { VMINPS(cell, least, least) })
		eachRow("power", func(cell Mem) {
			x, whole, power := w.vector(), w.vector(), w.vector()
			VSUBPS(cell, least, x)
			VMAXPS(floor, x, x)
			VCVTPS2DQ(x, whole)
			VCVTDQ2PS(whole, power)
			VSUBPS(power, x, x)
			VMOVAPS(terms[len(terms)-1], power)
			for k := len(terms) - 2; k >= 0; k-- {
				VFMADD213PS(terms[k], x, power)
			}
			Comment("The whole part of the exponent goes straight into the float's own.")
			VPSLLD(Imm(23), whole, whole)
			VPADDD(whole, power, power)
			VMOVUPS(power, cell)
			VADDPS(power, total, total)
		})
		VMOVUPS(least, at(leasts))
		VMOVUPS(total, at(totals))
		scale := w.vector()
		VMOVUPS(at(weights), scale)
		VDIVPS(total, scale, scale)
		eachRow("share", func(cell Mem) {
			share := w.vector()
			VMULPS(cell, scale, share)
			VMOVUPS(share, cell)
		})
	})
	end()
}
