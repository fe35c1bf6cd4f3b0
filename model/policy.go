package model

import (
	"slices"
)

// Policy is an operator's limits on a whole plan. Limits on one machine, app or
// instance are fields of Machine, App and Instance. The zero value of each field limits nothing.
type Policy struct {
	MaxMoves    Limit // counts every Move in the plan
	MaxMachines Limit // in use at the end, by instances or jobs

	MoveCost float64 // what each move must save
	MinGain  float64 // what all moves together must save
}

// Limit is an upper bound on a count. The zero value is no limit.
type Limit struct {
	Most int
	Set  bool
}

// AtMost is a Limit of n.
func AtMost(n int) Limit { return Limit{n, true} }

// Allows reports whether n is within the limit.
func (l Limit) Allows(n int) bool { return !l.Set || n <= l.Most }

// Cap lowers n to the limit.
func (l Limit) Cap(n int) int {
	if l.Allows(n) {
		return n
	}
	return l.Most
}

// Due is what a plan with this number of moves must save, unless they are required: max(MinGain, MoveCost × moves).
func (p *Policy) Due(moves int) float64 { return max(p.MinGain, p.MoveCost*float64(moves)) }

// Status is what a machine may be used for.
type Status uint8

// Each status forbids what the one before it does.
const (
	Available Status = iota
	Cordoned         // no instance or job arrives
	Drained          // and none stays
	Lost             // and its instances are unplaced from the start
)

func (s Status) String() string { return [...]string{"available", "cordoned", "drained", "lost"}[s] }

// Label groups the machines by one property, such as their rack.
type Label struct {
	Name   string
	Values []string // the first is empty, for the machines that have none
	Of     []int32  // by machine: an index into Values
}

// Spread limits an app's instances on the machines that share a value of a label.
type Spread struct {
	Label *Label
	Most  int
	// Share, in a part of a split fleet, replaces Most: it is the part's own limit for a value of the label.
	Share func(value int32) int
}

// At is the most instances on the machines that have m's value.
func (s Spread) At(m MachineID) int { return s.In(s.Label.Of[m]) }

// In is the most instances on the machines with a value.
func (s Spread) In(value int32) int {
	if s.Share == nil {
		return s.Most
	}
	return s.Share(value)
}

// ShareRounds lowers the app's limit in round k+1 to shares[k].
func (a *App) ShareRounds(shares []int) {
	a.PerRound, a.RoundShares = AtMost(a.PerRound.Cap(slices.Max(shares))), shares
}

// InRound limits the app's running instances that move in one round, from 1.
func (a *App) InRound(round int) Limit {
	if round < 1 || round > len(a.RoundShares) {
		return a.PerRound
	}
	return AtMost(a.PerRound.Cap(a.RoundShares[round-1]))
}

// InRounds is the sum of InRound over rounds 1 to rounds.
func (a *App) InRounds(rounds int) Limit {
	all := Limit{Set: a.PerRound.Set}
	for round := range rounds {
		all.Most += a.InRound(1 + round).Most
	}
	return all
}

// Suits reports whether the app's labels allow it on m.
func (a *App) Suits(m MachineID) bool { return a.Allowed == nil || a.Allowed[m] }

// InService lists the machines that are neither Drained nor Lost.
func (p *Problem) InService() []MachineID {
	return slices.DeleteFunc(p.MachineIDs(), func(m MachineID) bool { return p.Machines[m].Status > Cordoned })
}

// Restricts reports whether the policy sets a limit on any single machine, app or instance.
func (p *Problem) Restricts() bool {
	return slices.ContainsFunc(p.Machines, func(m Machine) bool { return m.Status != Available }) ||
		slices.ContainsFunc(p.Apps, func(a App) bool { return a.PerRound.Set || a.Allowed != nil || a.Spreads != nil }) ||
		slices.ContainsFunc(p.Instances, func(i Instance) bool { return i.Pinned })
}

// MayStay reports whether the policy lets an instance end where it starts.
func (p *Problem) MayStay(inst *Instance) bool {
	return inst.Home != NoMachine && p.Machines[inst.Home].Status <= Cordoned && p.Apps[inst.App].Suits(inst.Home)
}
