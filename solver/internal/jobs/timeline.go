package jobs

import (
	"math"
	"slices"

	"place/internal/kernel"
	"place/internal/lanes"
	"place/internal/objective"
)

// timeline is the room that is left as a pass goes through the day. Each host has a level, the CPU
// use up to which tasks fill it freely. Only a task at its latest start may go above that.
//
// Nothing has started after the present minute, so from now on a host's load
// can rise only where a slot begins. One number for each slot is therefore
// exact: the room at its first minute, or now for the present slot.
type timeline struct {
	*Site
	cpu, memory []int32 // as in Site, but CPU is counted up to the host's level
	reserve     []int32 // by host: the CPU above its level
	used        []bool
	reach       int // no host from this index on has been opened

	minute, slot int
}

// closed is the reserve of a spare host that has not been opened: more than any capacity, so that nothing fits.
const closed = lanes.Largest + 1

func newTimeline(s *Site, supply supply) *timeline {
	tl := &timeline{
		Site: s, cpu: slices.Clone(s.cpu), memory: slices.Clone(s.memory),
		reserve: make([]int32, len(s.Hosts)), used: make([]bool, len(s.Hosts)), reach: s.Online,
	}
	overTarget := min(1, supply.overTarget/max(cores(s.Hosts[:s.Online])*s.above, 1e-9))
	spare := supply.spare
	for k, h := range s.Hosts {
		switch {
		case k < s.Online:
			tl.used[k] = true
			tl.reserve[k] = int32(float64(h.Headroom) * (1 - overTarget))
		case spare > 0: // a host that runs only jobs is cheapest by the core when it is full
			tl.reserve[k] = min(h.Headroom, int32(max(0, 1-spare/h.Cores)/float64(h.Share)))
			tl.reach, spare = k+1, spare-h.Cores
		default:
			tl.reserve[k] = closed
		}
	}
	for slot := range s.Problem.Slots {
		row := tl.cpu[slot*s.stride:]
		for k, reserve := range tl.reserve {
			row[k] -= reserve
		}
	}
	return tl
}

// open lets tasks fill a spare host up to the CPU target.
func (tl *timeline) open(k int) {
	for slot := range tl.Problem.Slots {
		tl.cpu[slot*tl.stride+k] += closed - tl.Hosts[k].Headroom
	}
	tl.reserve[k], tl.reach = tl.Hosts[k].Headroom, max(tl.reach, k+1)
}

// slots is how many slots a task touches if it starts now.
func (tl *timeline) slots(t *task) int {
	return (tl.minute+t.minutes-1)/tl.Problem.SlotMinutes - tl.slot + 1
}

func (tl *timeline) query(t *task) kernel.Query {
	now := tl.slot * tl.stride
	return kernel.Query{
		CPU: tl.cpu[now:], Memory: tl.memory[now:], Stride: tl.stride,
		Hosts: tl.reach, Slots: tl.slots(t), NeedCPU: t.cpu, NeedMemory: t.memory,
	}
}

// room is the least that a host has free, under its level, in the next slots.
func (tl *timeline) room(k, slots int) (cpu, memory int32) {
	cpu, memory = math.MaxInt32, math.MaxInt32
	for cell := tl.slot*tl.stride + k; slots > 0; cell, slots = cell+tl.stride, slots-1 {
		cpu, memory = min(cpu, tl.cpu[cell]), min(memory, tl.memory[cell])
	}
	return cpu, memory
}

// take books n pieces of a task on a host for the next slots; n may be negative.
func (tl *timeline) take(k, slots int, t *task, n int) {
	for cell := tl.slot*tl.stride + k; slots > 0; cell, slots = cell+tl.stride, slots-1 {
		tl.cpu[cell] -= int32(n) * t.cpu
		tl.memory[cell] -= int32(n) * t.memory
	}
}

// excess is a host's excess cost in a minute in which it has this much room under its level.
func (tl *timeline) excess(k int, room int32) float32 {
	h := &tl.Hosts[k]
	return h.Weight * objective.RoomExcess(tl.reserve[k]+room, h.Share, h.Top)
}

// minuteCost is the present minute's share of all hosts' excess cost.
func (tl *timeline) minuteCost() float64 {
	var sum float32
	for k, room := range tl.cpu[tl.slot*tl.stride:][:tl.reach] {
		sum += tl.excess(k, room)
	}
	return float64(sum) / float64(tl.Problem.Minutes())
}
