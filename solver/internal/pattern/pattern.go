// Package pattern packs a fleet that has few sizes of instance and few types of machine, and bounds the cost of doing so.
//
// A pattern is the contents of one machine. The master linear program chooses how many machines get each pattern, at
// the least sum of prices (Gilmore and Gomory's model). A knapsack problem on its duals generates the patterns and
// gives the bound. Diving makes whole machines of the solution.
//
// It keeps to capacities, to eligibility by type of machine, and to the apps' rules against themselves in sum over a size.
// So an instance that may only stay, under a pin or a cordon, may go to any machine of its home's type.
// It knows nothing of the CPU penalty, other rules, count limits, moves or jobs. The bound thus holds for every valid
// plan, and the packings may need repair.
package pattern

import (
	"context"
	"iter"
	"slices"

	"place/internal/budget"
	"place/internal/params"
	"place/internal/random"
	"place/model"
)

// roundingMargin is the relative error that sums in float64 are allowed.
const roundingMargin = 1e-10

// Result is what a Run has reached.
type Result struct {
	// Bound is a sum of prices, in the fleet's unit, that no valid plan goes below.
	Bound float64
	// Targets is by instance. It is nil unless this Run found a packing that is cheaper than all that were known or found before.
	// The machines of a type are interchangeable in it, and are taken in order.
	Targets []model.MachineID
	Steps   int64
	// Done says that further Runs can bring nothing: the bound has met the cheapest packing.
	Done bool
	// Impossible says that the instances fit in no packing.
	Impossible bool
}

// Search can be run a budget at a time, and goes on where it stopped. It is not safe for concurrent use.
type Search struct {
	*master
	params   *params.Pattern
	knapsack *knapsack
	clock    *clock
	resume   func() (struct{}, bool)
	stop     func()

	bound, best model.Amount
	beyond      model.Amount // more than all machines cost
	found       []choice     // the packing that costs best, until Run has returned it
	offered     []pattern    // those of the known packing, until the master takes them

	// The state of the dive.
	path         []choice
	fixed        model.Amount // the cost of the path
	disabled     []int
	off          []bool
	lastEstimate model.Amount
	enumerated   bool // the master has every pattern that a packing within target could use
	target       model.Amount
	exhaustive   bool // no branch has been left out
}

// New returns nil if the fleet does not suit. Otherwise the caller must Close the search.
func New(p *model.Problem, tunables *params.Pattern, stream *random.Stream) *Search {
	f := reduce(p, tunables)
	if f == nil || slices.ContainsFunc(f.sizes, func(s size) bool { return s.allowed == 0 }) {
		return nil
	}
	own := stream.Split()
	s := &Search{params: tunables, clock: &clock{stream: &own}, beyond: f.unit}
	for _, t := range f.types {
		s.beyond += model.Amount(len(t.machines)) * t.price
	}
	s.best, s.target = s.beyond, s.beyond
	s.master, s.knapsack = newMaster(f, tunables.ArtificialCost, &own, s.clock), newKnapsack(f, tunables, s.clock)
	s.resume, s.stop = iter.Pull(func(suspend func(struct{}) bool) {
		s.clock.suspend = suspend
		s.search()
	})
	return s
}

// Close frees the search.
func (s *Search) Close() { s.stop() }

// Run searches until the budget is spent, ctx ends, or the bound meets the cheapest packing. A step is about 10 ns of work.
// Known is by instance, or nil: the best packing so far, which gives first patterns and the cost to beat.
func (s *Search) Run(ctx context.Context, b budget.Budget, known []model.MachineID) Result {
	s.clock.start(ctx, b)
	s.offer(known)
	if !s.finished() && !s.clock.expired() {
		s.resume()
	}
	return Result{Bound: s.bound.Float(), Targets: s.targets(), Steps: s.clock.steps(), Done: s.finished(), Impossible: s.bound >= s.beyond}
}

func (s *Search) finished() bool { return s.bound >= s.best || s.clock.closed }

func (s *Search) prove(bound model.Amount) { s.bound = max(s.bound, min(bound, s.best)) }

// record keeps the path, which packs every instance, if it is the cheapest so far.
func (s *Search) record() {
	if s.fixed < s.best {
		s.best, s.found = s.fixed, slices.Clone(s.path)
	}
}

// offer takes a packing as the one to beat, if it is valid here and the cheapest so far.
func (s *Search) offer(known []model.MachineID) {
	if known == nil || slices.Contains(known, model.NoMachine) {
		return
	}
	contents := make([][]int, len(s.typeOf))
	for i, m := range known {
		contents[m] = append(contents[m], s.sizeOf[i])
	}
	var patterns []pattern
	var cost model.Amount
	for m, sizes := range contents {
		if len(sizes) == 0 {
			continue
		}
		t := s.typeOf[m]
		if t == noType {
			return
		}
		p := s.newPattern(t, sizes)
		if !s.knapsack.admits(p) {
			return
		}
		patterns, cost = append(patterns, p), cost+s.types[t].price
	}
	if cost < s.best {
		s.best, s.offered = cost, patterns
	}
}

// targets hands over the packing that was found, if any. It deals the instances of a size to their machines
// in turn, which keeps those of one app apart.
func (s *Search) targets() []model.MachineID {
	if s.found == nil {
		return nil
	}
	type slot struct {
		machine model.MachineID
		turn    int
	}
	slots, taken := make([][]slot, len(s.sizes)), make([]int, len(s.types))
	for _, c := range s.found {
		t := s.typeOfPattern(c.pattern)
		for _, m := range s.types[t].machines[taken[t]:][:c.machines] {
			for _, e := range c.pattern.contents() {
				for turn := range int(e.Value) {
					slots[e.Row] = append(slots[e.Row], slot{m, turn})
				}
			}
		}
		taken[t] += c.machines
	}
	targets := make([]model.MachineID, len(s.sizeOf))
	for k, size := range s.sizes {
		slices.SortStableFunc(slots[k], func(a, b slot) int { return a.turn - b.turn })
		for at, i := range size.instances {
			targets[i] = slots[k][at].machine
		}
	}
	s.found = nil
	return targets
}
