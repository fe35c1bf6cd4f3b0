package jobs

import (
	"math"

	"place/model"
)

// lacksRoom is a quick proof that no schedule exists on this site, from the jobs' volume and from a task that found no room.
func (s *Site) lacksRoom(id model.TaskID) bool {
	room, size := s.totalRoom(), s.tasks[id]
	size.count = math.MaxInt32
	var cpu, memory, asLarge float64
	for _, t := range s.tasks {
		minutes := float64(t.count) * float64(t.minutes)
		cpu, memory = cpu+minutes*float64(t.cpu), memory+minutes*float64(t.memory)
		if t.cpu >= size.cpu && t.memory >= size.memory {
			asLarge += minutes
		}
	}

	places, longest := 0.0, 0 // for pieces of that size: their minutes on all hosts, and the most slots in a row on one
	for k := range s.Hosts {
		run := 0
		for slot := range s.Problem.Slots {
			n := size.pieces(s.Room(k, slot))
			run++
			if n == 0 {
				run = 0
			}
			places, longest = places+float64(n*s.Problem.SlotMinutes), max(longest, run)
		}
	}
	const rounding = 1 + 1e-9
	return cpu > room[0]*rounding || memory > room[1]*rounding || asLarge > places || size.minutes > longest*s.Problem.SlotMinutes
}

// totalRoom is the free CPU and memory, summed over hosts and minutes.
func (s *Site) totalRoom() (total [2]float64) {
	for res, rooms := range [][]int32{s.cpu, s.memory} {
		for _, room := range rooms {
			total[res] += float64(room) * float64(s.Problem.SlotMinutes)
		}
	}
	return total
}
