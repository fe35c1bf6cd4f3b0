package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func (w width) firstFit() {
	w.begin("firstFit", "func(q *Query, from int) int")
	q := Dereference(Param("q"))
	cpu, memory := Load(q.Field("CPU").Base(), GP64()), Load(q.Field("Memory").Base(), GP64())
	stride, hosts := Load(q.Field("Stride"), GP64()), Load(q.Field("Hosts"), GP64())
	needCPU, needMemory := w.broadcast(address(q.Field("NeedCPU"))), w.broadcast(address(q.Field("NeedMemory")))
	host := Load(Param("from"), GP64())

	Label("hosts")
	CMPQ(host, hosts)
	JGE(LabelRef("none"))
	cell, slots, short := GP64(), Load(q.Field("Slots"), GP64()), w.zero()
	MOVQ(host, cell)

	Comment("A lane of short turns negative once its host lacks room in a slot.")
	Label("slots")
	spareCPU, spareMemory := w.vector(), w.vector()
	VMOVUPS(Mem{Base: cpu, Index: cell, Scale: 4}, spareCPU)
	VMOVUPS(Mem{Base: memory, Index: cell, Scale: 4}, spareMemory)
	VPSUBD(needCPU, spareCPU, spareCPU)
	VPSUBD(needMemory, spareMemory, spareMemory)
	VORPS(spareCPU, spareMemory, spareCPU)
	VORPS(spareCPU, short, short)
	fits := w.signs(short)
	XORQ(U32(1<<w.lanes-1), fits)
	JEQ(LabelRef("next"))
	ADDQ(stride, cell)
	DECQ(slots)
	JGT(LabelRef("slots"))

	BSFQ(fits, fits)
	ADDQ(fits, host)
	CMPQ(host, hosts)
	CMOVQLT(host, hosts)
	Label("none")
	Store(hosts, ReturnIndex(0))
	end()

	Label("next")
	ADDQ(Imm(uint64(w.lanes)), host)
	JMP(LabelRef("hosts"))
}
