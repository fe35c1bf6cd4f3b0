package repack

import (
	"cmp"
	"math"
	"slices"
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
	keep := max(r.params.LastPool, min(1, (r.params.DrainUntil-spent)/(r.params.DrainUntil-r.params.DrainFrom)))
	rate := r.params.FirstRate * math.Pow(r.params.LastRate/r.params.FirstRate, spent)
	var pooledArea, wantedArea, value float64
	for id := range r.tasks {
		t := &r.tasks[id]
		pooled, wanted := float64(r.pooled[id]), keep*(r.params.PoolShare*r.count(id)+r.params.PoolBase)
		t.value *= float32(1 + rate*math.Log((pooled+fewPieces)/(wanted+fewPieces)))
		t.value = min(t.value, float32(r.params.MaxValue*r.price*t.area))
		pooledArea, wantedArea, value = pooledArea+pooled*t.area, wantedArea+wanted*t.area, value+r.count(id)*float64(t.value)
	}
	r.price *= math.Pow((pooledArea+littleLoad*r.load)/(wantedArea+littleLoad*r.load), r.params.LevelRate)
	for id := range r.tasks {
		r.tasks[id].value *= float32(r.price * r.load / value)
	}
	return pooledArea - wantedArea
}
