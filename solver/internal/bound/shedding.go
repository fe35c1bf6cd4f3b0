package bound

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// shedding is the pricing subproblem of FromStart: which instances one host sheds, and in which mode it then runs.
//
// For a given mode and number of instances to shed, it relaxes that too. At a price g ≥ the mode's own for each row, the host
// sells all its room as if it were empty, and buys back what it keeps. That never costs more, and it is linear in the
// instances that are shed. Subgradient steps on g raise this bound, and only the choices that it does not rule out are tried.
type shedding struct {
	x      *startRelaxation
	prices *startPrices
	host   *host
	best   float64 // the lowest value of any choice that was tried for the host
	// What the host has left of each.
	cuts, trials int

	// The choice that is being tried, and the best with its mode and number shed.
	trial, leader choice
	g             roomPrices
	// Scratch, by row.
	nothing, sold, emptySold, margins []float64
}

// cut is a linear lower bound on the value of a choice: base, plus the scores of the instances that it sheds.
type cut struct {
	base   float64
	scores []float64 // by movable instance
	order  []int     // of those, by rising score
	sums   []float64 // of the first n scores in that order
}

// least is the cut's bound on every choice that sheds this many instances.
func (c *cut) least(shed int) float64 { return c.base + c.sums[shed] }

func newShedding(x *startRelaxation, p *startPrices) *shedding {
	byRow := func() []float64 { return make([]float64, len(x.rows)) }
	return &shedding{
		x: x, prices: p, g: roomPrices{byRow(), byRow()}, nothing: byRow(), sold: byRow(), emptySold: byRow(), margins: byRow(),
		trial: choice{kept: byRow(), excess: make([]float64, x.cpuRows)}, leader: choice{kept: byRow(), excess: make([]float64, x.cpuRows)},
	}
}

// least is a value that no choice of a host goes below, unless ctx ends. It renews the host's choices.
func (s *shedding) least(ctx context.Context, h *host) float64 {
	x := s.x
	s.host, s.best, s.cuts, s.trials = h, math.Inf(1), x.params.Cuts, x.params.Trials
	for k := range h.choices {
		c := &h.choices[k]
		c.value = h.value(x, s.prices, c, s.sold)
		s.best = min(s.best, c.value)
	}
	unproven := math.Inf(1) // the lowest bound on the choices that there were too many of to try
	for _, mode := range h.modes() {
		// With the fewest instances the excess weighs least, so this holds for any number shed.
		floor := s.cut(&s.prices.room[mode], mode, len(h.movable))
		s.guessPrices(mode)
		for shed := h.leastShed; shed <= len(h.movable) && ctx.Err() == nil; shed++ {
			if floor.least(shed) < s.best+x.params.Near {
				unproven = min(unproven, s.search(mode, shed, floor))
			}
		}
	}
	slices.SortStableFunc(h.choices[h.lasting:], func(a, b choice) int { return cmp.Compare(a.value, b.value) })
	h.choices = slices.Delete(h.choices, min(len(h.choices), h.lasting+x.params.Choices), len(h.choices))
	return min(s.best, unproven)
}

// guessPrices sets g to what one more core costs the host as it starts.
func (s *shedding) guessPrices(mode mode) {
	h, o := s.host, s.x.objective
	copy(s.g.unit, s.prices.room[mode].unit)
	copy(s.g.log, s.prices.room[mode].log)
	for j, excess := range h.choices[0].excess {
		if slope := o.Weight(h.price, h.instances) * (1 + excess) / h.cpu; excess > 0 && slope > s.g.unit[j] {
			s.g.set(j, slope)
		}
	}
}

