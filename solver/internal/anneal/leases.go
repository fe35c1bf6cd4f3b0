package anneal

import (
	"cmp"
	"slices"

	"place/internal/random"
	"place/model"
	"place/solver/internal/bound"
)

// leases revises the choice of open machines where moves are dear, and it must stay near the start's.
//
// A machine on probation charges each instance its share of the rent. One in use empties if its
// instances can go elsewhere for less, their fares included, and an empty one fills if they cannot.
type leases struct {
	*opening
	guide   *bound.Guide
	random  *random.Stream
	venture bool

	worth    []float64 // by machine on probation: that of its instances at the last revision
	failures []int     // by machine: how often it would not empty
	fresh    []bool    // by machine: it was opened in this run
}

// At each revision, at least leastCloses of the machines in use go on probation, and up to startRate
// as many empty ones. More settle sooner, and disturb more. None of those starts after startsUntil.
const leastCloses, startRate, startsUntil = 0.01, 0.2, 0.8

func newLeases(o *opening, c Config, stream *random.Stream) *leases {
	clear(o.open)
	used := slices.DeleteFunc(slices.Clone(o.order), func(m model.MachineID) bool { return o.l.Count(m) == 0 })
	slices.SortStableFunc(used, func(a, b model.MachineID) int { return cmp.Compare(o.l.Count(b), o.l.Count(a)) })
	for _, m := range used[:min(len(used), o.most)] {
		o.open[m] = true
	}
	o.due = 0
	return &leases{
		opening: o, guide: c.Guide, random: stream, venture: c.Venture,
		worth: make([]float64, len(o.open)), fresh: make([]bool, len(o.open)), failures: make([]int, len(o.open)),
	}
}

func (s *leases) revise(spent float64) {
	if spent < s.due {
		return
	}
	s.due = spent + reviseEvery
	closed := s.judge(spent >= settleFrom)
	used := float64(s.l.MachinesUsed())
	if spent < settleFrom-reviseEvery {
		s.offerToClose(1 + max(2*closed, int(leastCloses*used)))
	}
	if spent < startsUntil {
		s.offerToStart()
		s.offerToReturn(1 + int(leastCloses*used))
	}
}

// judge ends each probation, unless the machine is still emptying. It counts those that have emptied.
func (s *leases) judge(last bool) (closed int) {
	for _, m := range s.order {
		was, now := s.worth[m], s.worthOf(m)
		switch {
		case s.rents[m] == 0:
			s.open[m] = s.open[m] && now > 0
			continue
		case 0 < now && now < was && !last:
			s.charge(m, now)
			continue
		case was > 0 && now == 0:
			closed++
		case was > 0:
			s.failures[m]++
		}
		s.open[m], s.rents[m], s.worth[m] = now > 0, 0, 0
	}
	return closed
}

func (s *leases) charge(m model.MachineID, worth float64) {
	s.open[m], s.rents[m], s.worth[m] = false, float32(1/worth), worth
}

func (s *leases) worthOf(m model.MachineID) (worth float64) {
	for _, r := range s.l.Residents(nil, m) {
		worth += float64(s.guide.Worth[r.App])
	}
	return worth
}

// offerToClose chooses machines that take few moves to empty, of the shapes that the guide wants fewer of or among the fresh.
func (s *leases) offerToClose(n int) {
	surplus := make([]float64, len(s.guide.Shapes))
	for _, class := range s.guide.Classes {
		surplus[class.Shape] -= class.Machines
	}
	open, effort := s.ranked(true), make([]float64, len(s.open))
	for _, m := range open {
		surplus[s.guide.ShapeOf[m]]++
		effort[m] = (s.effort(m) + s.random.Float()) * float64(1+s.failures[m])
	}
	slices.SortStableFunc(open, func(a, b model.MachineID) int { return cmp.Compare(effort[a], effort[b]) })
	for _, m := range open {
		left := &surplus[s.guide.ShapeOf[m]]
		if n > 0 && effort[m] < forbidden && (*left > 0 || s.fresh[m] || s.ventures()) {
			s.charge(m, s.worthOf(m))
			n, *left = n-1, *left-1
		}
	}
}

// effort is the lines that it would add to empty m.
func (s *leases) effort(m model.MachineID) (lines float64) {
	for _, r := range s.l.Residents(nil, m) {
		if s.l.Fixed(r.Instance) {
			return forbidden
		}
		lines += float64(1 - min(s.l.MovesOf(r.Instance), 1))
	}
	return lines
}

// offerToReturn chooses emptied machines whose instances' fares have risen to more than the rent.
func (s *leases) offerToReturn(n int) {
	fares, worth := make([]float64, len(s.open)), make([]float64, len(s.open))
	for k, inst := range s.l.Problem.Instances {
		if i := model.InstanceID(k); s.l.Home(i) != model.NoMachine {
			fares[s.l.Home(i)] += s.fare.now * float64(s.l.MovesOf(i))
			worth[s.l.Home(i)] += float64(s.guide.Worth[inst.App])
		}
	}
	emptied := slices.DeleteFunc(s.ranked(false), func(m model.MachineID) bool { return s.l.Count(m) > 0 || fares[m] <= 1 })
	slices.SortStableFunc(emptied, func(a, b model.MachineID) int { return cmp.Compare(fares[b], fares[a]) })
	for _, m := range emptied[:min(len(emptied), n)] {
		// At the full rent only its own instances come, because they get their fares back.
		s.rents[m] = float32(1 / worth[m])
	}
}

func (s *leases) offerToStart() {
	empty := slices.DeleteFunc(s.ranked(false), func(m model.MachineID) bool { return s.l.Count(m) > 0 })
	for _, m := range s.wanted(empty, startRate) {
		s.rents[m], s.fresh[m] = float32(1/(1+s.guide.SupplyDuals[s.guide.ShapeOf[m]])), true
	}
	if len(empty) > 0 && s.l.MachinesUsed() < s.most && s.ventures() {
		m := empty[s.random.Below(len(empty))]
		s.open[m], s.rents[m], s.fresh[m] = true, 0, true
	}
}

// ventures is true at one in ten chances. The estimates miss a machine that would replace
// another, and the few coarse instances of a small fleet.
func (s *leases) ventures() bool { return s.venture && s.random.Below(10) == 0 }
