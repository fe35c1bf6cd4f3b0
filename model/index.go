package model

import (
	"hash/maphash"
	"math/bits"
)

// index finds a name's number. Unlike a map, it needs one cache line for a usual
// id, not three, which on a large fleet would take longer than reading the files.
type index struct {
	seed  maphash.Seed
	names []string
	slots []slot // at most half are taken
}

type slot struct {
	number int32 // plus 1, or 0 if the slot is free
	length int32
	head   [24]byte
}

// newIndex has room for so many names.
func newIndex(most int) *index {
	return &index{seed: maphash.MakeSeed(), names: make([]string, 0, most), slots: make([]slot, 2*most+1)}
}

func indexOf[T any](items []T, nameOf func(*T) string) *index {
	x := newIndex(len(items))
	for k := range items {
		x.add(nameOf(&items[k]))
	}
	return x
}

func (p *Problem) appIndex() *index  { return indexOf(p.Apps, func(a *App) string { return a.Name }) }
func (p *Problem) taskIndex() *index { return indexOf(p.Tasks, func(t *Task) string { return t.Name }) }

func (p *Problem) machineIndex() *index {
	return indexOf(p.Machines, func(m *Machine) string { return m.Name })
}

func (p *Problem) instanceIndex() *index {
	return indexOf(p.Instances, func(i *Instance) string { return i.Name })
}

// add uses up the next number. A name that is there already keeps its first.
func (x *index) add(name string) (number int32, isNew bool) {
	s := x.slotOf(name)
	if x.names, isNew = append(x.names, name), s.number == 0; isNew {
		s.number, s.length = int32(len(x.names)), int32(len(name))
		copy(s.head[:], name)
	}
	return s.number - 1, isNew
}

// find gives 0 for an unknown name.
func (x *index) find(name string) (number int32, known bool) {
	s := x.slotOf(name)
	return max(s.number-1, 0), s.number > 0
}

func (x *index) has(name string) bool { return x.slotOf(name).number > 0 }

func (x *index) slotOf(name string) *slot {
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
