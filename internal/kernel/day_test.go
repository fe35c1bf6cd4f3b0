package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func newDay(r *rand.Rand, minutes int) *Day {
	d := &Day{CPU: NewVector(Pad(minutes + 2*Margin)), Memory: NewVector(Pad(minutes + 2*Margin)), Share: 0.001, Headroom: 0.5}
	copy(d.CPU[Margin:], vector(r, minutes, 100, 1000))
	copy(d.Memory[Margin:], vector(r, minutes, 100, 1000))
	return d
}

func TestEvaluateAndBook(t *testing.T) {
	eachKernel(t, func(t *rapid.T, k Kernel, r *rand.Rand, lanes int) {
		minutes := 1 + r.IntN(lanes)
		got, from := newDay(r, minutes), Margin+r.IntN(minutes)
		to, cpu, memory := from+1+r.IntN(Margin+minutes-from), r.Int32N(130), r.Int32N(130)
		want := &Day{slices.Clone(got.CPU), slices.Clone(got.Memory), got.Share, got.Headroom}
		rounding := 1e-5 * float64(lanes)

		wantExcess, wantFits := evaluatePortable(want, from, to, cpu, memory)
		excess, fits := k.Evaluate(got, from, to, cpu, memory)
		require.Equal(t, wantFits, fits)
		require.InDelta(t, wantExcess, excess, rounding)
		for _, n := range []int32{1, -1} {
			require.InDelta(t, bookPortable(want, from, to, n*cpu, n*memory), k.Book(got, from, to, n*cpu, n*memory), rounding)
			require.Equal(t, want, got)
		}
	})
}

func TestForwardAndBack(t *testing.T) {
	eachKernel(t, func(t *rapid.T, k Kernel, r *rand.Rand, lanes int) {
		minutes, need := 1+r.IntN(lanes), 80+r.Int32N(80)
		room := newDay(r, minutes).CPU
		for minute := Margin; minute <= Margin+minutes; minute++ {
			require.Equal(t, forwardPortable(room, minute, need), k.Forward(room, minute, need))
			require.Equal(t, backPortable(room, minute, need), k.Back(room, minute, need))
		}
	})
}

func BenchmarkEvaluate(b *testing.B) {
	benchmarkEach(b, func(b *testing.B, k Kernel, r *rand.Rand) {
		day := newDay(r, 1470)
		for b.Loop() {
			k.Evaluate(day, 101, 161, 50, 50)
		}
	})
}
