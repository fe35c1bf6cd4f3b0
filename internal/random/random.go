// Package random is the search's random number generator. Unlike math/rand's, its
// calls inline, and the annealer makes several for every trial.
package random

import "math/bits"

// Stream is a wyrand generator. It is not safe for concurrent use.
type Stream uint64

// New returns the stream of a seed.
func New(seed uint64) Stream {
	s := Stream(seed)
	return s.Split()
}

// Split starts another stream.
func (s *Stream) Split() Stream { return Stream(s.Uint64()) }

// Uint64 makes a Stream a source for math/rand/v2.
func (s *Stream) Uint64() uint64 {
	*s += 0xa0761d6478bd642f
	hi, lo := bits.Mul64(uint64(*s), uint64(*s)^0xe7037ed1a0b428db)
	return hi ^ lo
}

// Below is uniform in [0, n).
func (s *Stream) Below(n int) int {
	hi, _ := bits.Mul64(s.Uint64(), uint64(n))
	return int(hi)
}

// Float is uniform in (0, 1].
func (s *Stream) Float() float64 { return float64(s.Uint64()>>11+1) / (1 << 53) }

// Shuffle puts items in a random order.
func Shuffle[T any](s *Stream, items []T) {
	for k := len(items) - 1; k > 0; k-- {
		j := s.Below(k + 1)
		items[k], items[j] = items[j], items[k]
	}
}
