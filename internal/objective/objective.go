// Package objective is the cost that the search minimizes. A machine in use costs
//
//	price · (1 + weight(instances) · mean over the day of excess(CPU use))
//
// Every stage of the search prices through this package, and the kernels evaluate the same excess
// by a polynomial. Package score has a definition of its own, so that it can catch a mistake in this one.
package objective

import (
	"math"

	"place/internal/kernel"
	"place/model"
)

// Objective is read-only. Its costs are in multiples of Unit, so that the
// search's temperatures and penalties suit prices in any currency.
type Objective struct {
	model.RuleSet
	// Unit is the price of a typical machine, in the fleet's own unit.
	Unit float64
	// MoveCost and MinGain are the policy's.
	MoveCost, MinGain float64

	prices []float64 // by machine
}

// New is the objective of a validated problem.
func New(p *model.Problem, rules model.RuleSet) *Objective {
	typical := p.TypicalPrice()
	o := &Objective{RuleSet: rules, Unit: typical.Float(), prices: make([]float64, len(p.Machines))}
	o.MoveCost, o.MinGain = p.Policy.MoveCost/o.Unit, p.Policy.MinGain/o.Unit
	for m := range p.Machines {
		o.prices[m] = float64(p.Machines[m].Price) / float64(typical)
	}
	return o
}

// Price is a machine's fixed cost: what it costs in use, at or below the CPU target.
func (o *Objective) Price(m model.MachineID) float64 { return o.prices[m] }

// Weight multiplies the excess of a machine of this price that holds this many instances.
func (o *Objective) Weight(price float64, instances int) float64 {
	return price * (o.Penalty + o.PerInstance*float64(instances))
}

// Excess is exp(use − target) − 1 for a CPU use above the target, and 0 up to it.
func (o *Objective) Excess(use float64) float64 {
	if use <= o.TargetCPU {
		return 0
	}
	return math.Expm1(use - o.TargetCPU)
}

// Cost is that of a machine in use whose Excess has this mean over the day.
func (o *Objective) Cost(m model.MachineID, instances int, meanExcess float64) float64 {
	return o.prices[m] + o.Weight(o.prices[m], instances)*meanExcess
}

// MeanExcess is the mean Excess of a machine with this much CPU, under loads that last equally long.
func (o *Objective) MeanExcess(loads []model.Amount, capacity model.Amount) float64 {
	sum, excess, last := 0.0, 0.0, model.Amount(0)
	for _, load := range loads {
		if load != last { // most minutes repeat the one before
			excess, last = o.Excess(float64(load)/float64(capacity)), load
		}
		sum += excess
	}
	return sum / float64(len(loads))
}

// RequiredGain is what the policy asks this many optional moves to save.
func (o *Objective) RequiredGain(moves int) float64 {
	return max(o.MinGain, o.MoveCost*float64(moves))
}

// BestUse maximizes value · use − weight · Excess(use) over uses from 0 to 1, and returns
// the maximum and its use. It is the convex conjugate of the penalty, which the bound needs.
func (o *Objective) BestUse(value, weight float64) (maximum, use float64) {
	if value <= weight {
		return value * o.TargetCPU, o.TargetCPU
	}
	// The derivative is 0 where weight · exp(use − target) = value.
	use = o.TargetCPU + math.Log(value/weight)
	if use < 1 {
		return value*use - (value - weight), use
	}
	return value - weight*o.Excess(1), 1
}

// Headroom is the share of a machine's CPU above the target, as the kernels take it.
func (o *Objective) Headroom() float32 { return float32(1 - o.TargetCPU) }

// PointWeight is Weight for a kernel, which sums the excess over the points of the day and does not average it.
func (o *Objective) PointWeight(m model.MachineID, instances, points int) float32 {
	return float32(o.Weight(o.prices[m], instances)) / float32(points)
}

// PointWeightStep is what each instance adds to PointWeight.
func (o *Objective) PointWeightStep(m model.MachineID, points int) float32 {
	return float32(o.prices[m]*o.PerInstance) / float32(points)
}

// RoomExcess is the kernels' Excess on a machine with this much CPU left. share is the part of the machine
// that one unit of room stands for, and headroom the part above the target that can be used.
func RoomExcess(room int32, share, headroom float32) float32 {
	return kernel.Excess(headroom - float32(room)*share)
}
