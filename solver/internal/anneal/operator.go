package anneal

import (
	"slices"

	"place/model"
)

// operator is a neighbourhood. Its apply prices trials among a block of machines, and hands the best to worker.exchange.
type operator struct {
	name  string
	apply func(w *worker, block []model.MachineID)
}

// allOperators are applied to each block in this order.
var allOperators = []operator{drain, swapSimilar, swapRandom, retarget, returnHome}

// OperatorStats is what one operator has done.
type OperatorStats struct {
	Name     string
	Trials   int64   // that were priced
	Accepted int64   // of those
	Gain     float64 // by which they lowered the cost, in all
}

// AddStats adds more to the sums of the same name, or appends them.
func AddStats(sums, more []OperatorStats) []OperatorStats {
	for _, stats := range more {
		k := slices.IndexFunc(sums, func(sum OperatorStats) bool { return sum.Name == stats.Name })
		if k < 0 {
			sums = append(sums, stats)
			continue
		}
		sums[k].Trials += stats.Trials
		sums[k].Accepted += stats.Accepted
		sums[k].Gain += stats.Gain
	}
	return sums
}
