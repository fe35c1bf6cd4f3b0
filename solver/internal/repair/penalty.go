package repair

import (
	"math"
	"slices"

	"place/internal/kernel"
	"place/internal/lanes"
	"place/migrate"
	"place/model"
)

// machine is the search's view of one machine. It is made when first needed, and is out of date unless it is current.
type machine struct {
	current     bool
	room        []int32 // by row
	overloaded  migrate.Stages
	interfering int     // instances that break a rule; always up to date
	overload    float32 // Σ weight · Overload over the rows
	spare       float32 // Σ least weight · room in the end state

	weights    []float32 // by row
	ruleWeight float32
	bundles    *bundles

	rank    int  // among the partners, the best first
	partner bool // it may receive instances
	suspect bool // it is in the worker's list of those that may be violated
	raised  bool // it is in the worker's list of those with weights above the least
	touched bool // in this attempt
}

// machine returns m's state, up to date.
func (w *worker) machine(m model.MachineID) *machine {
	s := &w.machines[m]
	if s.current {
		return s
	}
	x := w.rows
	if s.weights == nil {
		s.room, s.weights, s.ruleWeight = make([]int32, x.padded), make([]float32, x.padded), w.Params.CountWeight
		copy(s.weights, x.weights)
	}
	if x.total > x.hard {
		weight := w.excessWeight * w.Objective.PointWeight(m, max(1, w.l.Count(m)), x.total-x.hard) * w.l.Table.Share(m)
		for k := x.hard; k < x.total; k++ {
			s.weights[k] = weight
		}
	}
	s.overloaded = x.room(s.room, w.l, w.Objective, m)
	s.spare = 0
	for k, free := range s.room[:len(x.lanes)] {
		s.spare += x.weights[k] * float32(free)
	}
	s.overload, s.current = w.overload(s.room, s.weights), true
	return s
}

// overload is infinite where one more instance could overflow a lane.
func (w *worker) overload(room []int32, weights []float32) (sum float32) {
	w.steps += 2 + int64(w.rows.total)/4
	for k, free := range room[:w.rows.total] {
		if free >= 0 {
			continue
		}
		if free < -lanes.Largest {
			return float32(math.Inf(1))
		}
		sum += weights[k] * kernel.Overload(free, w.rows.flat[k])
	}
	return sum
}

// penalty is m's part of what the search minimizes, given its overload and how many of its instances break a rule.
func (w *worker) penalty(m model.MachineID, overload float32, interfering int) float32 {
	penalty := overload + w.machines[m].ruleWeight*float32(interfering)
	if w.paysForMachines && w.l.Count(m) > 0 {
		penalty += float32(w.Objective.Price(m))
	}
	return penalty
}

// openingPenalty is what the first instance to arrive on m adds to its penalty.
func (w *worker) openingPenalty(m model.MachineID) float32 {
	if w.paysForMachines && w.l.Count(m) == 0 {
		return float32(w.Objective.Price(m))
	}
	return 0
}

// countInterfering counts again for m, after some changes.
func (w *worker) countInterfering(m model.MachineID, changes []change) int {
	if len(w.l.Problem.Rules) == 0 {
		return 0
	}
	w.steps += int64(len(changes) * w.l.Count(m))
	if w.machines[m].interfering == 0 && !slices.ContainsFunc(changes, func(c change) bool { return w.l.MayInterfere(c.instance, m) }) {
		return 0
	}
	w.interfering = w.l.Interfering(w.interfering[:0], m)
	w.steps += int64(w.l.Count(m) * w.l.Count(m))
	return len(w.interfering)
}

// exceeded lists the cells above their limits in which an instance counts. The next call reuses the list.
func (w *worker) exceeded(i model.InstanceID) []migrate.Quota {
	if w.siblings == nil {
		return nil
	}
	w.steps += 4
	w.quotas = w.shard.Exceeded(w.quotas[:0], i)
	return w.quotas
}

// countPenalty is what the count limits would gain if an instance were gone.
func (w *worker) countPenalty(i model.InstanceID) (penalty float32) {
	for _, q := range w.exceeded(i) {
		penalty += max(w.quotaWeights[q], w.Params.CountWeight)
	}
	return penalty
}

// listInterfering prepares for ruleRelief on m.
func (w *worker) listInterfering(m model.MachineID) {
	w.interfering = w.interfering[:0]
	if w.machines[m].interfering > 0 {
		w.interfering = w.l.Interfering(w.interfering, m)
	}
}

// ruleRelief estimates what rules and count limits would gain if an instance left its machine.
func (w *worker) ruleRelief(i model.InstanceID, s *machine) float32 {
	relief := w.countPenalty(i)
	if slices.Contains(w.interfering, i) {
		relief += 2 * s.ruleWeight // its own violation, and that of one other
	}
	return relief
}

// movesLeft is negative above the budget of moves, or above the attempt's own limit.
func (w *worker) movesLeft() int { return w.shard.MovesLeft() - w.movesWithheld }

func (w *worker) budgetPenalty() float32 { return w.budgetWeight * float32(max(0, -w.movesLeft())) }

// nextMovePenalty is what one more move would add.
func (w *worker) nextMovePenalty() float32 {
	if w.movesLeft() > 0 {
		return w.movePenalty
	}
	return w.movePenalty + w.budgetWeight
}
