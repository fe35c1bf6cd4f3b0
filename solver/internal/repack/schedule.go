package repack

import (
	"cmp"
	"slices"

	"place/internal/kernel"
	"place/model"
	"place/solver/internal/jobs"
)

// newHosts takes a schedule apart into pieces. None are on the hosts from `open` on.
func newHosts(site *jobs.Site, from *jobs.Schedule) (hosts []host, open int) {
	p := site.Problem
	index := make([]int, len(p.Machines))
	for k, h := range site.Hosts {
		rooms := make([]room, p.Slots)
		for slot := range rooms {
			rooms[slot].cpu, rooms[slot].memory = site.Room(k, slot)
		}
		index[h.Machine], hosts = k, append(hosts, host{Host: h, rooms: rooms})
	}
	open = site.Online
	for _, b := range from.Batches {
		h, start := &hosts[index[b.Machine]], int32(kernel.Margin+b.Start)
		for range b.Count {
			h.pieces = append(h.pieces, piece{b.Task, start, start + int32(p.Tasks[b.Task].Minutes)})
		}
		open = max(open, index[b.Machine]+1)
	}
	return hosts, open
}

// schedule joins the pieces into batches.
func (r *repacker) schedule() *jobs.Schedule {
	s, d := &jobs.Schedule{Batches: make([]model.Batch, 0, r.allPieces)}, r.newDay()
	for k := range r.hosts {
		h := &r.hosts[k]
		if k >= r.online && len(h.pieces) == 0 {
			continue
		}
		d.load(r, h)
		s.Machines, s.Cost = s.Machines+1, s.Cost+d.cost(r)
		slices.SortFunc(h.pieces, func(a, b piece) int { return cmp.Or(int(a.start-b.start), int(a.task-b.task)) })
		for _, pc := range h.pieces {
			s.AddPiece(pc.task, h.Machine, int(pc.start)-kernel.Margin)
		}
	}
	return s
}
