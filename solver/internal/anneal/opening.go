package anneal

import (
	"cmp"
	"math"
	"slices"

	"place/migrate"
	"place/model"
)

// opening is the choice of machines to keep in use. No temperature here crosses
// the step of 1 that a machine costs, so the choice is made apart from the
// annealing, which pushes instances off the others.
type opening struct {
	l     *migrate.Ledger
	rules model.RuleSet
	fare  *fare
	order []model.MachineID
	open  []bool    // by machine
	rents []float32 // by closed machine: what an instance pays there for its weight, or 0 if it must leave
	most  int       // that may be open

	due      float64 // when to revise next
	stranded float64 // instances on closed machines at the last revision
}

// The times are parts of the run's budget.
const (
	reviseEvery = 0.02
	reviseFrom  = 0.08 // before this, no machine has had time to empty
	growFrom    = 0.5  // before this, the guide knows better than the loads
	settleFrom  = 0.85 // from here on, every machine counts at its true cost
)

// growRate is the largest part of the open machines that one revision adds.
// More settles sooner, and overshoots.
const growRate = 0.08

func newOpening(l *migrate.Ledger, c Config, fare *fare) *opening {
	o := &opening{
		l: l, rules: c.Rules, fare: fare, order: c.Order, open: make([]bool, len(l.Problem.Machines)),
		rents: make([]float32, len(l.Problem.Machines)), most: max(1, l.Problem.Policy.MaxMachines.Cap(math.MaxInt)-c.Spare),
		due: reviseFrom, stranded: math.Inf(1),
	}
	for _, m := range c.Order[:min(c.Open, o.most)] {
		o.open[m] = true
	}
	return o
}

// split tells the machines that take part in trades from the closed and empty ones.
func (o *opening) split() (active, idle []model.MachineID) {
	for k, open := range o.open {
		if m := model.MachineID(k); open || o.rents[m] > 0 || o.l.Count(m) > 0 {
			active = append(active, m)
		} else {
			idle = append(idle, m)
		}
	}
	return active, idle
}

func (o *opening) revise(spent float64) {
	if spent < o.due {
		return
	}
	o.due = spent + reviseEvery
	switch {
	case spent >= settleFrom:
		for m := range o.open {
			o.open[m] = o.l.Count(model.MachineID(m)) > 0
		}
	case o.reopenStuck():
	case spent >= growFrom:
		o.closeEmpty()
		o.grow()
	}
}

// closeEmpty gives up the machines that no instance has wanted, before chance spreads some onto them.
func (o *opening) closeEmpty() {
	for m := range o.open {
		o.open[m] = o.open[m] && o.l.Count(model.MachineID(m)) > 0
	}
}

// ranked lists the open machines or the closed ones, best first.
func (o *opening) ranked(open bool) []model.MachineID {
	return slices.DeleteFunc(slices.Clone(o.order), func(m model.MachineID) bool { return o.open[m] != open })
}

// reopenStuck opens some of the closed machines that will not empty: the fullest,
// so that the others can empty into them. It reports whether many still hold instances.
func (o *opening) reopenStuck() bool {
	const (
		stalled = 0.9  // of the last revision's instances still there
		few     = 0.01 // of the open machines
	)
	stuck := slices.DeleteFunc(o.ranked(false), func(m model.MachineID) bool { return o.l.Count(m) == 0 })
	stranded := 0.0
	for _, m := range stuck {
		stranded += float64(o.l.Count(m))
	}
	open := float64(len(o.ranked(true)))
	if stranded > stalled*o.stranded {
		slices.SortStableFunc(stuck, func(a, b model.MachineID) int { return cmp.Compare(o.l.Count(b), o.l.Count(a)) })
		// Half as many as the stranded would fill, because closing again is harder.
		perMachine := float64(len(o.l.Problem.Instances)) / open
		for _, m := range stuck[:min(len(stuck), 1+int(stranded/perMachine/2), max(0, o.most-int(open)))] {
			o.open[m] = true
		}
	}
	if o.stranded = stranded; stranded == 0 {
		o.stranded = math.Inf(1)
	}
	return float64(len(stuck)) > few*open
}

// grow opens the machines that would pay for themselves. The guide takes
// the load as a fluid, so it opens too few where instances are coarse.
func (o *opening) grow() {
	for _, m := range o.wanted(o.ranked(false), growRate) {
		o.open[m] = true
	}
}

// wanted lists those of some closed machines that would pay for themselves, up to a part of the open ones.
func (o *opening) wanted(closed []model.MachineID, rate float64) []model.MachineID {
	open := o.ranked(true)
	closed = slices.DeleteFunc(closed, func(m model.MachineID) bool { return o.l.Problem.Machines[m].Status != model.Available })
	return closed[:min(worthOpening(o.l, o.rules, o.fare.now, open, closed), 1+int(rate*float64(len(open))), max(0, o.most-len(open)))]
}
