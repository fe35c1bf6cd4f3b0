package anneal

import (
	"place/internal/kernel"
	"place/migrate"
	"place/model"
)

// shallows is how the annealer makes room for the jobs. Room that is only a little under the line
// takes no task, so it is charged at the jobs' price. The slack then gathers in fewer, deeper valleys.
// The zero value charges nothing.
type shallows struct {
	depth  int32
	weight float32
}

// usefulDepth is how deep a valley must be, in typical tasks, for all further depth to be of use.
const usefulDepth = 0.6

func newShallows(l *migrate.Ledger, config Config) shallows {
	p := l.Problem
	cores := usefulDepth * p.TypicalTaskCPU()
	if !config.Rules.Jobs || cores == 0 {
		return shallows{}
	}
	depth := max(1, l.Table.Need(model.CPU, model.Amount(cores*float64(model.One))))
	// The parabola starts at a slope of 1, so it wastes half its depth.
	wasted := config.Guide.JobPrice * cores / 2 / float64(p.Slots)
	return shallows{depth, float32(wasted / float64(depth) / float64(depth))}
}

// pair is a machine with this room, whose partners have theirs in rooms.
func (s shallows) pair(rules model.RuleSet, room []int32, a kernel.Partner, rooms []int32) kernel.Pair {
	return kernel.Pair{
		RoomA: room, RoomB: rooms, ShareA: a.Share, Headroom: float32(1 - rules.TargetCPU),
		Waste: kernel.Waste{DeepA: a.Deep, Depth: s.depth, Weight: s.weight},
	}
}
