package pattern

import (
	"cmp"
	"math"
	"slices"

	"place/internal/params"
	"place/solver/internal/pattern/simplex"
)

// Duals are scaled and rounded up to integer values, whose maxima are quicker.
const (
	finestScale = 1 << 36
	maxValue    = 1 << 60 // of all items together; the scale is coarser if they would pass it
)

// maxExactWidth is the largest capacity for which the table of a single lane has a cell for each unit.
const maxExactWidth = 1024

// knapsack is the pricing problem: to fill one machine so that the duals of its instances add up to the most.
//
// It is a depth-first branch and bound over the sizes, from the densest down. The bounds come from a surrogate
// constraint, which is a weighted sum of the lanes, scaled so that a machine's capacity is the last index of the table.
type knapsack struct {
	*fleet
	params *params.Pattern
	clock  *clock
	guards vector
	limits [][]int // by type and size: the most copies on one machine
	width  int     // of the table

	items      []item
	valueScale float64   // the value of a dual of 1
	firstWords []uint64  // by item: that of its demand, which settles most fits
	table      []int64   // [k·width + w] is the most that the items from k on are worth, within the surrogate weight w
	shares     []float64 // by lane: the surrogate weight of one unit

	// The state of a search.
	machineType int
	room        vector
	chosen      []int32 // items, in order
	stack       []int32 // for each depth, the items that still fit
	threshold   int64   // patterns must be worth more
	work        int     // that it may still do, in nanoseconds
	visit       func(value int64)
}

// item is a size with a value.
type item struct {
	size, copies int
	value        int64
	weight       float64
	density      float64 // its value for its weight; no later item has more
	demand       vector
}

func newKnapsack(f *fleet, tunables *params.Pattern, c *clock) *knapsack {
	k := &knapsack{fleet: f, params: tunables, clock: c, guards: f.pack(), shares: make([]float64, f.lanes)}
	for t := range f.types {
		limits := make([]int, len(f.sizes))
		for s := range limits {
			limits[s] = f.copies(s, t)
		}
		k.limits = append(k.limits, limits)
	}
	return k
}

// prepare sets up the search on a type, among the instances that are left and whose dual is at least leastDual.
func (k *knapsack) prepare(t int, duals []float64, left []int, leastDual float64) {
	k.machineType, k.room, k.items = t, append(k.room[:0], k.types[t].packed...), k.items[:0]
	worth := 0.0
	for s, limit := range k.limits[t] {
		if copies := min(limit, left[s]); copies > 0 && duals[s] >= leastDual {
			k.items, worth = append(k.items, item{size: s, copies: copies, demand: k.sizes[s].packed}), worth+float64(copies)*duals[s]
		}
	}
	k.valueScale = min(finestScale, maxValue/worth)
	for i := range k.items {
		k.items[i].value = int64(math.Ceil(duals[k.items[i].size] * k.valueScale))
	}
	k.weigh()
	slices.SortFunc(k.items, func(a, b item) int {
		return cmp.Or(cmp.Compare(b.density, a.density), cmp.Compare(b.value, a.value), a.size-b.size)
	})
	k.firstWords, k.stack = k.firstWords[:0], k.stack[:0]
	for i := range k.items {
		k.firstWords, k.stack = append(k.firstWords, k.items[i].demand[0]), append(k.stack, int32(i))
	}
	k.tabulate()
	k.clock.spend(150 * len(k.items))
}

// valueBelow rounds a worth down to a value, which is at most just outside the range of the patterns' values.
func (k *knapsack) valueBelow(worth float64) int64 {
	return int64(min(max(math.Floor(worth*k.valueScale), -1), 2*maxValue))
}

// weigh chooses the surrogate constraint, by the duals of the lanes when items may be split.
func (k *knapsack) weigh() {
	capacity := k.types[k.machineType].capacity
	clear(k.shares)
	if k.lanes > 1 {
		lp := simplex.New(k.lanes, k.clock.stream, k.clock.spend)
		for _, it := range k.items {
			var entries []simplex.Entry
			for lane, demand := range k.sizes[it.size].demand {
				if demand > 0 {
					entries = append(entries, simplex.Entry{Row: lane, Value: -float64(demand) / float64(capacity[lane])})
				}
			}
			if entries != nil {
				lp.Add(-float64(it.value)/k.valueScale, entries)
			}
		}
		for lane := range k.lanes {
			lp.Require(lane, -1)
		}
		lp.Solve()
		copy(k.shares, lp.Duals())
	}
	sum := 0.0
	for lane := range k.shares {
		k.shares[lane] = max(k.shares[lane], 0) + 1e-9
		sum += k.shares[lane]
	}
	k.width = k.params.TableWidth + 1
	if k.lanes == 1 {
		// Even a machine with no capacity gets a unit, or the bounds would leave out the items that weigh nothing.
		k.width = int(min(max(capacity[0], 1), maxExactWidth)) + 1
	}
	for lane := range k.shares {
		k.shares[lane] *= float64(k.width-1) / sum / float64(max(capacity[lane], 1))
	}
	for i := range k.items {
		it := &k.items[i]
		for lane, demand := range k.sizes[it.size].demand {
			it.weight += k.shares[lane] * float64(demand)
		}
		it.density = float64(it.value) / max(it.weight, 1e-100)
	}
}

