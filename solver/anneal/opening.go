package anneal

import (
	"cmp"
	"math"
	"slices"

	"place/migrate"
	"place/model"
	"place/solver/jobs"
)

// opening is the choice of machines to keep in use. No temperature here crosses
// the step of 1 that a machine costs, so the choice is made apart from the
// annealing, which pushes instances off the others.
type opening struct {
	l       *migrate.Ledger
	rules   model.RuleSet
	order   []model.MachineID
	open    []bool  // by machine
	jobLoad float64 // mean cores

	due      float64 // when to revise next
	boldness float64 // in closing, from 0 to 1
	stranded float64 // instances on closed machines at the last revision
}

// The times are parts of the run's budget.
const (
	reviseEvery = 0.02
	reviseFrom  = 0.08 // before this, the loads say too little
	closeUntil  = 0.6  // after this, too little time is left to empty a machine
	settleFrom  = 0.85 // from here on, every machine counts at its true cost
)

const (
	// Leaving a closed machine earns drainScale for each share of it, and
	// drainBase shares for each instance. It outweighs any usual excess.
	drainScale = 60
	drainBase  = 0.015

	// resizeRate is the largest part of the open machines that one revision adds or closes.
	// More settles sooner, and overshoots.
	resizeRate = 0.08
)

// drainAt rises, so that cheap ways off the closed machines are taken before dear ones.
func drainAt(spent float64) float32 { return float32(drainScale * (0.1 + spent)) }

func newOpening(l *migrate.Ledger, c Config) *opening {
	o := &opening{
		l: l, rules: c.Rules, order: c.Order, open: make([]bool, len(l.Problem.Machines)),
		due: reviseFrom, boldness: 1, stranded: math.Inf(1),
	}
	for _, m := range c.Order[:c.Open] {
		o.open[m] = true
	}
	if c.Rules.Jobs {
		o.jobLoad, _ = l.Problem.JobLoad()
	}
	return o
}

// split tells the machines that take part in trades from the closed and empty ones.
func (o *opening) split() (active, idle []model.MachineID) {
	for k, open := range o.open {
		if m := model.MachineID(k); open || o.l.Count(m) > 0 {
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
	default:
		o.resize(spent < closeUntil)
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
		for _, m := range stuck[:min(len(stuck), 1+int(stranded/perMachine/2))] {
			o.open[m] = true
		}
	}
	if o.stranded = stranded; stranded == 0 {
		o.stranded = math.Inf(1)
	}
	return float64(len(stuck)) > few*open
}

// resize opens the machines that would pay for themselves, less those that do not.
func (o *opening) resize(mayClose bool) {
	open, closed := o.ranked(true), o.ranked(false)
	change := min(worthOpening(o.l, o.rules, open, closed), 1+int(resizeRate*float64(len(open))))
	if mayClose {
		change -= o.worthClosing(open)
	}
	if change > 0 {
		o.boldness /= 2 // the last closing may have gone too far
	}
	for _, m := range closed[:max(change, 0)] {
		o.open[m] = true
	}
	for _, m := range open[len(open)+min(change, 0):] {
		o.open[m] = false
	}
}

// worthClosing grows with how far the last open machines are from saving the 1 that they cost.
func (o *opening) worthClosing(open []model.MachineID) int {
	last := appraise(o.l, o.rules, open[len(open)*9/10:])
	worth, most := last.relief, math.Inf(1)
	if o.jobLoad > 0 {
		// Machines beyond those that hold the jobs in their valleys are no use to the jobs.
		valley := jobs.ValleyYield * appraise(o.l, o.rules, open).valley * float64(len(open))
		if surplus := (valley - o.jobLoad) / max(last.valleyGain, 1e-9); surplus >= 1 {
			most = surplus
		} else {
			worth += last.jobRelief
		}
	}
	return int(min(most, o.boldness*resizeRate*float64(len(open))*max(0, 1-worth)))
}
