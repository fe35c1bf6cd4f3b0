package kernel

import (
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"place/internal/proptest"
)

const capacity = 1 << 29

func vector(r *rand.Rand, n int, low, high int32) []int32 {
	v := NewVector(n)
	for k := range v {
		v[k] = low + r.Int32N(high-low)
	}
	return v
}

func exchange(r *rand.Rand, rows, lanes int) (e Exchange) {
	for k := range e {
		e[k] = int32(r.IntN(rows) * lanes)
	}
	return e
}

func eachKernel(t *testing.T, property func(t *rapid.T, k Kernel, r *rand.Rand, lanes int)) {
	for _, k := range Supported() {
		t.Run(k.String(), func(t *testing.T) {
			proptest.Check(t, func(t *rapid.T) {
				r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
				property(t, k, r, Lanes*rapid.IntRange(1, 20).Draw(t, "registers"))
			})
		})
	}
}

func TestAddAndSub(t *testing.T) {
	eachKernel(t, func(t *rapid.T, k Kernel, r *rand.Rand, lanes int) {
		got, src := vector(r, lanes+Lanes, -capacity, capacity), vector(r, lanes, 0, capacity)
		before, want := slices.Clone(got), slices.Clone(got)
		addPortable(want[:lanes], src)
		k.Add(got[:lanes], src)
		require.Equal(t, want, got)
		k.Sub(got[:lanes], src)
		require.Equal(t, before, got)
	})
}

func TestShortfalls(t *testing.T) {
	eachKernel(t, func(t *rapid.T, k Kernel, r *rand.Rand, lanes int) {
		least := rapid.SampledFrom([]int32{-capacity, capacity / 2}).Draw(t, "least room")
		most := rapid.SampledFrom([]int32{capacity, 100}).Draw(t, "most demand")
		a, b, table := vector(r, lanes, least, capacity), vector(r, lanes, least, capacity), vector(r, 5*lanes, 0, most)
		rows := exchange(r, 5, lanes)
		require.Equal(t, shortfallPortable(a, table), k.Shortfall(a, table[:lanes]))
		require.Equal(t, tradeShortfallPortable(a, b, table, &rows), k.TradeShortfall(a, b, table, &rows))
	})
}

// pricing has three partners, of different sizes.
func pricing(r *rand.Rand, lanes, n int) (*Pair, []int32, []Trial) {
	pair := &Pair{RoomA: vector(r, lanes, 0, capacity), RoomB: vector(r, 3*lanes, 0, capacity/2), ShareA: 1.0 / capacity, Headroom: 0.5}
	trials := make([]Trial, n)
	for k := range trials {
		trials[k] = Trial{
			Rows: exchange(r, 24, lanes), WeightA: r.Float32(), WeightB: r.Float32(), Cost: r.Float32(), Tag: r.Uint32(),
			B: Partner{Room: int32(k % 3 * lanes), Share: float32(1+k%3) / capacity, Deep: r.Int32N(capacity / 2)},
		}
	}
	return pair, vector(r, 24*lanes, 0, capacity/10), trials
}

func TestPrice(t *testing.T) {
	eachKernel(t, func(t *rapid.T, k Kernel, r *rand.Rand, lanes int) {
		pair, table, got := pricing(r, lanes, rapid.IntRange(0, 9).Draw(t, "trials"))
		if rapid.Bool().Draw(t, "waste") {
			pair.Waste = Waste{DeepA: capacity / 2, Depth: capacity / 8, Weight: 1.0 / capacity / capacity}
		}
		want := slices.Clone(got)
		pricePortable(pair, table, want)
		k.Price(pair, table, got)
		for n := range want {
			require.InDelta(t, want[n].Cost, got[n].Cost, 1e-5*float64(lanes))
			got[n].Cost = want[n].Cost
		}
		require.Equal(t, want, got)
	})
}

func TestFirstFit(t *testing.T) {
	eachKernel(t, func(t *rapid.T, k Kernel, r *rand.Rand, _ int) {
		q := Query{Hosts: r.IntN(100), Slots: 1 + r.IntN(4), NeedCPU: r.Int32N(6), NeedMemory: r.Int32N(4)}
		q.Stride = q.Hosts + Lanes
		q.CPU, q.Memory = vector(r, q.Slots*q.Stride, -2, 10), vector(r, q.Slots*q.Stride, 0, 10)
		for from := range q.Hosts + 1 {
			require.Equal(t, firstFitPortable(&q, from), k.FirstFit(&q, from))
		}
	})
}

func TestExcessIsCloseToExpm1(t *testing.T) {
	assert.Zero(t, Excess(-0.3))
	for x := 0.001; x <= 0.5; x += 0.001 {
		assert.InEpsilon(t, math.Expm1(x), Excess(float32(x)), 1e-5)
	}
}

func TestVectorsStartOnACacheLine(t *testing.T) {
	for n := 1; n < 100; n++ {
		assert.Zero(t, uintptr(unsafe.Pointer(&NewVector(n)[0]))%64)
	}
}

// The generator would hand out AVX-512's extra registers, and only a processor without them would notice.
func TestTheAVX2KernelsNeedNoAVX512(t *testing.T) {
	text, err := os.ReadFile("kernel_amd64.s")
	require.NoError(t, err)
	checked := 0
	for function := range strings.SplitSeq(string(text), "\n// func ") {
		if name, _, _ := strings.Cut(function, "("); strings.HasSuffix(name, "AVX2") {
			assert.NotRegexp(t, `AVX512|\b([XY](1[6-9]|[23]\d)|[ZK]\d+)\b`, function, name)
			checked++
		}
	}
	assert.Positive(t, checked)
}

func TestNamed(t *testing.T) {
	k, err := Named("auto")
	require.NoError(t, err)
	assert.Equal(t, Supported()[0], k)
	k, err = Named("portable")
	require.NoError(t, err)
	assert.Equal(t, Portable, k)
	_, err = Named("sse")
	assert.ErrorContains(t, err, "portable")
}

func benchmarkEach(b *testing.B, run func(b *testing.B, k Kernel, r *rand.Rand)) {
	for _, k := range Supported() {
		b.Run(k.String(), func(b *testing.B) { run(b, k, rand.New(rand.NewPCG(1, 1))) })
	}
}

func BenchmarkPrice(b *testing.B) {
	for _, points := range []int{24, 96, 98, 288} {
		b.Run(strconv.Itoa(points), func(b *testing.B) {
			benchmarkEach(b, func(b *testing.B, k Kernel, r *rand.Rand) {
				pair, table, trials := pricing(r, Pad(points), 32)
				for b.Loop() {
					k.Price(pair, table, trials)
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(trials)), "ns/trial")
			})
		})
	}
}

func BenchmarkTradeShortfall(b *testing.B) {
	benchmarkEach(b, func(b *testing.B, k Kernel, r *rand.Rand) {
		const lanes = 224
		roomA, roomB, table := vector(r, lanes, 0, capacity), vector(r, lanes, 0, capacity), vector(r, 5*lanes, 0, capacity/10)
		rows := exchange(r, 5, lanes)
		for b.Loop() {
			k.TradeShortfall(roomA, roomB, table, &rows)
		}
	})
}
