package repack

import (
	"cmp"
	"math"
	"slices"

	"place/model"
)

// insertLeftovers puts the pieces in the pool wherever they cost least, the largest first. It reports whether all found room.
func (r *repacker) insertLeftovers(giveUp func() bool) bool {
	var left []model.TaskID
	for id, n := range r.pooled {
		left = append(left, slices.Repeat([]model.TaskID{model.TaskID(id)}, int(n))...)
	}
	slices.SortStableFunc(left, func(a, b model.TaskID) int { return cmp.Compare(r.tasks[a].cpu, r.tasks[b].cpu) })
	evaluations := 100_000 + int(r.allPieces)/4
	days := make([]*day, min(max(evaluations/(len(left)+1), r.params.Leftovers.MinHosts), r.params.Leftovers.MaxHosts, r.open))
	for k := range days {
		days[k] = r.newDay()
	}
	perRound := r.params.Leftovers.PiecesPerRound + int(r.allPieces)/r.open/r.params.Leftovers.PiecesPerRound // loading a day takes longer with more pieces
	for fruitless := 0; len(left) > 0 && fruitless < r.params.Leftovers.Patience && !giveUp(); fruitless++ {
		sample := r.shuffledHosts()[:min(r.open, r.params.Leftovers.Shortlist*len(days))]
		if fruitless < r.params.Leftovers.Patience/2 { // after that, any host will do
			slices.SortFunc(sample, func(a, b int) int { return cmp.Compare(r.hosts[a].marginalCost(), r.hosts[b].marginalCost()) })
		}
		for k, d := range days {
			d.load(r, &r.hosts[sample[k]])
		}
		for n := 0; n < perRound && len(left) > 0 && r.insertCheapest(left[len(left)-1], days); n++ {
			left, fruitless = left[:len(left)-1], 0
		}
	}
	return len(left) == 0
}

// marginalCost is the cost of a unit of CPU just above the target.
func (h *host) marginalCost() float32 { return h.Weight * h.Share }

// insertCheapest books one piece at the cheapest start on any of the days, and reports whether one had room.
func (r *repacker) insertCheapest(id model.TaskID, days []*day) bool {
	t := &r.tasks[id]
	var best *day
	start, least := int32(0), float32(math.Inf(1))
	slack := t.deadline - t.minutes - t.release
	for _, d := range days {
		for from := t.release; from <= t.release+slack; from += slack/r.params.Leftovers.StartsTried + 1 {
			if excess, fits := r.kernel.Evaluate(&d.Day, int(from), int(from+t.minutes), t.cpu, t.memory); fits && excess*d.perMinute < least {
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
