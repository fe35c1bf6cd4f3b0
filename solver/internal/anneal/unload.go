package anneal

import (
	"cmp"
	"slices"

	"place/internal/kernel"
	"place/migrate"
	"place/model"
)

// burden is an instance whose machine would pay less without it.
type burden struct {
	relief float64
	size   float64 // the share of a new machine that it takes, with CPU up to the line
}

// worthOpening is how many of the closed machines, in order, would each pay for
// itself by taking whole instances off the open ones, at this fare for a
// move. Unlike an appraisal, it holds however coarse the instances are.
func worthOpening(l *migrate.Ledger, rules model.RuleSet, fare float64, open, closed []model.MachineID) int {
	if len(closed) == 0 {
		return 0
	}
	room := l.Problem.Machines[closed[0]].Capacity // the ranking keeps like machines together
	room[model.CPU] = model.Amount(float64(room[model.CPU]) * rules.TargetCPU)
	const sample = 1000 // machines: enough to tell, and quick
	stride := 1 + len(open)/sample
	var burdens []burden
	for k := 0; k < len(open); k += stride {
		if b := heaviest(l, rules, fare, open[k], room); b.relief > 0 {
			burdens = append(burdens, b)
		}
	}
	slices.SortStableFunc(burdens, func(a, b burden) int { return cmp.Compare(b.relief/b.size, a.relief/a.size) })

	opened, load := 0, burden{}
	for k, b := range burdens {
		load = burden{load.relief + b.relief, load.size + b.size}
		if k+1 < len(burdens) && load.size+burdens[k+1].size <= 1 {
			continue
		}
		if load.relief > 1 {
			opened++
		}
		load = burden{}
	}
	return min(opened*stride, len(closed))
}

// heaviest is the instance of m that costs it most for its size.
func heaviest(l *migrate.Ledger, rules model.RuleSet, fare float64, m model.MachineID, room [model.Resources]model.Amount) burden {
	residents := l.Residents(nil, m)
	trials := []kernel.Trial{{WeightA: slotWeight(l, rules, len(residents))}}
	for _, r := range residents {
		trials = append(trials, kernel.Trial{Rows: shift(l, r.App), WeightA: slotWeight(l, rules, len(residents)-1)})
	}
	price(l, rules, shallows{}, m, m, trials)

	var best burden
	for k, r := range residents {
		b := burden{relief: float64(trials[0].Cost-trials[k+1].Cost) - fare*float64(1-min(l.MovesOf(r.Instance), 1)), size: 1e-9}
		if b.relief <= 0 || l.Fixed(r.Instance) {
			continue
		}
		for resource, demand := range l.Problem.Apps[r.App].Demand {
			b.size = max(b.size, float64(slices.Max(demand))/float64(max(room[resource], 1)))
		}
		if b.size <= 1 && b.relief*best.size >= best.relief*b.size {
			best = b
		}
	}
	return best
}
