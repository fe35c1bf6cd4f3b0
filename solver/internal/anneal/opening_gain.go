package anneal

import (
	"cmp"
	"slices"

	"place/internal/kernel"
	"place/model"
)

// relocation is an instance that could go to a new machine.
type relocation struct {
	gain float64 // the excess that its machine would save, less the move penalty
	size float64 // the share of the new machine that it takes, with CPU counted up to the target
}

// countProfitable estimates how many of the closed machines, in order, would each save more than its price by taking one
// instance from each of several open ones. It packs whole instances, so unlike the guide it holds however coarse they are.
func (o *opening) countProfitable(open, closed []model.MachineID) int {
	if len(closed) == 0 {
		return 0
	}
	// The ranking keeps like machines together, so the first stands for all.
	price, room := o.objective.Price(closed[0]), slices.Clone(o.l.Problem.Machines[closed[0]].Capacity)
	room[model.CPU] = model.Amount(float64(room[model.CPU]) * o.objective.TargetCPU)
	stride := 1 + len(open)/o.params.SampleSize
	var relocations []relocation
	for k := 0; k < len(open); k += stride {
		if r := o.bestRelocation(open[k], room); r.gain > 0 {
			relocations = append(relocations, r)
		}
	}
	slices.SortStableFunc(relocations, func(a, b relocation) int { return cmp.Compare(b.gain/b.size, a.gain/a.size) })

	profitable, sum := 0, relocation{}
	for k, r := range relocations {
		sum = relocation{sum.gain + r.gain, sum.size + r.size}
		if k+1 < len(relocations) && sum.size+relocations[k+1].size <= 1 {
			continue
		}
		if sum.gain > price {
			profitable++
		}
		sum = relocation{}
	}
	return min(profitable*stride, len(closed))
}

// bestRelocation is that of m's instance with the highest gain for its size, on a new machine with this room.
func (o *opening) bestRelocation(m model.MachineID, room []model.Amount) relocation {
	l := o.l
	residents := l.Residents(nil, m)
	trials := []kernel.Trial{{WeightA: o.weight(m, len(residents))}}
	for _, r := range residents {
		trials = append(trials, kernel.Trial{Rows: o.shift(r.App), WeightA: o.weight(m, len(residents)-1)})
	}
	o.price(fragmentation{}, m, m, trials)

	var best relocation
	for k, resident := range residents {
		newMoves := 1 - min(l.MovesOf(resident.Instance), 1)
		r := relocation{gain: float64(trials[0].Cost-trials[k+1].Cost) - o.movePenalty.now*float64(newMoves), size: 1e-9}
		if r.gain <= 0 || l.Fixed(resident.Instance) {
			continue
		}
		for resource, demand := range l.Problem.Apps[resident.App].Demand {
			r.size = max(r.size, float64(slices.Max(demand))/float64(max(room[resource], 1)))
		}
		if r.size <= 1 && r.gain*best.size >= best.gain*r.size {
			best = r
		}
	}
	return best
}
