package repack

import (
	"cmp"
	"math"
	"slices"
)

const (
	// The pool should hold poolShare of each task and poolBase pieces. A fuller one offers the hosts more choice.
	poolShare, poolBase = 0.03, 0.05
	// Between these points of the run it drains to lastPool of that. Emptier ones cost more than selling off the rest.
	drainFrom, drainUntil, lastPool = 0.5, 0.95, 0.3

	// How fast a task's value follows its stock in the pool, at first and at last,
	// and how fast all values follow the whole pool. Faster ones swing.
	firstRate, lastRate, levelRate = 0.02, 0.005, 0.03
	// mostValue, times the mean for its area, keeps a task that fits nowhere from bidding without end.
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

// revalue raises the values of tasks that lie in the pool more than they should, and lowers the others'.
// It returns the area that lies there beyond what should.
func (r *repacker) revalue(spent float64) (surplus float64) {
	const fewPieces, littleLoad = 0.3, 0.001 // keep the ratios finite
	keep := max(lastPool, min(1, (drainUntil-spent)/(drainUntil-drainFrom)))
	rate := firstRate * math.Pow(lastRate/firstRate, spent)
	var lying, due, value float64
	for id := range r.tasks {
		t := &r.tasks[id]
		pooled, wanted := float64(r.pooled[id]), keep*(poolShare*r.count(id)+poolBase)
		t.value *= float32(1 + rate*math.Log((pooled+fewPieces)/(wanted+fewPieces)))
		t.value = min(t.value, float32(mostValue*r.price*t.area))
		lying, due, value = lying+pooled*t.area, due+wanted*t.area, value+r.count(id)*float64(t.value)
	}
	r.price *= math.Pow((lying+littleLoad*r.load)/(due+littleLoad*r.load), levelRate)
	for id := range r.tasks {
		r.tasks[id].value *= float32(r.price * r.load / value)
	}
	return lying - due
}
