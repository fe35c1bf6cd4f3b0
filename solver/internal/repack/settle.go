package repack

import (
	"cmp"
	"math"
	"slices"

	"place/model"
)

const (
	// Up to mostBidders hosts are asked for a price at a time, for at least piecesPerRound pieces.
	// A full pool gets fewer, so that the sale takes about as long as a list schedule.
	leastBidders, mostBidders = 4, 64
	piecesPerRound            = 16
	// The bidders are those that pay least for excess, among so many times their number.
	shortlist = 4
	// startsTried is about how many starts are priced in a piece's window.
	startsTried = 32
	// patience is how many rounds in a row may find no room for a piece.
	patience = 64
)

// settle puts what is left in the pool wherever it costs least, the largest first. It reports whether all found room.
func (r *repacker) settle(giveUp func() bool) bool {
	var left []model.TaskID
	for id, n := range r.pooled {
		left = append(left, slices.Repeat([]model.TaskID{model.TaskID(id)}, int(n))...)
	}
	slices.SortStableFunc(left, func(a, b model.TaskID) int { return cmp.Compare(r.tasks[a].cpu, r.tasks[b].cpu) })
	bids := 100_000 + int(r.allPieces)/4
	days := make([]*day, min(max(bids/(len(left)+1), leastBidders), mostBidders, r.open))
	for k := range days {
		days[k] = r.newDay()
	}
	perRound := piecesPerRound + int(r.allPieces)/r.open/piecesPerRound // laying out a day takes longer with more pieces
	for inVain := 0; len(left) > 0 && inVain < patience && !giveUp(); inVain++ {
		asked := r.shuffledHosts()[:min(r.open, shortlist*len(days))]
		if inVain < patience/2 { // after that any will do
			slices.SortFunc(asked, func(a, b int) int { return cmp.Compare(r.hosts[a].dearness(), r.hosts[b].dearness()) })
		}
		for k, d := range days {
			d.load(r, &r.hosts[asked[k]])
		}
		for n := 0; n < perRound && len(left) > 0 && r.force(left[len(left)-1], days); n++ {
			left, inVain = left[:len(left)-1], 0
		}
	}
	return len(left) == 0
}

// dearness is what a unit of CPU just above the line costs.
func (h *host) dearness() float32 { return h.Weight * h.Share }

// force books a piece on the lowest bidder.
func (r *repacker) force(id model.TaskID, days []*day) bool {
	t := &r.tasks[id]
	var best *day
	start, least := int32(0), float32(math.Inf(1))
	slack := t.deadline - t.minutes - t.release
	for _, d := range days {
		for from := t.release; from <= t.release+slack; from += slack/startsTried + 1 {
			if excess, fits := r.kernel.Quote(&d.Day, int(from), int(from+t.minutes), t.cpu, t.memory); fits && excess*d.perMinute < least {
				best, start, least = d, from, excess*d.perMinute
			}
		}
	}
	if best == nil {
		return false
	}
	r.kernel.Book(&best.Day, int(start), int(start+t.minutes), t.cpu, t.memory)
	best.pieces = append(best.pieces, piece{id, start, start + t.minutes})
	return true
}
