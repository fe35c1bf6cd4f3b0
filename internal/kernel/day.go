package kernel

// Day is one machine's room in each minute. It is never below 0.
type Day struct {
	// The minutes start at Margin, and at least Margin more follow them. The margins have no room.
	CPU, Memory []int32
	Share       float32 // 1 / capacity
	Headroom    float32 // 1 − the CPU target
}

// Margin lets a register read past either end of a Day.
const Margin = Lanes

var laneNumbers = [...]int32{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16} //nolint:unused // the linter does not read assembly

func evaluatePortable(day *Day, from, to int, cpu, memory int32) (excess float32, fits bool) {
	var short int32
	memories := day.Memory[from:to]
	for minute, room := range day.CPU[from:to] {
		short |= (room - cpu) | (memories[minute] - memory)
		excess += Excess(day.Headroom-float32(room-cpu)*day.Share) - Excess(day.Headroom-float32(room)*day.Share)
	}
	return excess, short >= 0
}

func bookPortable(day *Day, from, to int, cpu, memory int32) float32 {
	excess, _ := evaluatePortable(day, from, to, cpu, memory)
	for minute := from; minute < to; minute++ {
		day.CPU[minute] -= cpu
		day.Memory[minute] -= memory
	}
	return excess
}

func forwardPortable(room []int32, minute int, need int32) int {
	for room[minute] >= need {
		minute++
	}
	return minute
}

func backPortable(room []int32, minute int, need int32) int {
	for room[minute-1] >= need {
		minute--
	}
	return minute
}
