package anneal

import "place/model"

const (
	// Leaving a closed machine earns drainScale for each share of it, and
	// drainBase shares for each instance. It outweighs any usual excess.
	drainScale = 60
	drainBase  = 0.015
	// drainVisits is how many more partners a closed machine meets than an open one. The last instances are choosy.
	drainVisits = 16
)

func drainWeights(p *model.Problem) (weights []float32) {
	for _, share := range p.AppShares() {
		weights = append(weights, drainBase+float32(share))
	}
	return weights
}

// rent is what an instance pays on m for each unit of its weight, and what it pays whatever its weight.
func (w *worker) rent(m model.MachineID) (byWeight, flat float32) {
	switch {
	case w.open[m]:
		return 0, 0
	case w.rents[m] > 0:
		return w.rents[m], 0
	default:
		return w.drain, 2 * w.fare // or no move off it would be worth its fare
	}
}

// drainAt rises, so that cheap ways off the closed machines are taken before dear ones.
func drainAt(spent float64) float32 { return float32(drainScale * (0.1 + spent)) }

// drainClosed lets the closed machines that still hold instances trade with open ones.
func (w *worker) drainClosed(block []model.MachineID) {
	for _, m := range block {
		for visit := 0; visit < drainVisits && !w.open[m] && (w.rents[m] > 0 || w.l.Count(m) > 0); visit++ {
			if other := block[w.random.Below(len(block))]; w.open[other] {
				w.visit(m, other)
			}
		}
	}
}
