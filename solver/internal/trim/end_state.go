package trim

import (
	"slices"

	"place/internal/objective"
	"place/model"
	"place/score"
)

// endState prices a plan's end state in exact amounts, as instances are added and taken away.
type endState struct {
	p         *model.Problem
	objective *objective.Objective
	trace     *score.Trace // of the plan as it was

	instances []int          // by machine
	costs     []float64      // by machine; negative until it is needed
	cpu       []model.Amount // by machine and slot: the instances' load
	tally     *score.Tally
	used      int // machines

	slots, minutes []model.Amount // scratch
}

func newEndState(p *model.Problem, o *objective.Objective, trace *score.Trace) *endState {
	s := &endState{
		p: p, objective: o, trace: trace, instances: make([]int, len(p.Machines)), costs: slices.Repeat([]float64{-1}, len(p.Machines)),
		cpu: make([]model.Amount, len(p.Machines)*p.Slots), tally: score.NewTally(p, func(model.InstanceID) model.MachineID { return model.NoMachine }),
		slots: make([]model.Amount, p.Slots), minutes: make([]model.Amount, p.Minutes()+1),
	}
	for _, m := range p.MachineIDs() {
		s.used += s.inUse(m, 0)
	}
	for i, inst := range p.Instances {
		s.add(inst.App, trace.End(model.InstanceID(i)), 1)
	}
	return s
}

// add puts n instances of an app on m; n may be negative.
func (s *endState) add(app model.AppID, m model.MachineID, n int) {
	s.used += s.inUse(m, n) - s.inUse(m, 0)
	s.instances[m] += n
	s.costs[m] = -1
	for slot, amount := range s.p.Apps[app].Demand[model.CPU] {
		s.cpu[int(m)*s.p.Slots+slot] += model.Amount(n) * amount
	}
	s.tally.Add(app, m, n)
}

// inUse is 1 if m would be in use with n more instances, and else 0.
func (s *endState) inUse(m model.MachineID, n int) int {
	return min(s.instances[m]+n+len(s.trace.Batches(m)), 1)
}

// limitsAllow reports whether the limits across machines let an instance of app go from one machine to another.
func (s *endState) limitsAllow(app model.AppID, from, to model.MachineID) bool {
	return s.tally.HasRoom(app, from, to) && s.p.Policy.MaxMachines.Allows(s.used+s.inUse(to, 1)-s.inUse(to, 0)+s.inUse(from, -1)-s.inUse(from, 0))
}

// fixedCost is m's price if it would be in use with n more instances.
func (s *endState) fixedCost(m model.MachineID, n int) float64 {
	return float64(s.inUse(m, n)) * s.objective.Price(m)
}

func (s *endState) cost(m model.MachineID) float64 {
	if s.costs[m] < 0 {
		s.costs[m] = s.costWith(m, 0, 0)
	}
	return s.costs[m]
}

// costWith is the cost of m with n more instances of an app.
func (s *endState) costWith(m model.MachineID, app model.AppID, n int) float64 {
	if s.inUse(m, n) == 0 {
		return 0
	}
	loads := s.slots
	for slot, amount := range s.p.Apps[app].Demand[model.CPU] {
		loads[slot] = s.cpu[int(m)*s.p.Slots+slot] + model.Amount(n)*amount
	}
	if batches := s.trace.Batches(m); len(batches) > 0 {
		loads = score.LoadByMinute(s.minutes, s.p, model.CPU, loads, batches)
	}
	return s.objective.Cost(m, s.instances[m]+n, s.objective.MeanExcess(loads, s.p.Machines[m].Capacity[model.CPU]))
}
