package pattern

import (
	"math"

	"place/model"
)

// choice is a pattern that a number of machines get.
type choice struct {
	pattern  pattern
	machines int
}

// search is the whole algorithm. The clock suspends it between Runs.
func (s *Search) search() {
	root := s.byVolume()
	s.prove(s.roundUp(root.bound))
	if s.cost(s.bound)-root.bound < s.params.TightGap {
		s.branchOnAll(root, s.bound, 0) // only one dive, as there may be no packing yet to fall back on
	}
	tried := s.beyond
	for discrepancies := 0; !s.finished(); discrepancies++ {
		for _, p := range s.offered {
			s.add(p)
		}
		s.offered = nil
		root, _ = s.generate(root, 0, s.params.RootWork)
		s.exhaustive = true
		s.dive(root, s.estimate(), discrepancies)
		if s.best < tried {
			tried = s.best
			s.branchOnAll(root, s.best-s.unit, math.MaxInt)
		}
	}
}

// branchOnAll settles whether there is a packing of at most a target cost, if the patterns that it could use can be
// enumerated, and the discrepancies suffice.
func (s *Search) branchOnAll(root dualSolution, target model.Amount, mostDiscrepancies int) {
	if s.finished() || !s.enumerate(root, target) {
		return
	}
	s.enumerated, s.target = true, target
	for discrepancies := 0; discrepancies <= mostDiscrepancies && !s.finished(); discrepancies++ {
		s.exhaustive = true
		s.dive(root, 0, discrepancies)
		if s.exhaustive && !s.clock.closed {
			s.prove(s.cutoff() + s.unit)
			break
		}
	}
	s.enumerated, s.target = false, s.beyond
}

// cutoff is the highest cost that is of interest.
func (s *Search) cutoff() model.Amount { return min(s.target, s.best-s.unit) }

// dive is a limited discrepancy search. It fixes the pattern that the master uses most, and goes on with what is left.
// On its return it forbids that pattern and tries the next, which is a discrepancy unless the first failed at once.
// It reports whether it got past the master.
func (s *Search) dive(center dualSolution, enough model.Amount, discrepancies int) (branched bool) {
	if s.packed() {
		s.record()
		return true
	}
	mark := len(s.disabled)
	defer s.restore(mark)
	s.disableIf(func(p pattern) bool { return s.times(p) == 0 })
	for !s.finished() && s.relax(center, enough) {
		j, machines := s.choose()
		if j < 0 || discrepancies < 0 {
			s.exhaustive = false
			break
		}
		if s.enumerated && discrepancies > 0 {
			machines = 1 // "at least once" and "never" leave nothing out, but are slow on a large fleet
		}
		branched, s.exhaustive = true, s.exhaustive && machines == 1
		whole := s.value(j) > 1-1e-4
		s.fix(choice{s.patterns[j], machines})
		deep := s.dive(center, max(enough, s.lastEstimate), discrepancies)
		s.unfix()
		if !s.enumerated && whole && deep {
			break
		}
		if deep && !whole {
			discrepancies--
		}
		if discrepancies < 0 || whole && deep && !s.exhaustive {
			s.exhaustive = false
			break
		}
		s.disable(j)
	}
	return branched
}

// relax solves the master on what is left, and reports whether that leaves room for a packing within the cutoff.
func (s *Search) relax(center dualSolution, enough model.Amount) bool {
	if !s.enumerated {
		center.bound = 0
		for row, left := range s.left {
			if row >= len(s.sizes) {
				left = -left
			}
			center.bound += center.duals[row] * float64(left)
		}
		_, solved := s.generate(center, min(enough, s.cutoff()), s.params.DiveWork)
		s.lastEstimate = s.estimate()
		return solved && s.lastEstimate <= s.cutoff()
	}
	duals := s.solve()
	if duals == nil {
		s.exhaustive = false
		return false
	}
	most := make([]float64, len(s.types))
	s.eachEnabled(func(_ int, p pattern) {
		t := s.typeOfPattern(p)
		most[t] = max(most[t], p.worth(duals))
	})
	d := s.scale(duals, most)
	if s.fixed+s.roundUp(d.bound) > s.cutoff() {
		return false
	}
	gap := s.cost(s.cutoff()-s.fixed) - d.bound + roundingMargin
	s.disableIf(func(p pattern) bool { return s.reducedCost(p, d.duals) > gap+leastGain })
	return true
}

// choose returns the pattern to fix and on how many machines, or −1 if the master uses none.
func (s *Search) choose() (best, machines int) {
	best, highest := -1, 1e-4
	s.eachEnabled(func(j int, _ pattern) {
		if x := s.value(j); x > highest {
			best, highest = j, x
		}
	})
	if best < 0 {
		return best, 1
	}
	return best, max(1, min(int(math.Floor(highest+1e-4)), s.times(s.patterns[best])))
}

func (s *Search) fix(c choice) {
	s.use(c.pattern, c.machines)
	s.fixed += model.Amount(c.machines) * s.types[s.typeOfPattern(c.pattern)].price
	s.path = append(s.path, c)
}

func (s *Search) unfix() {
	c := s.path[len(s.path)-1]
	s.use(c.pattern, -c.machines)
	s.fixed -= model.Amount(c.machines) * s.types[s.typeOfPattern(c.pattern)].price
	s.path = s.path[:len(s.path)-1]
}

func (s *Search) packed() bool {
	for _, left := range s.left[:len(s.sizes)] {
		if left > 0 {
			return false
		}
	}
	return true
}

func (s *Search) eachEnabled(visit func(int, pattern)) {
	for len(s.off) < len(s.patterns) {
		s.off = append(s.off, false)
	}
	for j, off := range s.off {
		if !off {
			visit(j, s.patterns[j])
		}
	}
	s.clock.spend(len(s.off) + 8*(len(s.off)-len(s.disabled)))
}

func (s *Search) disableIf(unwanted func(pattern) bool) {
	s.eachEnabled(func(j int, p pattern) {
		if unwanted(p) {
			s.disable(j)
		}
	})
}

func (s *Search) disable(j int) {
	s.enable(j, false)
	s.off[j], s.disabled = true, append(s.disabled, j)
}

// restore enables all patterns but the first that were disabled.
func (s *Search) restore(first int) {
	for _, j := range s.disabled[first:] {
		s.enable(j, true)
		s.off[j] = false
	}
	s.disabled = s.disabled[:first]
}
