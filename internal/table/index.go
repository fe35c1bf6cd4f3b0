package table

import (
	"hash/maphash"
	"math/bits"
)

// Index maps names to their numbers, by open addressing. A lookup of a short name touches one cache
// line where a map touches three, and with millions of ids those misses cost more than reading the files.
type Index struct {
	seed  maphash.Seed
	names []string
	slots []slot // at most half are taken
}

type slot struct {
	number int32 // plus 1, or 0 if the slot is free
	length int32
	head   [24]byte // the start of the name, so that most lookups need not read names
}

// NewIndex has room for capacity names. It does not grow.
func NewIndex(capacity int) *Index {
	return &Index{seed: maphash.MakeSeed(), names: make([]string, 0, capacity), slots: make([]slot, 2*capacity+1)}
}

// IndexOf numbers items by their positions.
func IndexOf[T any](items []T, nameOf func(*T) string) *Index {
	x := NewIndex(len(items))
	for k := range items {
		x.add(nameOf(&items[k]))
	}
	return x
}

// add gives a name the next number. A duplicate keeps its first number, and the next one is skipped.
func (x *Index) add(name string) (number int32, isNew bool) {
	s := x.slotOf(name)
	x.names = append(x.names, name)
	isNew = s.number == 0
	if isNew {
		s.number, s.length = int32(len(x.names)), int32(len(name))
		copy(s.head[:], name)
	}
	return s.number - 1, isNew
}

// Find returns a name's number, or 0 if it is unknown.
func (x *Index) Find(name string) (number int32, known bool) {
	s := x.slotOf(name)
	return max(s.number-1, 0), s.number > 0
}

// Len is how many numbers have been given out.
func (x *Index) Len() int { return len(x.names) }

// Has reports whether the name is known.
func (x *Index) Has(name string) bool { return x.slotOf(name).number > 0 }

func (x *Index) slotOf(name string) *slot {
	head := name[:min(len(name), len(slot{}.head))]
	for k, _ := bits.Mul64(maphash.String(x.seed, name), uint64(len(x.slots))); ; k++ {
		if k == uint64(len(x.slots)) {
			k = 0
		}
		s := &x.slots[k]
		if s.number == 0 || int(s.length) == len(name) && string(s.head[:len(head)]) == head && (len(head) == len(name) || x.names[s.number-1] == name) {
			return s
		}
	}
}
