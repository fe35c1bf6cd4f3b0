package repack

import (
	"cmp"
	"slices"

	"place/model"
)

// catalog ranks the tasks by size, length and value. A set of tasks is then a row of bits, in which the best
// for a hole is the highest set bit below some rank. It is read-only during an epoch.
type catalog struct {
	order  []model.TaskID
	sizes  []size   // from small to large
	words  int      // in a row
	due    []uint64 // a row for each period: the tasks whose windows touch it
	period int32    // minutes
}

// size is the tasks of about the same CPU.
type size struct {
	cpu   int32   // the least among them
	first int32   // the lowest rank among them
	upTo  []int32 // upTo[n] is the rank after the last task that takes at most n minutes
}

// periods is the catalog's resolution of the windows. More give fewer false candidates, and take more cache.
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

// update reranks the tasks after their values and windows have changed.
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
	stocked []uint64 // a catalog row: the tasks whose count is above 0
}

func (p *pool) add(id model.TaskID, rank, n int32) {
	p.count[id] += n
	p.stocked[rank/64] &^= 1 << (rank % 64)
	p.stocked[rank/64] |= uint64(min(p.count[id], 1)) << (rank % 64)
}
