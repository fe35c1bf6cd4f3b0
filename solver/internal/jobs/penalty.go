package jobs

import (
	"math"

	"place/model"
)

// negligible is a penalty that may be only rounding.
const negligible = 1e-7

// penalty prices a minute of overload: weight · perUnit · (overload + flat), summed over the resources that are overloaded.
type penalty struct {
	perUnit [2]float32 // 1 / a host's mean room
	flat    amounts
}

// size is an amount of CPU and memory, or a difference in them, in a host's mean rooms.
func (pen *penalty) size(cpu, memory int32) float64 {
	return math.Abs(float64(pen.perUnit[0])*float64(cpu)) + math.Abs(float64(pen.perUnit[1])*float64(memory))
}

// newPenalty scales each resource by the mean of what the instances leave on a host.
func newPenalty(site *Site, flat float64) (pen penalty) {
	for res, room := range site.totalRoom() {
		mean := max(1, room/float64(len(site.Hosts)*site.Problem.Minutes()))
		pen.perUnit[res], pen.flat[res] = float32(1/mean), int64(flat*mean)
	}
	return pen
}

// added is what one more piece of a task adds to the penalty, in each minute of a segment.
func (pen *penalty) added(s *segment, t *task) float64 {
	return float64(s.weight[0]*pen.perUnit[0]*addedOverload(s.room[0], int64(t.cpu), pen.flat[0]) +
		s.weight[1]*pen.perUnit[1]*addedOverload(s.room[1], int64(t.memory), pen.flat[1]))
}

func addedOverload(room, need, flat int64) float32 {
	added := need - room + flat
	if room < 0 {
		added = need
	}
	if room >= need {
		added = 0
	}
	return float32(added)
}

// cheapestOn finds the start on a host, within the window, at which one more piece of a task adds the least penalty, for overload and precedence.
// The penalty is piecewise linear in the start, so only the starts at which either end of the piece meets a breakpoint are tried.
func (r *Repair) cheapestOn(host int, id model.TaskID, w window) (best position, least float64) {
	p, t := r.hosts[host].profile, &r.tasks[id]
	p = p[p.at(w.earliest):]
	rates, cost, tail := r.rates[:0], 0.0, 0 // tail is the segment that the piece's end moves into
	for k, from := 0, w.earliest; from < w.latest+t.minutes; k++ {
		rates = append(rates, r.penalty.added(&p[k], t))
		if end := w.earliest + t.minutes; from < end {
			cost += rates[k] * float64(min(p[k].end, end)-from)
			if p[k].end <= end {
				tail++
			}
		}
		from = p[k].end
	}
	r.rates, r.work = rates, r.work+int64(len(rates))+workPerLookup

	least = math.Inf(1)
	// Of equal starts it takes the first or the last, which does not split the free room.
	tie := negligible * float64(2*r.random.Below(2)-1)
	for at, head := w.earliest, 0; ; {
		if total := cost + w.penalty(at); total < least+tie {
			best, least = position{host, at}, total
		}
		if at == w.latest {
			return best, least
		}
		next := min(p[head].end, p[tail].end-t.minutes, w.nextBreakpoint(at))
		cost += (rates[tail] - rates[head]) * float64(next-at)
		at = next
		if p[head].end == at {
			head++
		}
		if p[tail].end == at+t.minutes {
			tail++
		}
	}
}
