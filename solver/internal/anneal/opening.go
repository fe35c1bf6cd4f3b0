package anneal

import (
	"cmp"
	"math"
	"slices"

	"place/internal/params"
	"place/model"
)

// opening is the choice of machines to keep in use. No useful temperature crosses a machine's
// fixed cost, so the choice is made apart from the annealing, which pushes instances off the closed ones.
type opening struct {
	pricer
	params      *params.Opening
	movePenalty *movePenalty
	order       []model.MachineID
	maxOpen     int

	open []bool // by machine
	// fixedCostRates is, for a machine that is tentatively open or closed, its fixed cost for each
	// unit of its instances' drain weight. It is 0 for the others: a closed one must then be left.
	fixedCostRates []float32

	due      float64 // the progress at which to revise next
	stranded float64 // instances on closed machines at the last revision
}

func newOpening(p pricer, c Config, penalty *movePenalty) *opening {
	machines := len(p.l.Problem.Machines)
	o := &opening{
		pricer: p, params: &c.Params.Opening, movePenalty: penalty, order: c.Order,
		maxOpen: max(1, p.l.Problem.Policy.MaxMachines.Cap(math.MaxInt)-c.ForJobs),
		open:    make([]bool, machines), fixedCostRates: make([]float32, machines),
		due: c.Params.Opening.ReviseFrom, stranded: math.Inf(1),
	}
	for _, m := range c.Order[:min(c.Open, o.maxOpen)] {
		o.open[m] = true
	}
	return o
}

// split tells the machines that take part in trades from the closed and empty ones.
func (o *opening) split() (active, idle []model.MachineID) {
	for k, open := range o.open {
		if m := model.MachineID(k); open || o.fixedCostRates[m] > 0 || o.l.Count(m) > 0 {
			active = append(active, m)
		} else {
			idle = append(idle, m)
		}
	}
	return active, idle
}

// revise corrects the guide's choice: it reopens machines that will not empty, and opens more where they pay.
func (o *opening) revise(progress float64) {
	if progress < o.due {
		return
	}
	o.due = progress + o.params.ReviseEvery
	if progress >= o.params.SettleFrom {
		for m := range o.open {
			o.open[m] = o.l.Count(model.MachineID(m)) > 0
		}
		return
	}
	manyStuck := o.reopenStuck()
	if manyStuck || progress < o.params.GrowFrom {
		return
	}
	// Machines that no instance has wanted are closed before random moves spread some onto them.
	for m := range o.open {
		o.open[m] = o.open[m] && o.l.Count(model.MachineID(m)) > 0
	}
	// The guide takes the load as a fluid, so it opens too few where instances are coarse.
	for _, m := range o.worthOpening(o.ranked(false), o.params.GrowRate) {
		o.open[m] = true
	}
}

// ranked lists the open machines or the closed ones, best first.
func (o *opening) ranked(open bool) []model.MachineID {
	return slices.DeleteFunc(slices.Clone(o.order), func(m model.MachineID) bool { return o.open[m] != open })
}

// reopenStuck opens some of the closed machines that will not empty: the fullest,
// so that the others can empty into them. It reports whether many still hold instances.
func (o *opening) reopenStuck() bool {
	stuck := slices.DeleteFunc(o.ranked(false), func(m model.MachineID) bool { return o.l.Count(m) == 0 })
	stranded := 0.0
	for _, m := range stuck {
		stranded += float64(o.l.Count(m))
	}
	open := float64(len(o.ranked(true)))
	if stranded > o.params.StuckAbove*o.stranded {
		slices.SortStableFunc(stuck, func(a, b model.MachineID) int { return cmp.Compare(o.l.Count(b), o.l.Count(a)) })
		// Half as many as the stranded instances would fill, because closing again is harder.
		perMachine := float64(len(o.l.Problem.Instances)) / open
		for _, m := range stuck[:min(len(stuck), 1+int(stranded/perMachine/2), max(0, o.maxOpen-int(open)))] {
			o.open[m] = true
		}
	}
	o.stranded = cmp.Or(stranded, math.Inf(1))
	return float64(len(stuck)) > o.params.FewStuck*open
}

// worthOpening lists those of some closed machines that would pay for themselves, up to 1 + rate · the open ones.
func (o *opening) worthOpening(closed []model.MachineID, rate float64) []model.MachineID {
	open := o.ranked(true)
	closed = slices.DeleteFunc(closed, func(m model.MachineID) bool { return !o.l.Eligible.Open(m) })
	return closed[:min(o.countProfitable(open, closed), 1+int(rate*float64(len(open))), max(0, o.maxOpen-len(open)))]
}
