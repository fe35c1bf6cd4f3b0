package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// span prices a stretch of a day, and books it or else checks that it fits. It keeps to whole
// aligned registers, with a need of 0 outside the stretch, so that each load can follow the last store at once.
func (w width) span(name string, book bool) {
	results := "(excess float32, fits bool)"
	if book {
		results = "float32"
	}
	w.begin(name, "func(day *Day, from, to int, cpu, memory int32) "+results)
	day := Dereference(Param("day"))
	cpus, memories := Load(day.Field("CPU").Base(), GP64()), Load(day.Field("Memory").Base(), GP64())
	curve := w.newCurve(address(day.Field("Headroom")))
	share := w.broadcast(address(day.Field("Share")))
	cpu, memory := w.spread(Load(Param("cpu"), GP32())), w.spread(Load(Param("memory"), GP32()))
	from, to, minute := Load(Param("from"), GP64()), Load(Param("to"), GP64()), GP64()
	MOVQ(from, minute)
	ANDQ(I8(int8(-w.lanes)), minute)

	Comment("A lane is inside where sinceFrom is not negative and sinceTo is.")
	sinceFrom, sinceTo := w.vector(), w.vector()
	VPADDD(NewDataAddr(Symbol{Name: "·laneNumbers"}, 0), w.spread(minute.As32()), sinceFrom)
	VPSUBD(w.spread(to.(reg.GPVirtual).As32()), sinceFrom, sinceTo)
	VPSUBD(w.spread(from.(reg.GPVirtual).As32()), sinceFrom, sinceFrom)
	sum, short := w.zero(), w.zero()

	Label("minutes")
	inside, before, after := w.vector(), w.vector(), w.vector()
	VANDNPS(sinceTo, sinceFrom, inside)
	VPSRAD(Imm(31), inside, inside)
	for _, resource := range []struct{ rooms, need reg.Register }{{memories, memory}, {cpus, cpu}} {
		cell := Mem{Base: resource.rooms, Index: minute, Scale: 4}
		VMOVUPS(cell, before)
		VANDPS(resource.need, inside, after)
		VPSUBD(after, before, after)
		if book {
			VMOVUPS(after, cell)
		} else {
			VORPS(after, short, short)
		}
	}
	VMULPS(curve.factor(before, share), before, before)
	VFMSUB231PS(curve.factor(after, share), after, before)
	VADDPS(before, sum, sum)
	step := w.broadcast(NewDataAddr(Symbol{Name: "·laneNumbers"}, 4*w.lanes)) // AVX2 has no register to keep it in
	VPADDD(step, sinceFrom, sinceFrom)
	VPADDD(step, sinceTo, sinceTo)
	ADDQ(Imm(uint64(w.lanes)), minute)
	CMPQ(minute, to)
	JLT(LabelRef("minutes"))

	Store(w.reduce(sum, VADDPS).(reg.Register), ReturnIndex(0))
	if !book {
		signs, fits := w.signs(short), GP8()
		TESTQ(signs, signs)
		SETEQ(fits)
		Store(fits, ReturnIndex(1))
	}
	end()
}

// reach steps a register at a time from a minute, forward or back, to the first with too little room.
func (w width) reach(name string, forward bool) {
	w.begin(name, "func(room []int32, minute int, need int32) int")
	room, minute := Load(Param("room").Base(), GP64()), Load(Param("minute"), GP64())
	need, step, first := w.spread(Load(Param("need"), GP32())), w.lanes, 0
	if !forward {
		step, first = -w.lanes, -w.lanes
	}
	ADDQ(I8(int8(first-step)), minute)
	Label("minutes")
	ADDQ(I8(int8(step)), minute)
	spare := w.vector()
	VMOVUPS(Mem{Base: room, Index: minute, Scale: 4}, spare)
	VPSUBD(need, spare, spare)
	signs := w.signs(spare)
	TESTQ(signs, signs)
	JEQ(LabelRef("minutes"))
	if forward {
		BSFQ(signs, signs)
	} else {
		BSRQ(signs, signs)
		INCQ(signs)
	}
	ADDQ(signs, minute)
	Store(minute, ReturnIndex(0))
	end()
}