// tabulate solves the knapsack under the surrogate constraint by dynamic programming, with the weights rounded down.
func (k *knapsack) tabulate() {
	cells := (len(k.items) + 1) * k.width
	k.table = slices.Grow(k.table[:0], cells)[:cells]
	clear(k.table[cells-k.width:])
	for i := len(k.items) - 1; i >= 0; i-- {
		it, row := &k.items[i], k.table[i*k.width:][:k.width]
		copy(row, k.table[(i+1)*k.width:])
		for left, lot := it.copies, 1; left > 0; left, lot = left-lot, min(2*lot, left-lot) { // lots of 1, 2, 4, … make any count
			weight, value := min(int(float64(lot)*it.weight), k.width-1), int64(lot)*it.value
			with, without := row[weight:], row[:k.width-weight]
			for w := len(with) - 1; w >= 0; w-- {
				with[w] = max(with[w], without[w]+value)
			}
			cells += len(with)
		}
	}
	k.clock.spend(cells / 2)
}

// ceiling is at least what the items from i on are worth within a surrogate weight.
func (k *knapsack) ceiling(i int32, weight float64) int64 {
	most := k.table[int(i)*k.width+int(weight)]
	if fluid := k.items[i].density * weight; fluid < float64(most) {
		return int64(fluid) + 1
	}
	return most
}

// capacity is the surrogate weight that an empty machine holds, with a margin for the rounding of the weights.
func (k *knapsack) capacity() float64 { return float64(k.width-1) * (1 + roundingMargin) }

// best finds for each item the best pattern that starts with it, if that is worth more than threshold. It spends at
// most about `work` on each. It returns a value that no pattern exceeds, and whether the search was complete.
func (k *knapsack) best(threshold float64, work int, found func(pattern)) (most float64, complete bool) {
	var highest int64
	var chosen []int32
	k.visit = func(value int64) {
		k.threshold, chosen = value, append(chosen[:0], k.chosen...)
		k.work -= len(chosen) / 16
	}
	complete = true
	for i := range k.items {
		k.threshold, k.work, chosen = k.valueBelow(threshold), work, chosen[:0]
		k.add(k.stack[i:len(k.items)], 1, 0, k.capacity())
		highest = max(highest, k.threshold)
		if k.work < 0 {
			highest, complete = max(highest, k.ceiling(int32(i), k.capacity())), false
		}
		if len(chosen) > 0 {
			found(k.pattern(chosen))
		}
		if !k.clock.spend(work - k.work) {
			return math.Inf(1), false
		}
	}
	return float64(highest) / k.valueScale, complete
}

// all lists the patterns that are worth more than threshold, and reports whether it could within the limits.
func (k *knapsack) all(threshold float64, limit, work int) (patterns []pattern, complete bool) {
	k.threshold, k.work = k.valueBelow(threshold), work
	k.visit = func(int64) {
		patterns = append(patterns, k.pattern(k.chosen))
		k.work -= 100 + 10*len(k.chosen)
		if len(patterns) > limit {
			k.threshold = math.MaxInt64 // ends the search
		}
	}
	for i := range k.items {
		before := k.work
		k.add(k.stack[i:len(k.items)], 1, 0, k.capacity())
		if !k.clock.spend(before-k.work) || k.work < 0 || len(patterns) > limit {
			return nil, false
		}
	}
	return patterns, true
}

// add puts the first of the candidates on the machine, as its nth copy, and searches on among them. They all fit.
// The machine's contents are worth value so far, and leave this surrogate weight free.
func (k *knapsack) add(candidates []int32, nth int, value int64, weight float64) {
	first := candidates[0]
	it := &k.items[first]
	value, weight = value+it.value, max(weight-it.weight, 0)
	k.chosen = append(k.chosen, first)
	if value > k.threshold {
		k.visit(value)
	}
	if nth == it.copies {
		candidates = candidates[1:]
	}
	k.work -= 12
	if len(candidates) > 0 && value+k.ceiling(candidates[0], weight) > k.threshold {
		k.room.take(it.demand)
		base := len(k.stack)
		fitting := k.filter(candidates)
		for at, next := range fitting {
			if k.work < 0 || value+k.ceiling(next, weight) <= k.threshold {
				break
			}
			copies := 1
			if next == first {
				copies = nth + 1
			}
			k.add(fitting[at:], copies, value, weight)
		}
		k.stack = k.stack[:base]
		k.room.release(it.demand)
	}
	k.chosen = k.chosen[:len(k.chosen)-1]
}

// filter pushes the candidates that fit the room onto the stack, and returns them.
func (k *knapsack) filter(candidates []int32) []int32 {
	base, n := len(k.stack), 0
	k.stack = slices.Grow(k.stack, len(candidates))
	fitting, room, guards, words := k.stack[base:][:len(candidates)], k.room[0], k.guards[0], k.firstWords
	for _, i := range candidates {
		fitting[n] = i
		if (room-words[i])&guards == guards {
			n++
		}
	}
	k.work -= 10 + len(candidates)
	fitting = fitting[:n]
	if len(k.guards) > 1 {
		k.work -= 4 * n
		fitting = slices.DeleteFunc(fitting, func(i int32) bool { return !k.room.holds(k.items[i].demand, k.guards) })
	}
	k.stack = k.stack[:base+len(fitting)]
	return fitting
}

func (k *knapsack) pattern(chosen []int32) pattern {
	sizes := make([]int, len(chosen))
	for at, i := range chosen {
		sizes[at] = k.items[i].size
	}
	return k.newPattern(k.machineType, sizes)
}

// admits reports whether a pattern fits its type.
func (k *knapsack) admits(p pattern) bool {
	t := k.typeOfPattern(p)
	room := slices.Clone(k.types[t].packed)
	for _, e := range p.contents() {
		for nth := range int(e.Value) {
			if nth >= k.limits[t][e.Row] || !room.holds(k.sizes[e.Row].packed, k.guards) {
				return false
			}
			room.take(k.sizes[e.Row].packed)
		}
	}
	return true
}
