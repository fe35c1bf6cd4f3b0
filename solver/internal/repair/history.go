package repair

import (
	"math"

	"place/model"
)

// History is how attempts at each class of goal have fared. One may be kept for several runs on the same fleet.
//
// Goals of one class are about as hard as each other. A class that keeps failing gets more
// patience and a lower rank, so that it neither ends the search nor keeps easier goals waiting.
type History struct {
	classes  map[goalClass]record
	machines map[model.MachineID]int // the attempts to close each that have failed
}

// NewHistory is an empty one.
func NewHistory() *History {
	return &History{map[goalClass]record{}, map[model.MachineID]int{}}
}

// goalClass is coarse, so that a fleet in which all prices and sizes differ still has few.
type goalClass struct{ saving, spill int }

type record struct {
	patience int64 // 0 until the first attempt
	failures int   // in a row
}

func classOf(g *goal) goalClass {
	return goalClass{int(math.Round(2 * math.Log2(g.saving))), int(math.Ceil(3 * g.spillShare))}
}

// patience is the iterations that an attempt at g gets.
func (c *closer) patience(g *goal) int64 {
	return max(c.history.classes[classOf(g)].patience, c.Params.FirstGoalPatience)
}

// difficulty divides a goal's score. A single failure in its class may have been due to that one machine.
func (c *closer) difficulty(g *goal) float64 {
	inClass := max(0, c.history.classes[classOf(g)].failures-1)
	return math.Pow(c.Params.PatienceGrowth, float64(inClass)) * math.Pow(1+c.Params.FailureEffort, float64(c.failures(g)))
}

// learn notes an attempt that has taken some iterations.
func (c *closer) learn(g *goal, v verdict, iterations int64) {
	r, patience := c.history.classes[classOf(g)], c.patience(g)
	switch {
	case v == kept:
		r = record{patience: max(2*iterations, patience*3/4)}
	case v == outOfPatience && iterations >= patience: // and not cut short by the budget
		r = record{int64(float64(patience) * c.Params.PatienceGrowth), r.failures + 1}
	case v == useless && c.hasBudget():
		r.failures++
	}
	c.history.classes[classOf(g)] = r
	for _, m := range g.close {
		if v != kept && c.hasBudget() {
			c.history.machines[m]++
		}
	}
}

// failures counts the failed attempts to close g's machines.
func (c *closer) failures(g *goal) (n int) {
	for _, m := range g.close {
		n += c.history.machines[m]
	}
	return n
}
