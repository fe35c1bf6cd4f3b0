package repack

import (
	"cmp"
	"slices"

	"place/model"
)

// catalog orders the tasks by size, length and value, so that a set of them is a row of bits in
// which the best for a hole is the next one down. It is read-only during an epoch.
type catalog struct {
	order  []model.TaskID
	sizes  []size   // from small to large
	words  int      // in a row
	due    []uint64 // a row for each period: the tasks whose windows touch it
	period int32    // minutes
}

// size is the tasks of about the same CPU.
type size struct {
	cpu   int32   // the least of them
	first int32   // rank
	upTo  []int32 // by minutes: the rank after the last that is no longer
}

// periods is how finely the catalog knows the windows. More waste fewer looks, and more of the cache.
const periods = 128

func newCatalog(tasks []task, minutes int) *catalog {
	c := &catalog{words: (len(tasks) + 63) / 64, period: int32(minutes/periods + 1)}
	c.due = make([]uint64, periods*c.words)
	for id := range tasks {
		c.order = append(c.order, model.TaskID(id))
	}
	c.sort(tasks)
	for rank, id := range c.order {
		t := &tasks[id]
		if rank == 0 || t.size != tasks[c.order[rank-1]].size {
			c.sizes = append(c.sizes, size{cpu: t.cpu, first: int32(rank)})
		}
		s := &c.sizes[len(c.sizes)-1]
		for len(s.upTo) <= int(t.minutes) {
			s.upTo = append(s.upTo, int32(rank))
		}
		s.cpu, s.upTo[t.minutes] = max(1, min(s.cpu, t.cpu)), int32(rank+1)
	}
	return c
}

func (c *catalog) sort(tasks []task) {
	slices.SortFunc(c.order, func(i, j model.TaskID) int {
		a, b := &tasks[i], &tasks[j]
		if a.size != b.size || a.minutes != b.minutes {
			return cmp.Or(int(a.size-b.size), int(a.minutes-b.minutes))
		}
		return cmp.Or(cmp.Compare(a.value, b.value), int(i-j))
	})
}

// update follows the tasks' values and windows.
func (c *catalog) update(tasks []task) {
	c.sort(tasks)
	clear(c.due)
	for rank, id := range c.order {
		t := &tasks[id]
		t.rank = int32(rank)
		for period := t.release / c.period; period <= (t.deadline-1)/c.period; period++ {
			c.due[int(period)*c.words+rank/64] |= 1 << (rank % 64)
		}
	}
}

// dueAt is the row of the tasks that may run in about this minute.
func (c *catalog) dueAt(minute int32) []uint64 { return c.due[int(minute/c.period)*c.words:][:c.words] }

// pool is a worker's pieces that no host runs.
type pool struct {
	count   []int32  // by task
	stocked []uint64 // a catalog row
}

func (p *pool) add(id model.TaskID, rank, n int32) {
	p.count[id] += n
	p.stocked[rank/64] &^= 1 << (rank % 64)
	p.stocked[rank/64] |= uint64(min(p.count[id], 1)) << (rank % 64)
}
