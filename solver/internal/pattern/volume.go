package pattern

import (
	"math"

	"place/solver/internal/pattern/simplex"
)

// lanePrices gives the worth of one unit of a lane on a type of machine.
type lanePrices func(t, lane int) float64

// byVolume is the best dual solution that values instances by their demand: in all lanes alike, in a single one, or as the fluid relaxation does.
func (s *Search) byVolume() dualSolution {
	totals := make([]float64, s.lanes)
	for _, size := range s.sizes {
		for lane, demand := range size.demand {
			totals[lane] += float64(len(size.instances)) * float64(demand)
		}
	}
	best := s.atPrices(func(_, lane int) float64 { return 1 / totals[lane] })
	for only := range s.lanes {
		d := s.atPrices(func(_, lane int) float64 {
			if lane != only {
				return 0
			}
			return 1 / totals[lane]
		})
		if d.bound > best.bound*(1+roundingMargin) {
			best = d
		}
	}
	if len(s.types) > 1 && len(s.types)*s.lanes <= s.params.MaxFluidRows {
		if d := s.atPrices(s.fluidPrices()); d.bound > best.bound*(1+leastGain) {
			best = d
		}
	}
	return best
}

// atPrices is the dual solution that follows from any prices of 0 or more. An instance is worth what its demand
// costs on the cheapest type that it is allowed on, so no pattern is worth more than its machine's capacity.
func (m *master) atPrices(price lanePrices) dualSolution {
	duals, most := make([]float64, len(m.sizes)), make([]float64, len(m.types))
	worth := func(t int, amounts []int64) (sum float64) {
		for lane, amount := range amounts {
			sum += price(t, lane) * float64(amount)
		}
		return sum
	}
	for s, size := range m.sizes {
		duals[s] = math.Inf(1)
		for t := range m.types {
			if size.allows(t) {
				duals[s] = min(duals[s], worth(t, size.demand))
			}
		}
	}
	for t := range most {
		most[t] = worth(t, m.types[t].capacity)
	}
	return m.scale(duals, most)
}

// fluidPrices are the duals of the capacities when the machines of a type pool them. With y[t] machines of
// type t in use, and x[s,t] instances of size s on them, that is
//
//	minimize Σ_t price[t]·y[t]  subject to  Σ_t x[s,t] ≥ count[s], y[t] ≤ machines[t], Σ_s demand[s]·x[s,t] ≤ capacity[t]·y[t]
//
// Where machines hold many instances, its optimum is close to the master's, and much quicker to find.
func (s *Search) fluidPrices() lanePrices {
	row := func(t, lane int) int { return len(s.sizes) + len(s.types) + t*s.lanes + lane }
	share := func(t, lane int) float64 { return 1 / float64(max(s.types[t].capacity[lane], 1)) }
	lp := simplex.New(row(len(s.types), 0), s.clock.stream, s.clock.spend)
	for t, machineType := range s.types {
		lp.Require(len(s.sizes)+t, -float64(len(machineType.machines)))
		entries := []simplex.Entry{{Row: len(s.sizes) + t, Value: -1}}
		for lane := range s.lanes {
			entries = append(entries, simplex.Entry{Row: row(t, lane), Value: 1})
		}
		lp.Add(s.cost(machineType.price), entries)
	}
	for k, size := range s.sizes {
		lp.Require(k, float64(len(size.instances)))
		lp.Add(s.params.ArtificialCost, []simplex.Entry{{Row: k, Value: 1}})
		for t := range s.types {
			if !size.allows(t) {
				continue
			}
			entries := []simplex.Entry{{Row: k, Value: 1}}
			for lane, demand := range size.demand {
				entries = append(entries, simplex.Entry{Row: row(t, lane), Value: -float64(demand) * share(t, lane)})
			}
			lp.Add(0, entries)
		}
	}
	lp.Solve() // if it fails, its duals still give a true bound
	duals := lp.Duals()
	return func(t, lane int) float64 { return max(duals[row(t, lane)], 0) * share(t, lane) }
}
