package repair

import (
	"cmp"
	"math"
	"slices"

	"place/internal/kernel"
	"place/internal/lanes"
	"place/internal/objective"
	"place/internal/params"
	"place/migrate"
	"place/model"
)

// rows numbers what a machine can be short of. For each stage, the end state first, there is a block with a row for each lane that
// some instance needs. If the CPU target is below 100%, a last block has the room under it in each slot, which prices the excess linearly.
type rows struct {
	lanes  []int // of a block, the tightest first, so that the kernel can exit early
	stages []int // by block
	hard   int   // the rows before the last block
	total  int
	padded int // the length of a vector by row. The padding is zeros

	demands []int32   // by app: its lanes, and then its CPU curve if there is a last block
	flat    []int32   // by row, as in kernel.Overload
	weights []float32 // by row: the least, and 0 in the last block
}

func newRows(l *migrate.Ledger, o *objective.Objective, tunables *params.Repair) *rows {
	p, x := l.Problem, &rows{stages: []int{l.Rounds()}}
	for round := l.Rounds() - 1; round >= 0; round-- {
		x.stages = append(x.stages, round)
	}
	used := usedLanes(l)
	for range x.stages {
		for _, u := range used {
			x.flat = append(x.flat, int32(tunables.Flat*u.capacity/math.Sqrt(float64(u.points))))
			x.weights = append(x.weights, float32(tunables.OverloadWeight/u.capacity/math.Sqrt(float64(u.points))))
		}
	}
	for _, u := range used {
		x.lanes = append(x.lanes, u.lane)
	}
	x.hard, x.total = len(x.flat), len(x.flat)
	if o.TargetCPU < 1 {
		x.total += p.Slots
	}
	x.padded = kernel.Pad(x.total)
	x.flat, x.weights = append(x.flat, make([]int32, x.padded-x.hard)...), append(x.weights, make([]float32, x.padded-x.hard)...)
	x.demands = make([]int32, 0, len(p.Apps)*x.width())
	for app := range model.AppID(len(p.Apps)) {
		demand := l.Table.Demand(app)
		for _, lane := range x.lanes {
			x.demands = append(x.demands, demand[lane])
		}
		x.demands = append(x.demands, demand[:x.total-x.hard]...)
	}
	return x
}

// usedLane is one point of a resource.
type usedLane struct {
	lane, points int
	capacity     float64 // of a mean machine, in the lane's unit
	rank         float64
}

func usedLanes(l *migrate.Ledger) (used []usedLane) {
	p := l.Problem
	for _, r := range p.UsedResources() {
		points, capacity := p.Points(r), 0.0
		if !slices.ContainsFunc(p.Apps, func(a model.App) bool { return slices.Min(a.Demand[r]) != slices.Max(a.Demand[r]) }) {
			points = 1
		}
		for _, m := range p.MachineIDs() {
			capacity += float64(l.Table.Capacity(m, r)) / float64(len(p.Machines))
		}
		demand, total := p.TotalDemand(r), max(p.TotalCapacity(r), 1e-9)
		for slot := range points {
			// Neighbouring slots tell much the same, so a sample of the day comes first.
			const stride = 8
			rank := demand[slot] / total
			if slot%stride == 0 {
				rank++
			}
			used = append(used, usedLane{l.Table.First(r) + slot, points, max(capacity, 1), rank})
		}
	}
	slices.SortStableFunc(used, func(a, b usedLane) int { return cmp.Compare(b.rank, a.rank) })
	return used
}

func (x *rows) width() int { return len(x.lanes) + x.total - x.hard }

// demand writes, by row, what an instance of app takes up in some stages, and returns the buffer.
func (x *rows) demand(buffer []int32, app model.AppID, held migrate.Stages) []int32 {
	demand, n := x.demands[int(app)*x.width():][:x.width()], len(x.lanes)
	for block, stage := range x.stages {
		if part := buffer[block*n:][:n]; held.Has(stage) {
			copy(part, demand)
		} else {
			clear(part)
		}
	}
	copy(buffer[x.hard:], demand[n:])
	return buffer
}

// room writes what m has free in each row, and returns the stages in which it is overloaded. No other stage has negative room:
// rounding can feign an overload, and one from the start may stay until something arrives.
func (x *rows) room(room []int32, l *migrate.Ledger, o *objective.Objective, m model.MachineID) migrate.Stages {
	overloaded := l.Overloaded(m)
	for block, stage := range x.stages {
		free, part, least := l.RoomIn(m, stage), room[block*len(x.lanes):], int32(0)
		if overloaded.Has(stage) {
			least = -2 * lanes.Largest
		}
		for k, lane := range x.lanes {
			part[k] = max(free[lane], least)
		}
	}
	if x.total > x.hard {
		headroom := int32(o.Headroom() / l.Table.Share(m))
		for slot, free := range l.Room(m)[:x.total-x.hard] {
			room[x.hard+slot] = free - headroom
		}
	}
	return overloaded
}
