package anneal

import (
	"place/migrate"
	"place/model"
)

// fragmentation is the penalty that makes room for the jobs. Free CPU below the target that is too
// little for a task is wasted, so it is charged at the jobs' dual price. The slack then gathers on fewer machines.
// The zero value charges nothing.
type fragmentation struct {
	depth  int32 // the free CPU from which all further room is of use
	weight float32
}

func newFragmentation(l *migrate.Ledger, config Config) fragmentation {
	p := l.Problem
	cores := config.Params.UsefulDepth * p.TypicalTaskCPU()
	if !config.Objective.Jobs || cores == 0 {
		return fragmentation{}
	}
	depth := max(1, l.Table.Need(model.CPU, model.Amount(cores*float64(model.One))))
	// The kernel's parabola starts at a slope of 1 and levels off at the depth, so it wastes half of that.
	wasted := config.Guide.JobPrice * cores / 2 / float64(p.Slots)
	return fragmentation{depth, float32(wasted / float64(depth) / float64(depth))}
}
