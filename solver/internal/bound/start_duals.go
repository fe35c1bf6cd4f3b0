package bound

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"place/model"
)

// The duals are λ, θ for CPU and memory, and then π − θ by row.
const (
	moveDual = iota
	jobDuals
	rowDuals = jobDuals + int(model.Memory) + 1
)

func (x *startRelaxation) dualCount() int { return rowDuals + len(x.rows) }

// firstDuals guesses that CPU up to the target is worth a machine's price, and that the last move saves a part of the start's cost for each move.
func (x *startRelaxation) firstDuals() []float64 {
	duals, cost := slices.Repeat([]float64{0.01}, x.dualCount()), 0.0
	for j := range x.cpuRows {
		duals[rowDuals+j] = 0.5 / x.objective.TargetCPU
	}
	if x.jobLoad[model.CPU] > 0 {
		duals[jobDuals] = 0.5 / x.objective.TargetCPU
	}
	for k := range x.hosts {
		cost += x.hosts[k].startCost(x)
	}
	duals[moveDual] = x.params.FirstMoveShare * cost / float64(x.maxMoves+1)
	return duals
}

// scales precondition the problem: the curvature along a row's dual is in proportion to its part of the day.
func (x *startRelaxation) scales() []float64 {
	scales := slices.Repeat([]float64{1}, x.dualCount())
	for j, row := range x.rows {
		scales[rowDuals+j] = 1 / row.part
	}
	return scales
}

// startPrices are the multipliers of FromStart.
type startPrices struct {
	move float64 // λ
	job  [model.Memory + 1]float64
	room [modes]roomPrices
}

// roomPrices are what a machine gets for one unit all day, by row.
type roomPrices struct{ unit, log []float64 }

func (p *roomPrices) set(row int, price float64) { p.unit[row], p.log[row] = price, math.Log(price) }

func (x *startRelaxation) prices(duals []float64) *startPrices {
	p := &startPrices{move: duals[moveDual]}
	for r, load := range x.jobLoad {
		if load > 0 {
			p.job[r] = duals[jobDuals+r] * x.unitScale[r]
		}
	}
	for j, row := range x.rows {
		var unit [modes]float64
		if row.resource <= model.Memory {
			unit[runsJobs] = p.job[row.resource]
		}
		unit[receives] = unit[runsJobs] + duals[rowDuals+j]*x.unitScale[row.resource]
		for mode, price := range unit {
			p.room[mode].unit, p.room[mode].log = append(p.room[mode].unit, price), append(p.room[mode].log, math.Log(price))
		}
	}
	return p
}

// shedding is the price of moving some instances that have these needs together, at these prices by row.
func (p *startPrices) shedding(instances int, needs, unit []float64) float64 {
	return float64(instances)*p.move + floats.Dot(unit, needs)
}

// rest is the terms of L that belong to no machine.
func (x *startRelaxation) rest(p *startPrices) float64 {
	return p.shedding(x.required, x.requiredNeeds, p.room[receives].unit) + floats.Dot(p.job[:], x.jobLoad[:]) - p.move*float64(x.maxMoves)
}
