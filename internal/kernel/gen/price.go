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
	trialRoomB   = 32
	trialShareB  = 36
	trialDeepB   = 40
	trialSize    = 44
)

// price emits Kernel.Price. The variant without the fragmentation penalty takes a quarter less time.
func (w width) price(name string, withWaste bool) {
	w.begin(name, "func(pair *Pair, table []int32, trials []Trial)")
	pair := Dereference(Param("pair"))
	roomA, roomsB := Load(pair.Field("RoomA").Base(), GP64()), Load(pair.Field("RoomB").Base(), GP64())
	lanes := Load(pair.Field("RoomA").Len(), GP64())
	shareA := w.broadcast(address(pair.Field("ShareA")))
	curve := w.newCurve(address(pair.Field("Headroom")))

	table := Load(Param("table").Base(), GP64())
	trial, left := Load(Param("trials").Base(), GP64()), Load(Param("trials").Len(), GP64())
	Label("trial")
	DECQ(left)
	JLT(LabelRef("done"))
	rows := findRows(table, trial)
	roomB, shareB := GP64(), w.broadcast(Mem{Base: trial, Disp: trialShareB})
	MOVLQSX(Mem{Base: trial, Disp: trialRoomB}, roomB)
	LEAQ(Mem{Base: roomsB, Index: roomB, Scale: 4}, roomB)
	sumA, sumB, wasted := w.zero(), w.zero(), w.zero()
	w.eachRegister(lanes, func(at func(reg.Register) Mem) {
		given, a, b := w.given(rows, at), w.vector(), w.vector()
		VPADDD(at(roomA), given, a)
		VMOVUPS(at(roomB), b)
		VPSUBD(given, b, b)
		if withWaste {
			w.addWaste(pair.Field("Waste"), a, address(pair.Field("Waste").Field("DeepA")), wasted)
			w.addWaste(pair.Field("Waste"), b, Mem{Base: trial, Disp: trialDeepB}, wasted)
		}
		VFMADD231PS(curve.factor(a, shareA), a, sumA)
		VFMADD231PS(curve.factor(b, shareB), b, sumB)
	})
	VMULPS(w.broadcast(Mem{Base: trial, Disp: trialWeightA}), sumA, sumA)
	VFMADD231PS(w.broadcast(Mem{Base: trial, Disp: trialWeightB}), sumB, sumA)
	if withWaste {
		VFMADD231PS(w.broadcast(address(pair.Field("Waste").Field("Weight"))), wasted, sumA)
	}
	total, cost := w.reduce(sumA, VADDPS), Mem{Base: trial, Disp: trialCost}
	VADDSS(cost, total, total)
	VMOVSS(total, cost)
	ADDQ(Imm(trialSize), trial)
	JMP(LabelRef("trial"))
	Label("done")
	end()
}

// addWaste adds kernel.Waste's term for one machine's room to sum.
func (w width) addWaste(waste gotypes.Component, room reg.VecVirtual, deep Mem, sum reg.VecVirtual) {
	short := w.broadcast(deep)
	VPSUBD(room, short, short)
	VPMAXSD(w.zero(), short, short)
	VPMINSD(w.broadcast(address(waste.Field("Depth"))), short, short)
	VCVTDQ2PS(short, short)
	VFNMADD231PS(short, short, sum)
}

// curve holds the constants of kernel.Excess.
type curve struct {
	width
	headroom, floor reg.VecVirtual
	terms           [4]reg.VecVirtual
}

func (w width) newCurve(headroom Mem) curve {
	c := curve{width: w, headroom: w.broadcast(headroom), floor: w.zero()}
	for k := range c.terms {
		c.terms[k] = w.broadcast(NewDataAddr(Symbol{Name: "·expm1Terms"}, 4*k))
	}
	return c
}

// factor turns x from a machine's room into its use above the CPU target. Its excess is then x times the result.
func (c curve) factor(x, share reg.VecVirtual) reg.VecVirtual {
	VCVTDQ2PS(x, x)
	VFNMADD213PS(c.headroom, share, x)
	VMAXPS(c.floor, x, x)
	factor := c.vector()
	VMOVAPS(c.terms[3], factor)
	for k := 2; k >= 0; k-- {
		VFMADD213PS(c.terms[k], x, factor)
	}
	return factor
}

func address(field gotypes.Component) Mem {
	resolved, err := field.Resolve()
	if err != nil {
		panic(err)
	}
	return resolved.Addr
}
