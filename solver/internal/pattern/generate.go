package pattern

import (
	"cmp"
	"math"
	"slices"

	"place/model"
)

// leastGain is the least that a new column must save. It is above the perturbation of the linear program.
const leastGain = 1e-6

// generate adds columns to the master until its optimum, rounded up, is at most `enough`, or no more columns can
// lower it. It returns the best dual solution that it met, and whether the master is solved.
//
// It prices between the master's duals, which jump about, and the best so far (Wentges's smoothing).
// The work of pricing grows whenever that finds nothing, up to mostWork for each item.
func (s *Search) generate(center dualSolution, enough model.Amount, mostWork int) (dualSolution, bool) {
	work := s.params.FirstWork
	for {
		duals := s.solve()
		if duals == nil {
			return center, false
		}
		for smoothing := s.params.Smoothing; ; {
			value, proved := s.estimate(), s.fixed+s.roundUp(center.bound)
			if value <= enough || proved > s.cutoff() || value <= proved {
				return center, true
			}
			mixed := make([]float64, len(duals))
			for row := range mixed {
				mixed[row] = smoothing*center.duals[row] + (1-smoothing)*duals[row]
			}
			found, d, complete := s.price(mixed, work)
			if d.bound > center.bound {
				center = d
				if len(s.path) == 0 {
					s.prove(s.roundUp(d.bound))
				}
			}
			if s.addBest(found, duals) {
				break
			}
			switch {
			case s.clock.closed:
				return center, false
			case smoothing > 0:
				smoothing = max(0, smoothing-0.4)
			case complete || work >= mostWork:
				return center, true
			default:
				work *= 4
			}
		}
	}
}

// price solves the knapsack of each type. It returns the patterns of negative reduced cost, and the dual solution that follows.
func (s *Search) price(duals []float64, work int) (found []pattern, d dualSolution, complete bool) {
	most := make([]float64, len(s.types))
	complete = true
	for t := range s.types {
		if s.free(t) == 0 {
			continue
		}
		s.knapsack.prepare(t, duals, s.left, roundingMargin)
		value, finished := s.knapsack.best(s.breakEven(t, duals)+leastGain, work, func(p pattern) { found = append(found, p) })
		most[t], complete = value, complete && finished
	}
	if s.clock.closed {
		return nil, d, false
	}
	for size := range s.sizes {
		if duals[size] < roundingMargin {
			duals[size] = 0
		}
	}
	return found, s.scale(duals, most), complete
}

// addBest adds the new patterns of the most negative reduced cost, and reports whether there were any.
func (s *Search) addBest(patterns []pattern, duals []float64) bool {
	slices.SortStableFunc(patterns, func(a, b pattern) int { return cmp.Compare(s.reducedCost(a, duals), s.reducedCost(b, duals)) })
	added := 0
	for _, p := range patterns {
		if added < s.params.ColumnsPerRound && s.reducedCost(p, duals) < -leastGain && s.add(p) {
			added++
		}
	}
	s.clock.spend(400 * len(patterns))
	return added > 0
}

// enumerate adds every pattern that a packing of at most a target cost could use, if they are few enough. A packing
// costs at least d.bound plus the reduced costs of its patterns, so none of those is above target − d.bound.
func (s *Search) enumerate(d dualSolution, target model.Amount) bool {
	var patterns []pattern
	gap := s.cost(target) - d.bound + roundingMargin
	for t := range s.types {
		s.knapsack.prepare(t, d.duals, s.left, 0)
		more, complete := s.knapsack.all(s.breakEven(t, d.duals)-gap, s.params.MaxEnumerated-len(patterns), s.params.EnumerationWork/len(s.types))
		if !complete {
			return false
		}
		patterns = append(patterns, more...)
	}
	for _, p := range patterns {
		s.add(p)
	}
	s.clock.spend(200 * len(patterns))
	return true
}

// estimate is the cost of the patterns that are fixed, and the master's optimum, rounded up.
func (s *Search) estimate() model.Amount {
	return s.fixed + s.roundUp(s.lp.Objective()*(1-leastGain)-leastGain)
}

// roundUp is the lowest sum of prices that is at least a cost of the linear program, or else s.beyond.
func (s *Search) roundUp(cost float64) model.Amount {
	units := math.Ceil(cost*float64(s.dearest/s.unit)*(1-roundingMargin) - roundingMargin)
	if units >= float64(s.beyond/s.unit) {
		return s.beyond
	}
	return model.Amount(max(units, 0)) * s.unit
}
