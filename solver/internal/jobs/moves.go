package jobs

import (
	"math"
	"slices"

	"place/internal/random"
)

// shift takes a piece to a new position.
type shift struct {
	piece  *piece
	to     position
	window window
}

// move is shifts that are made together, and by how much they lower the penalty.
type move struct {
	shifts []shift
	gain   float64
}

// improve makes the best move that it finds for a sample of the candidates, and reports whether any lowered the penalty.
func (r *Repair) improve(candidates []*piece) bool {
	random.Shuffle(&r.random, candidates)
	r.best = move{r.best.shifts[:0], negligible}
	for _, pc := range candidates[:min(len(candidates), r.params.Candidates)] {
		lifted := shift{piece: pc}
		saved := r.lift(&lifted)
		r.tryShifts(lifted, saved)
		for n := min(r.params.Swaps, 1+len(r.bySize)/r.params.PiecesPerSwap); n > 0 && r.canBeat(saved); n-- {
			if partner := r.drawPartner(pc); r.canTradePlaces(pc, partner) {
				r.trySwap(lifted, saved, partner)
			}
		}
		r.book(pc, pc.position, 1)
	}
	for _, s := range r.best.shifts {
		r.relocate(s.piece, s.to)
	}
	return len(r.best.shifts) > 0
}

func (r *Repair) canBeat(gain float64) bool { return gain > r.best.gain+negligible }

func (r *Repair) book(pc *piece, at position, n int64) {
	r.hosts[at.host].book(&r.tasks[pc.task], at.start, n)
	r.work += workPerLookup
}

// lift frees a piece's room, fills in its window, and returns the penalty that this saves.
func (r *Repair) lift(s *shift) float64 {
	pc := s.piece
	s.window = r.window(pc.task)
	r.book(pc, pc.position, -1)
	_, saved := r.cheapestOn(pc.host, pc.task, s.window.only(pc.start))
	return saved
}

// tryShifts tries a lifted piece on its own host, and on a sample of the others.
func (r *Repair) tryShifts(s shift, saved float64) {
	others := len(r.hosts) - 1
	k, first := s.piece.host, r.random.Below(others)
	for n := 0; n <= min(others, r.params.Hosts) && r.canBeat(saved); n++ {
		if n > 0 {
			k = (s.piece.host + 1 + (first+n)%others) % len(r.hosts)
		}
		if to, cost := r.cheapestOn(k, s.piece.task, s.window); r.canBeat(saved - cost) {
			r.best = move{append(r.best.shifts[:0], shift{piece: s.piece, to: to}), saved - cost}
		}
	}
}

// drawPartner draws a piece of the same host, or else the most similar of a few with about the same area.
func (r *Repair) drawPartner(pc *piece) *piece {
	r.work += int64(r.params.Tournament)
	if r.random.Float() < r.params.SameHost {
		return r.drawFrom(r.hosts[pc.host].pieces)
	}
	reach := r.params.Tournament + int(r.params.RankReach*float64(len(r.bySize)))
	similar := r.bySize[max(0, pc.rank-reach):min(len(r.bySize), pc.rank+reach+1)]
	partner, least := pc, math.Inf(1)
	for range r.params.Tournament {
		other := r.drawFrom(similar)
		if distance := r.distance(pc, other); other.task != pc.task && distance < least {
			partner, least = other, distance
		}
	}
	return partner
}

func (r *Repair) drawFrom(pieces []*piece) *piece { return pieces[r.random.Below(len(pieces))] }

// distance is how much two pieces differ in size, duration and start, in mean rooms and in days.
func (r *Repair) distance(a, b *piece) float64 {
	t, u := &r.tasks[a.task], &r.tasks[b.task]
	minutes := math.Abs(float64(t.minutes-u.minutes)) + math.Abs(float64(a.start-b.start))/2
	return r.penalty.size(t.cpu-u.cpu, t.memory-u.memory) + minutes/float64(r.Problem.Minutes())
}

// canTradePlaces reports whether two pieces differ, and each could use some of the minutes that the other frees.
func (r *Repair) canTradePlaces(a, b *piece) bool {
	reaches := func(pc, other *piece) bool {
		t := &r.tasks[pc.task]
		return other.start < t.latest+t.minutes && r.nodes[pc.task].earliest < r.endOf(other)
	}
	return a.task != b.task && reaches(a, b) && reaches(b, a)
}

// trySwap is a small ruin and recreate. It also lifts the partner and some neighbours of both, and puts all back, the largest first.
// The first must change its place, or the recreate would mostly restore what was there. The others go to the better of the two hosts.
func (r *Repair) trySwap(lifted shift, saved float64, partner *piece) {
	pc, gain := lifted.piece, saved
	r.trial = append(r.trial[:0], lifted, shift{piece: partner})
	for r.random.Float() < r.params.RuinMore {
		r.addNeighbour(r.trial[r.random.Below(2)].piece, min(pc.rank, partner.rank))
	}
	for k := 1; k < len(r.trial); k++ {
		gain += r.lift(&r.trial[k])
	}

	unordered := r.trial
	if partner.host == pc.host { // the piece goes first, to the partner's far side
		start := partner.start
		if start >= pc.start {
			start = r.endOf(partner) - r.tasks[pc.task].minutes
		}
		r.trial[0].window, unordered = lifted.window.only(start), r.trial[1:]
	}
	slices.SortFunc(unordered, func(a, b shift) int { return a.piece.rank - b.piece.rank })
	booked := 0
	for ; booked < len(r.trial); booked++ {
		s := &r.trial[booked]
		to, cost := r.cheapestOn(pc.host+partner.host-s.piece.host, s.piece.task, s.window)
		if booked > 0 && to.host != s.piece.host && cost > negligible {
			if stay, stayCost := r.cheapestOn(s.piece.host, s.piece.task, s.window); stayCost < cost {
				to, cost = stay, stayCost
			}
		}
		s.to, gain = to, gain-cost
		if !r.canBeat(gain) {
			break
		}
		r.book(s.piece, to, 1)
	}
	if booked == len(r.trial) {
		r.best = move{append(r.best.shifts[:0], r.trial...), gain}
	}

	for k, s := range r.trial {
		if k < booked {
			r.book(s.piece, s.to, -1)
		}
		if s.piece != pc {
			r.book(s.piece, s.piece.position, 1)
		}
	}
	r.hosts[partner.host].compact()
}

// addNeighbour adds to the trial a piece that runs beside pc or touches it, and comes after a rank, if a few draws find one.
func (r *Repair) addNeighbour(pc *piece, rank int) {
	for range r.params.Tournament {
		r.work++
		other := r.drawFrom(r.hosts[pc.host].pieces)
		touches := other.start <= r.endOf(pc) && pc.start <= r.endOf(other)
		if touches && other.rank > rank && !slices.ContainsFunc(r.trial, func(s shift) bool { return s.piece == other }) {
			r.trial = append(r.trial, shift{piece: other})
			return
		}
	}
}

func (r *Repair) relocate(pc *piece, to position) {
	from := pc.position
	r.book(pc, from, -1)
	r.hosts[from.host].pieces = slices.DeleteFunc(r.hosts[from.host].pieces, func(other *piece) bool { return other == pc })
	r.put(pc, to)
	r.reviewHost(from.host)
	r.reviewHost(to.host)
	r.reviewTask(pc.task)
}

// put gives a position to a piece that has none.
func (r *Repair) put(pc *piece, at position) {
	pc.position = at
	r.book(pc, at, 1)
	r.hosts[at.host].pieces = append(r.hosts[at.host].pieces, pc)
}
