package repack

import (
	"cmp"
	"math"
	"slices"
)

const (
	// The pool should hold poolShare·count + poolBase pieces of each task. A fuller one offers the hosts more choice.
	poolShare, poolBase = 0.03, 0.05
	// Between these shares of the run, that target falls to lastPool of its size. Emptying the pool further costs more than inserting the leftovers.
	drainFrom, drainUntil, lastPool = 0.5, 0.95, 0.3

	// The step sizes of a task's value, at the start and the end of the run, and of the common price level. Larger ones oscillate.
	firstRate, lastRate, levelRate = 0.02, 0.005, 0.03
	// mostValue caps a task's value at this multiple of price·area, or it would grow without bound if the task fits nowhere.
	mostValue = 1.6
)

func (r *repacker) setFirstValues(price float64) {
	// Even where the valleys are ample, a piece must be worth something for a host to take it.
	largest := slices.MaxFunc(r.hosts, func(a, b host) int { return cmp.Compare(a.Cores, b.Cores) })
	r.price = max(price, 0.1/largest.Cores)
	for id := range r.tasks {
		t := &r.tasks[id]
		t.value = float32(r.price * t.area)
		r.load += r.count(id) * t.area
	}
}

func (r *repacker) count(id int) float64 { return float64(r.p.Tasks[id].Count) }

// revalue raises the values of tasks that have more pieces in the pool than their target, and lowers the others'.
// It returns the pool's area less its target. spent is the share of the run that has passed.
func (r *repacker) revalue(spent float64) (surplus float64) {
	const fewPieces, littleLoad = 0.3, 0.001 // keep the ratios finite
	keep := max(lastPool, min(1, (drainUntil-spent)/(drainUntil-drainFrom)))
	rate := firstRate * math.Pow(lastRate/firstRate, spent)
	var pooledArea, wantedArea, value float64
	for id := range r.tasks {
		t := &r.tasks[id]
		pooled, wanted := float64(r.pooled[id]), keep*(poolShare*r.count(id)+poolBase)
		t.value *= float32(1 + rate*math.Log((pooled+fewPieces)/(wanted+fewPieces)))
		t.value = min(t.value, float32(mostValue*r.price*t.area))
		pooledArea, wantedArea, value = pooledArea+pooled*t.area, wantedArea+wanted*t.area, value+r.count(id)*float64(t.value)
	}
	r.price *= math.Pow((pooledArea+littleLoad*r.load)/(wantedArea+littleLoad*r.load), levelRate)
	for id := range r.tasks {
		r.tasks[id].value *= float32(r.price * r.load / value)
	}
	return pooledArea - wantedArea
}
