package kernel

import (
	"math"
	"unsafe"
)

// TileRows divides the rows of a matrix that Multiply writes, as Lanes divides its columns.
const TileRows = 8

// NewFloats is NewVector for float32.
func NewFloats(n int) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(NewVector(n)))), n)
}

// Multiply adds left·right to out. All three are row-major, and out and right are `columns` wide.
func (k Kernel) Multiply(out, left, right []float32, columns int) {
	inner, step := len(right)/columns, Lanes
	if k == AVX2 {
		step /= 2
	}
	for column := 0; column < columns; column += step {
		for row := 0; row*columns < len(out); row += TileRows {
			k.tile(out[row*columns+column:], left[row*inner:], right[column:], inner, columns)
		}
	}
}

// The race detector would slow the matrix loops a hundredfold. It still sees their callers fill and read the tables.
//
//go:norace
func tilePortable(out, left, right []float32, inner, columns int) {
	for row := range TileRows {
		sums := (*[Lanes]float32)(out[row*columns:])
		for k, factor := range left[row*inner:][:inner] {
			for lane, x := range (*[Lanes]float32)(right[k*columns:]) {
				sums[lane] += factor * x
			}
		}
	}
}

// The assembly computes 2^x, for x within ±½, from these terms of its series. It clamps
// exponents at leastExponent, because denormal numbers are slow to multiply.
var (
	exp2Terms             = [...]float32{1, 0.69314718, 0.24022651, 0.05550411, 0.00961813, 0.00133336} //nolint:unused // the linter does not read assembly
	leastExponent float32 = -40
)

//go:norace
func softMinPortable(table, weights, least, total []float32) {
	for column, weight := range weights {
		low, sum := table[column], float32(0)
		for cell := column; cell < len(table); cell += len(weights) {
			low = min(low, table[cell])
		}
		for cell := column; cell < len(table); cell += len(weights) {
			table[cell] = float32(math.Exp2(float64(max(low-table[cell], leastExponent))))
			sum += table[cell]
		}
		for cell := column; cell < len(table); cell += len(weights) {
			table[cell] *= weight / sum
		}
		least[column], total[column] = low, sum
	}
}
