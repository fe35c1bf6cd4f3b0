package jobs

import (
	"container/heap"
	"maps"
	"slices"

	"place/internal/kernel"
	"place/model"
)

// Hosts asked for a price: so many, or so many for each piece. More find cheaper room, at more time.
const (
	leastBidders    = 1024
	biddersPerPiece = 4
)

// force starts the rest of a task that is out of time, above the levels or on
// new hosts, wherever that costs least. It reports whether there was room.
func (p *pass) force(id model.TaskID) bool {
	if p.left[id] == 0 {
		return true
	}
	wanted := max(leastBidders, biddersPerPiece*p.left[id])
	if skip := len(p.Hosts) / wanted; skip > 1 {
		p.auction(id, skip)
	}
	if p.left[id] > 0 {
		p.auction(id, 1)
	}
	return p.left[id] == 0
}

// auction gives pieces to the lowest bidders among one in every `skip` runs of hosts.
func (p *pass) auction(id model.TaskID, skip int) {
	const run = kernel.Lanes // hosts that share their cache lines
	t := &p.tasks[id]
	p.bids = p.bids[:0]
	for first := len(p.batches) % skip * run; first < len(p.Hosts); first += skip * run {
		for k := first; k < min(first+run, len(p.Hosts)); k++ {
			if b := p.bid(k, t, p.left[id]); b.pieces > 0 {
				p.bids = append(p.bids, b)
			}
		}
	}
	heap.Init(&p.bids)

	won, left := map[int]int{}, p.left[id]
	for left > 0 && len(p.bids) > 0 {
		k := p.bids[0].host
		if p.reserve[k] == shut {
			p.open(k)
			p.misses = p.misses[:0]
		}
		// Prices rise as a host fills, so it takes a few pieces at a time.
		n := min(p.bids[0].pieces, 1+left/(biddersPerPiece*len(p.Hosts)))
		p.take(k, p.slots(t), t, n)
		p.used[k] = true
		won[k], left = won[k]+n, left-n
		if p.bids[0] = p.bid(k, t, left); p.bids[0].pieces > 0 {
			heap.Fix(&p.bids, 0)
		} else {
			heap.Pop(&p.bids)
		}
	}
	for _, k := range slices.Sorted(maps.Keys(won)) {
		p.record(id, k, won[k])
	}
}

// bid is what a host asks for one more piece, and how many it can take.
type bid struct {
	host, pieces int
	price        float32
}

func (p *pass) bid(k int, t *task, wanted int) bid {
	slots := p.slots(t)
	cpu, memory := p.room(k, slots)
	b := bid{host: k, pieces: min(wanted, t.pieces(cpu+p.reserve[k], memory))}
	if b.pieces == 0 {
		return b
	}
	for slot := p.slot; slot < p.slot+slots; slot++ {
		room := p.cpu[slot*p.stride+k]
		b.price += p.excess(k, room-t.cpu) - p.excess(k, room)
	}
	b.price *= float32(t.minutes) / float32(slots*p.Problem.Minutes())
	if !p.used[k] {
		b.price += 1 / float32(b.pieces)
	}
	return b
}

// bids is a heap with the lowest price on top.
type bids []bid

func (h *bids) Len() int           { return len(*h) }
func (h *bids) Less(i, j int) bool { return (*h)[i].price < (*h)[j].price }
func (h *bids) Swap(i, j int)      { (*h)[i], (*h)[j] = (*h)[j], (*h)[i] }
func (h *bids) Push(b any)         { *h = append(*h, b.(bid)) }

func (h *bids) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
