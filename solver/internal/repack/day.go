package repack

import (
	"place/internal/kernel"
	"place/internal/objective"
	"place/solver/internal/jobs"
)

// host is a machine with its pieces.
type host struct {
	jobs.Host
	rooms  []room // by slot, without the pieces
	pieces []piece
	profit float64 // its pieces' value less its cost, at the last visit
}

type room struct{ cpu, memory int32 }

// day is a host's room minute by minute. Only the host being worked on has one, so that it stays in the cache.
type day struct {
	kernel.Day
	*host
	perMinute float32 // turns the kernel's excess into cost
}

func (r *repacker) newDay() *day {
	n := kernel.Pad(r.p.Minutes() + 2*kernel.Margin)
	return &day{Day: kernel.Day{CPU: kernel.NewVector(n), Memory: kernel.NewVector(n)}}
}

// load fills the day with h's room, as the prefix sums of its changes from minute to minute.
func (d *day) load(r *repacker, h *host) {
	d.host, d.Share, d.Headroom, d.perMinute = h, h.Share, h.Top, h.Weight/float32(r.p.Minutes())
	cpu, memory := d.CPU, d.Memory[:len(d.CPU)]
	clear(cpu)
	clear(memory)
	change := func(from, to int, by room) {
		cpu[from], memory[from] = cpu[from]+by.cpu, memory[from]+by.memory
		cpu[to], memory[to] = cpu[to]-by.cpu, memory[to]-by.memory
	}
	for slot, room := range h.rooms {
		from := kernel.Margin + slot*r.p.SlotMinutes
		change(from, from+r.p.SlotMinutes, room)
	}
	for _, pc := range h.pieces {
		t := &r.tasks[pc.task]
		change(int(pc.start), int(pc.end), room{-t.cpu, -t.memory})
	}
	var sum room
	for minute := range cpu {
		sum = room{sum.cpu + cpu[minute], sum.memory + memory[minute]}
		cpu[minute], memory[minute] = sum.cpu, sum.memory
	}
}

// cost is the machine's fixed cost plus its excess cost.
func (d *day) cost(r *repacker) float64 {
	var sum float32
	for _, room := range d.CPU[kernel.Margin:][:r.p.Minutes()] {
		sum += objective.RoomExcess(room, d.Share, d.Headroom)
	}
	return d.Price + float64(sum*d.perMinute)
}
