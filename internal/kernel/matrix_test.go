package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func floats(r *rand.Rand, n int, most float32) []float32 {
	v := NewFloats(n)
	for k := range v {
		v[k] = most * r.Float32()
	}
	return v
}

func TestMultiply(t *testing.T) {
	eachKernel(t, func(t *rapid.T, k Kernel, r *rand.Rand, _ int) {
		rows, inner, columns := TileRows*(1+r.IntN(2)), 1+r.IntN(20), Lanes*(1+r.IntN(3))
		got, left, right := floats(r, rows*columns, 1), floats(r, rows*inner, 1), floats(r, inner*columns, 1)
		want := slices.Clone(got)
		for cell := range want {
			for j := range inner {
				want[cell] += left[cell/columns*inner+j] * right[j*columns+cell%columns]
			}
		}
		k.Multiply(got, left, right, columns)
		require.InDeltaSlice(t, want, got, 1e-4)
	})
}

func TestSoftMin(t *testing.T) {
	eachKernel(t, func(t *rapid.T, k Kernel, r *rand.Rand, _ int) {
		columns := Lanes * (1 + r.IntN(4))
		got, weights := floats(r, (1+r.IntN(9))*columns, []float32{3, 100, 1e30}[r.IntN(3)]), floats(r, columns, 1)
		want, wantSums, sums := slices.Clone(got), NewFloats(2*columns), NewFloats(2*columns)
		softMinPortable(want, weights, wantSums[:columns], wantSums[columns:])
		k.SoftMin(got, weights, sums[:columns], sums[columns:])
		require.InDeltaSlice(t, want, got, 1e-4)
		require.InDeltaSlice(t, wantSums, sums, 1e-4)
	})
}

func BenchmarkMultiply(b *testing.B) {
	benchmarkEach(b, func(b *testing.B, k Kernel, r *rand.Rand) {
		const rows, inner, columns = 56, 112, 64
		out, left, right := NewFloats(rows*columns), floats(r, rows*inner, 1), floats(r, inner*columns, 1)
		for b.Loop() {
			k.Multiply(out, left, right, columns)
		}
	})
}

func BenchmarkSoftMin(b *testing.B) {
	benchmarkEach(b, func(b *testing.B, k Kernel, r *rand.Rand) {
		const rows, columns = 56, 64
		table, weights, least, total := floats(r, rows*columns, 50), floats(r, columns, 1), NewFloats(columns), NewFloats(columns)
		for b.Loop() {
			k.SoftMin(table, weights, least, total)
		}
	})
}