// cut is the bound that the prices g give. It writes emptySold.
func (s *shedding) cut(g *roomPrices, mode mode, shed int) *cut {
	h, n := s.host, len(s.host.movable)
	empty := choice{mode: mode, shed: shed, kept: s.nothing, excess: s.nothing}
	c := &cut{scores: make([]float64, n), order: make([]int, n), sums: make([]float64, n+1)}
	bought := floats.Dot(g.unit, h.load)
	c.base = h.running(s.x, g, &empty, s.emptySold) + bought - margin*(bought+floats.Dot(g.unit, h.room)) // g may be far above the duals
	floats.SubTo(s.margins, s.prices.room[receives].unit, g.unit)
	for i, needs := range h.movable {
		c.scores[i], c.order[i] = s.prices.shedding(1, needs, s.margins), i
	}
	slices.SortFunc(c.order, func(a, b int) int { return cmp.Or(cmp.Compare(c.scores[a], c.scores[b]), a-b) })
	for k, i := range c.order {
		c.sums[k+1] = c.sums[k] + c.scores[i]
	}
	return c
}

// search tries the choices of one mode and number shed, and keeps the best of them. If it cannot try all that might
// beat s.best, it returns a bound on them, and else infinity.
func (s *shedding) search(mode mode, shed int, tightest *cut) float64 {
	near := s.x.params.Near
	s.trial.mode, s.trial.shed, s.leader.value = mode, shed, math.Inf(1)
	for step := 0; step < s.x.params.Steps && s.cuts > 0; step++ {
		s.cuts--
		c := s.cut(&s.g, mode, shed)
		if c.least(shed) > tightest.least(shed) {
			tightest = c
		}
		if tightest.least(shed) >= s.best+near || step > 0 && tightest.least(shed) >= s.best {
			break
		}
		s.try(c.order[:shed])
		if !s.stepPrices(mode, min(s.leader.value, s.best+near)-c.least(shed)) {
			break
		}
	}
	complete := s.enumerate(tightest, make([]int, 0, shed), 0, tightest.base)
	if s.leader.value < s.best+near {
		s.host.keep(&s.leader)
	}
	if complete {
		return math.Inf(1)
	}
	return tightest.least(shed)
}

// stepPrices makes Polyak's subgradient step on g: as far as would close the gap if the bound were linear.
// The subgradient is what the trial keeps, less what the empty host would sell. It reports false if there is no step to make.
func (s *shedding) stepPrices(mode mode, gap float64) bool {
	own, lack := s.prices.room[mode].unit, s.margins[:s.x.cpuRows]
	for j := range lack {
		lack[j] = s.trial.kept[j] - s.emptySold[j]
		if s.g.unit[j] <= own[j] {
			lack[j] = max(lack[j], 0)
		}
	}
	const closed = 1e-8
	norm := floats.Dot(lack, lack)
	if gap < closed || norm == 0 {
		return false
	}
	for j, by := range lack {
		if by != 0 {
			s.g.set(j, max(own[j], s.g.unit[j]+gap/norm*by))
		}
	}
	return true
}

// enumerate completes a set of instances to shed, whose cut is at `value`, with those from place `from` on in the cut's order.
// It reports false if the trials run out.
func (s *shedding) enumerate(c *cut, set []int, from int, value float64) bool {
	missing := s.trial.shed - len(set)
	if missing == 0 {
		if value >= s.best {
			return true
		}
		if s.trials == 0 {
			return false
		}
		s.trials--
		s.try(set)
		return true
	}
	for k := from; k+missing <= len(c.order) && value+c.sums[k+missing]-c.sums[k] < s.best; k++ {
		i := c.order[k]
		// Instances of one app are alike, so a set needs only the first few of them.
		repeats := k > from && &s.host.movable[i][0] == &s.host.movable[c.order[k-1]][0]
		if !repeats && !s.enumerate(c, append(set, i), k+1, value+c.scores[i]) {
			return false
		}
	}
	return true
}

// try values the choice to shed a set of the movable instances.
func (s *shedding) try(set []int) {
	h, t := s.host, &s.trial
	copy(t.kept, h.load)
	for _, i := range set {
		floats.Sub(t.kept, h.movable[i])
	}
	h.setExcess(s.x, t)
	t.value = h.value(s.x, s.prices, t, s.sold)
	s.best = min(s.best, t.value)
	if t.value < s.leader.value {
		s.leader.mode, s.leader.shed, s.leader.value = t.mode, t.shed, t.value
		copy(s.leader.kept, t.kept)
		copy(s.leader.excess, t.excess)
	}
}
