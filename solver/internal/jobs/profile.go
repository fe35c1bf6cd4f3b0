package jobs

import (
	"slices"
	"sort"
)

// amounts are CPU and memory, in the units of Site.Room. An overload may not fit an int32.
type amounts [2]int64

// profile is a host's free room over the day, as a step function. Room is negative where the host is overloaded.
type profile []segment

// segment is the minutes from the end of the one before it.
type segment struct {
	end    int
	room   amounts
	weight [2]float32 // of an overload here, by resource; at least 1
}

func (s *segment) overloaded() bool { return s.room[0]|s.room[1] < 0 }

func newProfile(site *Site, host int) profile {
	p := make(profile, site.Problem.Slots)
	for slot := range p {
		cpu, memory := site.Room(host, slot)
		p[slot] = segment{(slot + 1) * site.Problem.SlotMinutes, amounts{int64(cpu), int64(memory)}, [2]float32{1, 1}}
	}
	p.compact()
	return p
}

// at is the index of the segment that holds a minute.
func (p profile) at(minute int) int {
	return sort.Search(len(p), func(k int) bool { return p[k].end > minute })
}

// start is the first minute of segment k.
func (p profile) start(k int) int {
	if k == 0 {
		return 0
	}
	return p[k-1].end
}

// split makes a segment start at a minute, and returns its index.
func (p *profile) split(minute int) int {
	k := p.at(minute)
	if p.start(k) == minute {
		return k
	}
	*p = slices.Insert(*p, k, (*p)[k])
	(*p)[k].end = minute
	return k + 1
}

// during returns the segments that make up exactly the minutes [from, to).
func (p *profile) during(from, to int) profile {
	first := p.split(from)
	last := p.split(to)
	return (*p)[first:last]
}

// book takes the room of n pieces of a task; n may be negative.
func (p *profile) book(t *task, start int, n int64) {
	covered := p.during(start, start+t.minutes)
	for k := range covered {
		covered[k].room[0] -= n * int64(t.cpu)
		covered[k].room[1] -= n * int64(t.memory)
	}
}

// compact joins neighbours that are alike.
func (p *profile) compact() {
	kept := (*p)[:1]
	for _, s := range (*p)[1:] {
		if last := &kept[len(kept)-1]; last.room == s.room && last.weight == s.weight {
			last.end = s.end
		} else {
			kept = append(kept, s)
		}
	}
	*p = kept
}
