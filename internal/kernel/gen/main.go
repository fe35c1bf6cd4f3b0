// Command gen writes the kernel package's assembly. It is a module of its
// own, so that building place does not download avo.
package main

import (
	"log"
	"os"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// width is a register size. Each loop is written once, for both.
type width struct {
	suffix string
	lanes  int
	vector func() reg.VecVirtual
}

func main() {
	// Package reads the kernel's types, and only the purego build compiles without this program's output.
	if err := os.Setenv("GOFLAGS", "-tags=purego"); err != nil {
		log.Fatal(err)
	}
	Package("place/internal/kernel")
	ConstraintExpr("!purego")
	for _, w := range []width{{"AVX2", 8, YMM}, {"AVX512", 16, ZMM}} {
		w.accumulate("add", VPADDD)
		w.accumulate("sub", VPSUBD)
		w.shortfall()
		w.tradeShortfall()
		w.price("price", false)
		w.price("priceWaste", true)
		w.firstFit()
		w.span("evaluate", false)
		w.span("book", true)
		w.reach("forward", true)
		w.reach("back", false)
		w.tile()
		w.softMin()
		w.nextGive()
		w.weightedOverload()
	}
	Generate()
}

func (w width) begin(name, signature string) {
	TEXT(name+w.suffix, NOSPLIT, signature)
	Pragma("noescape")
}

// end clears the registers' upper halves, which would slow the Go code that follows.
func end() {
	VZEROUPPER()
	RET()
}

// eachRegister runs body for every register's worth of n > 0 lanes. Its `at` addresses them in a vector.
func (w width) eachRegister(n reg.Register, body func(at func(vector reg.Register) Mem)) {
	lane := GP64()
	XORQ(lane, lane)
	Label("lanes")
	body(func(vector reg.Register) Mem { return Mem{Base: vector, Index: lane, Scale: 4} })
	ADDQ(Imm(uint64(w.lanes)), lane)
	CMPQ(lane, n)
	JLT(LabelRef("lanes"))
}

// reduce folds all of v's lanes into the lowest with op.
func (w width) reduce(v reg.VecVirtual, op func(...Op)) Op {
	other := w.vector()
	if w.lanes == 16 {
		VSHUFI64X2(Imm(0b01_00_11_10), v, v, other)
		op(other, v, v)
		VSHUFI64X2(Imm(0b10_11_00_01), v, v, other)
	} else {
		VPERM2I128(Imm(1), v, v, other)
	}
	op(other, v, v)
	for _, order := range []uint64{0b01_00_11_10, 0b10_11_00_01} {
		VPSHUFD(Imm(order), v, other)
		op(other, v, v)
	}
	return v.AsX()
}

func (w width) broadcast(from Mem) reg.VecVirtual {
	v := w.vector()
	VBROADCASTSS(from, v)
	return v
}

// spread is broadcast for a 32-bit register.
func (w width) spread(scalar reg.Register) reg.VecVirtual {
	v := w.vector()
	VMOVD(scalar, v.AsX())
	VPBROADCASTD(v.AsX(), v)
	return v
}

// signs has a bit for each lane that is negative.
func (w width) signs(v reg.VecVirtual) reg.GPVirtual {
	bits := GP64()
	if w.lanes == 16 {
		mask := K()
		VPMOVD2M(v, mask)
		KMOVW(mask, bits.As32())
	} else {
		VMOVMSKPS(v, bits.As32())
	}
	return bits
}

func (w width) zero() reg.VecVirtual {
	v := w.vector()
	VXORPS(v, v, v)
	return v
}
