package jobs

import (
	"container/heap"
	"maps"
	"slices"

	"place/internal/kernel"
	"place/model"
)

// force starts the rest of a task that has reached its latest start, above the levels or on
// new hosts, wherever that costs least. There may be no room for all.
func (p *pass) force(id model.TaskID) {
	if p.left[id] == 0 {
		return
	}
	wanted := max(p.params.MinCandidates, p.params.CandidatesPerPiece*p.left[id])
	if skip := len(p.Hosts) / wanted; skip > 1 {
		p.insertCheapest(id, skip)
	}
	if p.left[id] > 0 {
		p.insertCheapest(id, 1)
	}
}

// insertCheapest greedily starts pieces where they cost least, looking at one in every `skip` runs of hosts.
func (p *pass) insertCheapest(id model.TaskID, skip int) {
	const run = kernel.Lanes // hosts that share their cache lines
	t := &p.tasks[id]
	p.candidates = p.candidates[:0]
	for first := len(p.batches) % skip * run; first < len(p.Hosts); first += skip * run {
		for k := first; k < min(first+run, len(p.Hosts)); k++ {
			if c := p.evaluate(k, t, p.left[id]); c.pieces > 0 {
				p.candidates = append(p.candidates, c)
			}
		}
	}
	heap.Init(&p.candidates)

	placed, left := map[int]int{}, p.left[id]
	for left > 0 && len(p.candidates) > 0 {
		k := p.candidates[0].host
		if p.reserve[k] == closed {
			p.open(k)
			p.misses = p.misses[:0]
		}
		// The marginal cost rises as a host fills, so it takes a few pieces at a time.
		n := min(p.candidates[0].pieces, 1+left/(p.params.CandidatesPerPiece*len(p.Hosts)))
		p.take(k, p.slots(t), t, n)
		p.used[k] = true
		placed[k], left = placed[k]+n, left-n
		p.candidates[0] = p.evaluate(k, t, left)
		if p.candidates[0].pieces > 0 {
			heap.Fix(&p.candidates, 0)
		} else {
			heap.Pop(&p.candidates)
		}
	}
	for _, k := range slices.Sorted(maps.Keys(placed)) {
		p.record(id, k, placed[k])
	}
}

// candidate is a host, how many pieces it can take, and the marginal cost of the next.
type candidate struct {
	host, pieces int
	cost         float32
}

func (p *pass) evaluate(k int, t *task, wanted int) candidate {
	slots := p.slots(t)
	cpu, memory := p.room(k, slots)
	c := candidate{host: k, pieces: min(wanted, t.pieces(cpu+p.reserve[k], memory))}
	if c.pieces == 0 {
		return c
	}
	for slot := p.slot; slot < p.slot+slots; slot++ {
		room := p.cpu[slot*p.stride+k]
		c.cost += p.excess(k, room-t.cpu) - p.excess(k, room)
	}
	c.cost *= float32(t.minutes) / float32(slots*p.Problem.Minutes())
	if !p.used[k] {
		c.cost += float32(p.Hosts[k].Price) / float32(c.pieces)
	}
	return c
}

// candidates is a heap with the lowest cost on top.
type candidates []candidate

func (h *candidates) Len() int           { return len(*h) }
func (h *candidates) Less(i, j int) bool { return (*h)[i].cost < (*h)[j].cost }
func (h *candidates) Swap(i, j int)      { (*h)[i], (*h)[j] = (*h)[j], (*h)[i] }
func (h *candidates) Push(c any)         { *h = append(*h, c.(candidate)) }

func (h *candidates) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
