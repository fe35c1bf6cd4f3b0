// Package kernel holds the search's hot loops, in AVX-512, in AVX2 and in plain Go.
//
// A vector is a []int32 whose length is a multiple of Lanes. The assembly
// checks no bounds; the portable path does, and the tests run the solver on it.
package kernel

import (
	"fmt"
	"slices"
	"strings"
	"unsafe"
)

//go:generate go build -C gen -o gen .
//go:generate gen/gen -out kernel_amd64.s -stubs stubs_amd64.go
//go:generate rm gen/gen

// Kernel is one implementation of the loops. Its methods choose by a branch,
// which costs less than a function value and lets their arguments stay on the stack.
type Kernel uint8

// The kernels. Use only those that Supported lists.
const (
	Portable Kernel = iota
	AVX2
	AVX512
)

func (k Kernel) String() string { return [...]string{"portable", "avx2", "avx512"}[k] }

// Named finds a kernel that this processor can run. "auto" and "" mean the fastest.
func Named(name string) (Kernel, error) {
	names := []string{"auto"}
	for _, k := range Supported() {
		if name == k.String() || name == "auto" || name == "" {
			return k, nil
		}
		names = append(names, k.String())
	}
	return Portable, fmt.Errorf("this processor has no kernel %q: use one of %s", name, strings.Join(names, ", "))
}

// Lanes is how many numbers fill the widest register, and a cache line.
const Lanes = 16

// Pad rounds n up to whole registers.
func Pad(n int) int { return (n + Lanes - 1) / Lanes * Lanes }

// NewVector returns n zeros that start on a cache line.
func NewVector(n int) []int32 {
	v := make([]int32, n+Lanes)
	skip := int(-uintptr(unsafe.Pointer(&v[0])) / 4 % Lanes)
	return slices.Clip(v[skip : skip+n])
}

// Exchange says what two machines swap: A gives the first two rows of a
// table of demands, and B the last two. Each is the index of its row's first
// lane. A row of zeros stands for no instance.
type Exchange [4]int32

// Trial is an Exchange to be priced. The assembly relies on this layout.
type Trial struct {
	Rows             Exchange
	WeightA, WeightB float32
	Cost             float32 // Price adds to it
	Tag              uint32  // the caller's own
	B                Partner
}

// Partner is the second machine of a Trial, so that one call can price trades with many.
type Partner struct {
	Room  int32   // where its free CPU starts in Pair.RoomB
	Share float32 // 1 / capacity
	Deep  int32   // as Waste.DeepA, for this machine
}

// Pair is machine A, and the rooms of those that it may trade with.
type Pair struct {
	RoomA, RoomB []int32 // free CPU in each slot; the padding holds the capacity
	ShareA       float32 // 1 / capacity
	Headroom     float32 // 1 − the CPU target
	Waste        Waste
}

// Waste is the fragmentation penalty, on room under the CPU target that is too small for tasks. In each slot it is
//
//	−Weight · clamp(deep − room, 0, Depth)²
//
// so it is least at or above the target, and level once Depth or more is free under it. Only its differences are meaningful.
type Waste struct {
	DeepA  int32 // machine A's deep: its room when Depth is free under the target
	Depth  int32
	Weight float32 // 0 for no penalty
}

func (w *Waste) term(deep, room int32) float32 {
	short := float32(min(max(deep-room, 0), w.Depth))
	return -short * short
}

// exp(x) − 1 is taken as x + c2·x² + c3·x³ + c4·x⁴: a least-squares fit with a relative
// error below 1e-5 up to 0.5, and 0.2% up to 1. The assembly reads the same numbers.
var expm1Terms = [...]float32{1, 0.50028, 0.16361, 0.05123}

// Query asks for a host with room for a task in each of some slots.
// Host h has CPU[s·Stride + h] free in slot s, and memory alike.
type Query struct {
	CPU, Memory         []int32
	Stride              int // at least Hosts + Lanes, because a register reads past the last host
	Hosts, Slots        int
	NeedCPU, NeedMemory int32
}
