package pattern

import "math/bits"

// vector has an amount for each lane, packed into words so that one subtraction tests several lanes exactly. Above
// each lane is a guard bit, which is set in a room and clear in a demand. The demand fits if room − demand keeps every guard.
type vector []uint64

// pack sets the packed demands and capacities, and returns the guard bits.
func (f *fleet) pack() (guards vector) {
	words, shifts, used := make([]int, f.lanes), make([]int, f.lanes), 0
	guards = vector{0}
	for lane := range f.lanes {
		var largest int64
		for _, t := range f.types {
			largest = max(largest, t.capacity[lane])
		}
		width := bits.Len64(uint64(largest))
		if used+width >= 64 {
			guards, used = append(guards, 0), 0
		}
		words[lane], shifts[lane] = len(guards)-1, used
		guards[words[lane]] |= 1 << (used + width)
		used += width + 1
	}
	onto := func(base vector, amounts []int64) vector {
		packed := append(vector(nil), base...)
		for lane, amount := range amounts {
			packed[words[lane]] |= uint64(amount) << shifts[lane]
		}
		return packed
	}
	for s := range f.sizes {
		f.sizes[s].packed = onto(make(vector, len(guards)), f.sizes[s].demand)
	}
	for t := range f.types {
		f.types[t].packed = onto(guards, f.types[t].capacity)
	}
	return guards
}

func (room vector) holds(demand, guards vector) bool {
	for w, guard := range guards {
		if (room[w]-demand[w])&guard != guard {
			return false
		}
	}
	return true
}

func (room vector) take(demand vector) {
	for w := range room {
		room[w] -= demand[w]
	}
}

func (room vector) release(demand vector) {
	for w := range room {
		room[w] += demand[w]
	}
}
