package jobs

import (
	"math"
	"slices"

	"place/internal/kernel"
	"place/internal/lanes"
)

// board is the room that is left as a pass goes through the day.
//
// Nothing has started after the present minute, so from now on a host's load
// can rise only where a slot begins. One number for each slot is therefore
// exact: the room at its first minute, or now for the present slot.
type board struct {
	*Site
	cpu, memory []int32 // as in Site, but CPU is counted up to the host's level
	reserve     []int32 // CPU above the level, kept for tasks that are out of time
	used        []bool
	reach       int // no host from here on has been opened

	minute, slot int
}

// shut is the reserve of a spare host that has not been opened: more than it has.
const shut = lanes.Largest + 1

func newBoard(s *Site, supply supply) *board {
	b := &board{
		Site: s, cpu: slices.Clone(s.cpu), memory: slices.Clone(s.memory),
		reserve: make([]int32, len(s.Hosts)), used: make([]bool, len(s.Hosts)), reach: s.Online,
	}
	lift := min(1, supply.lift/max(cores(s.Hosts[:s.Online])*s.above, 1e-9))
	spare := supply.spare
	for k, h := range s.Hosts {
		switch {
		case k < s.Online:
			b.used[k] = true
			b.reserve[k] = int32(float64(h.Headroom) * (1 - lift))
		case spare > 0: // a host that runs only jobs is cheapest by the core when it is full
			b.reserve[k] = min(h.Headroom, int32(max(0, 1-spare/h.Cores)/float64(h.Share)))
			b.reach, spare = k+1, spare-h.Cores
		default:
			b.reserve[k] = shut
		}
	}
	for slot := range s.Problem.Slots {
		row := b.cpu[slot*s.stride:]
		for k, reserve := range b.reserve {
			row[k] -= reserve
		}
	}
	return b
}

// open lets tasks fill a spare host up to the line.
func (b *board) open(k int) {
	for slot := range b.Problem.Slots {
		b.cpu[slot*b.stride+k] += shut - b.Hosts[k].Headroom
	}
	b.reserve[k], b.reach = b.Hosts[k].Headroom, max(b.reach, k+1)
}

// slots is how many slots a task touches if it starts now.
func (b *board) slots(t *task) int { return (b.minute+t.minutes-1)/b.Problem.SlotMinutes - b.slot + 1 }

func (b *board) query(t *task) kernel.Query {
	now := b.slot * b.stride
	return kernel.Query{
		CPU: b.cpu[now:], Memory: b.memory[now:], Stride: b.stride,
		Hosts: b.reach, Slots: b.slots(t), NeedCPU: t.cpu, NeedMemory: t.memory,
	}
}

// room is the least that a host has free, under its level, in the next slots.
func (b *board) room(k, slots int) (cpu, memory int32) {
	cpu, memory = math.MaxInt32, math.MaxInt32
	for cell := b.slot*b.stride + k; slots > 0; cell, slots = cell+b.stride, slots-1 {
		cpu, memory = min(cpu, b.cpu[cell]), min(memory, b.memory[cell])
	}
	return cpu, memory
}

// take books n pieces of a task on a host for the next slots; n may be negative.
func (b *board) take(k, slots int, t *task, n int) {
	for cell := b.slot*b.stride + k; slots > 0; cell, slots = cell+b.stride, slots-1 {
		b.cpu[cell] -= int32(n) * t.cpu
		b.memory[cell] -= int32(n) * t.memory
	}
}

// excess is what a host pays for a minute in which it has this much room under its level.
func (b *board) excess(k int, room int32) float32 {
	h := &b.Hosts[k]
	return h.Weight * kernel.Excess(h.Top-float32(b.reserve[k]+room)*h.Share)
}

// minuteCost is what all hosts pay for their excess in the present minute.
func (b *board) minuteCost() float64 {
	var sum float32
	for k, room := range b.cpu[b.slot*b.stride:][:b.reach] {
		sum += b.excess(k, room)
	}
	return float64(sum) / float64(b.Problem.Minutes())
}
