package anneal

import (
	"cmp"
	"math"
	"slices"

	"place/internal/random"
	"place/model"
	"place/solver/internal/bound"
)

// tentativeOpening revises the open machines in a warm start.
//
// A machine that is tentatively open or closed charges each instance on it a share of its fixed cost, in
// proportion to the instance's worth to the guide. So one in use empties only if its instances can go
// elsewhere for less, move penalties included, and an empty one fills only if they cannot.
type tentativeOpening struct {
	*opening
	guide     *bound.Guide
	random    *random.Stream
	perturbed bool
	// full says that the open machines have had no room for a closing one's instances. Further ones are then replaced at once.
	full bool

	worth    []float64 // by tentatively closed machine: that of its instances at the last revision
	failures []int     // by machine: how often it would not empty
	offers   []int     // by tentatively closed machine: how often cheaper ones have been opened for it
	fresh    []bool    // by machine: it was opened in this run
}

func newTentativeOpening(o *opening, c Config, stream *random.Stream) *tentativeOpening {
	clear(o.open)
	used := slices.DeleteFunc(slices.Clone(o.order), func(m model.MachineID) bool { return o.l.Count(m) == 0 })
	slices.SortStableFunc(used, func(a, b model.MachineID) int { return cmp.Compare(o.l.Count(b), o.l.Count(a)) })
	for _, m := range used[:min(len(used), o.maxOpen)] {
		o.open[m] = true
	}
	o.due = 0
	return &tentativeOpening{
		opening: o, guide: c.Guide, random: stream, perturbed: c.Perturbation != nil,
		worth: make([]float64, len(o.open)), fresh: make([]bool, len(o.open)), offers: make([]int, len(o.open)), failures: make([]int, len(o.open)),
	}
}

func (o *tentativeOpening) revise(progress float64) {
	if progress < o.due {
		return
	}
	o.due = progress + o.params.ReviseEvery
	closed, stuck := o.decide(progress >= o.params.WarmSettleFrom)
	if progress < o.params.OpenUntil {
		unreplaced := o.tryReplacing(stuck)
		replacesSome := len(unreplaced) < len(stuck)
		o.full, stuck = o.full || replacesSome, unreplaced
	}
	for _, m := range stuck {
		o.failures[m]++
		o.settle(m)
	}
	batch := int(o.params.CloseRate * float64(o.l.MachinesUsed()))
	if progress < o.params.WarmSettleFrom-o.params.ReviseEvery {
		closing := o.tryClosing(1 + max(2*closed, batch))
		if o.full {
			o.tryReplacing(closing)
		}
	}
	if progress < o.params.OpenUntil {
		o.tryOpening(int(o.params.TrialOpenRate * float64(o.l.MachinesUsed())))
		o.tryReopening(1 + batch)
	}
}

// decide makes each tentative machine open or closed by whether it holds instances,
// unless it is still emptying and this is not the last revision. It counts those that
// have emptied, and leaves to the caller those that have stopped emptying.
func (o *tentativeOpening) decide(last bool) (closed int, stuck []model.MachineID) {
	for _, m := range o.order {
		was, now := o.worth[m], o.worthOf(m)
		switch {
		case o.fixedCostRates[m] == 0:
			o.open[m] = o.open[m] && now > 0
			continue
		case 0 < now && now < was && !last:
			o.closeTentatively(m, now)
			continue
		case was > 0 && now == 0:
			closed++
		case was > 0:
			stuck = append(stuck, m)
			continue
		}
		o.settle(m)
	}
	return closed, stuck
}

// settle makes a tentative machine open if it holds instances, and else closed.
func (o *tentativeOpening) settle(m model.MachineID) {
	o.open[m], o.fixedCostRates[m], o.worth[m], o.offers[m] = o.l.Count(m) > 0, 0, 0, 0
}

// tryReplacing tentatively opens cheaper machines, of shapes that the guide wants more of, for the instances
// that found no room on the open ones. It returns the closing machines for which it has none, or has tried often enough.
func (o *tentativeOpening) tryReplacing(closing []model.MachineID) (unreplaced []model.MachineID) {
	surplus := o.surplus()
	empty := slices.DeleteFunc(o.ranked(false), func(m model.MachineID) bool {
		return o.l.Count(m) > 0 || o.fixedCostRates[m] > 0 || !o.l.Eligible.Open(m) || math.Round(surplus[o.guide.ShapeOf[m]]) >= 0
	})
	spare, room := 0.0, o.maxOpen-len(o.ranked(true)) // the worth that the machines opened so far can still take, and how many may follow
	for _, m := range closing {
		needed, price, n := o.worthOf(m)-spare, 0.0, 0
		for ; needed > 0 && n < min(len(empty), room); n++ {
			needed, price = needed-o.fullWorth(empty[n]), price+o.objective.Price(empty[n])
		}
		if o.offers[m] == o.params.MaxOffers || needed > 0 || price >= o.objective.Price(m) {
			unreplaced = append(unreplaced, m)
			continue
		}
		for _, cheaper := range empty[:n] {
			o.chargeFixedCost(cheaper, o.fullWorth(cheaper))
		}
		o.closeTentatively(m, o.worthOf(m))
		o.offers[m], empty, spare, room = o.offers[m]+1, empty[n:], -needed, room-n
	}
	return unreplaced
}

// fullWorth is that of a full machine's instances to the guide: its price plus its supply dual.
func (o *tentativeOpening) fullWorth(m model.MachineID) float64 {
	return o.objective.Price(m) + o.guide.SupplyDuals[m]
}

// surplus is, by shape, how many more machines are open than the guide wants.
func (o *tentativeOpening) surplus() []float64 {
	surplus := make([]float64, len(o.guide.Shapes))
	for _, class := range o.guide.Classes {
		surplus[class.Shape] -= class.Machines
	}
	for _, m := range o.ranked(true) {
		surplus[o.guide.ShapeOf[m]]++
	}
	return surplus
}

func (o *tentativeOpening) closeTentatively(m model.MachineID, worth float64) {
	o.open[m], o.worth[m] = false, worth
	o.chargeFixedCost(m, worth)
}

// chargeFixedCost spreads m's fixed cost over instances of this total worth.
func (o *tentativeOpening) chargeFixedCost(m model.MachineID, worth float64) {
	const aboveZero = 1e-12 // a rate of 0 would mean that a free machine must be left
	o.fixedCostRates[m] = float32(max(o.objective.Price(m), aboveZero) / max(worth, aboveZero))
}

func (o *tentativeOpening) worthOf(m model.MachineID) (worth float64) {
	for _, r := range o.l.Residents(nil, m) {
		worth += float64(o.guide.Worth[r.App])
	}
	return worth
}

// tryClosing tentatively closes the n machines that take the fewest moves to empty for their
// price, of the shapes that the guide wants fewer of, or a few of those opened in this run. It lists them.
func (o *tentativeOpening) tryClosing(n int) (closing []model.MachineID) {
	open, effort, surplus := o.ranked(true), make([]float64, len(o.open)), o.surplus()
	for _, m := range open {
		effort[m] = (o.movesToEmpty(m) + o.random.Float()) * float64(1+o.failures[m]) / o.objective.Price(m)
	}
	slices.SortStableFunc(open, func(a, b model.MachineID) int { return cmp.Compare(effort[a], effort[b]) })
	moves := o.l.MoveCount() // once all that are closing have emptied
	for _, m := range o.order {
		if o.worth[m] > 0 {
			moves += int(o.movesToEmpty(m))
		}
	}
	for _, m := range open {
		if len(closing) == n || math.IsInf(effort[m], 1) {
			break
		}
		left, after := &surplus[o.guide.ShapeOf[m]], moves+int(o.movesToEmpty(m))
		retriesFresh := o.fresh[m] && len(closing) <= int(o.params.CloseFreshRate*float64(len(open)))
		// A replacement that the budget leaves half done pays for both machines.
		if (!o.full || o.l.MaxMoves.Allows(after)) && (*left > 0 || retriesFresh || o.perturbs()) {
			o.closeTentatively(m, o.worthOf(m))
			closing, moves, *left = append(closing, m), after, *left-1
		}
	}
	return closing
}

// movesToEmpty is the moves that emptying m would add. It is infinite if an instance cannot leave.
func (o *tentativeOpening) movesToEmpty(m model.MachineID) (moves float64) {
	for _, r := range o.l.Residents(nil, m) {
		if o.l.Fixed(r.Instance) {
			return math.Inf(1)
		}
		moves += float64(1 - min(o.l.MovesOf(r.Instance), 1))
	}
	return moves
}

// tryReopening tentatively opens up to n emptied machines whose instances now pay more in move penalties than the machine costs.
func (o *tentativeOpening) tryReopening(n int) {
	penalties, worth := make([]float64, len(o.open)), make([]float64, len(o.open))
	for k, inst := range o.l.Problem.Instances {
		if i := model.InstanceID(k); o.l.Home(i) != model.NoMachine {
			penalties[o.l.Home(i)] += o.movePenalty.now * float64(o.l.MovesOf(i))
			worth[o.l.Home(i)] += float64(o.guide.Worth[inst.App])
		}
	}
	gain := func(m model.MachineID) float64 { return penalties[m] - o.objective.Price(m) }
	emptied := slices.DeleteFunc(o.ranked(false), func(m model.MachineID) bool { return o.l.Count(m) > 0 || gain(m) <= 0 })
	slices.SortStableFunc(emptied, func(a, b model.MachineID) int { return cmp.Compare(gain(b), gain(a)) })
	for _, m := range emptied[:min(len(emptied), n)] {
		// At this rate only its own instances come, because they get their move penalties back.
		o.chargeFixedCost(m, worth[m])
	}
}

// tryOpening tentatively opens the empty machines that are estimated to pay. The estimate is
// cautious, so it opens up to `trials` more, of shapes that the guide wants more of.
func (o *tentativeOpening) tryOpening(trials int) {
	empty := slices.DeleteFunc(o.ranked(false), func(m model.MachineID) bool { return o.l.Count(m) > 0 })
	chosen, surplus := o.worthOpening(slices.Clone(empty), o.params.OpenRate), o.surplus()
	limit := min(len(chosen)+trials, o.maxOpen-len(o.ranked(true)))
	for _, m := range empty {
		if wanted := &surplus[o.guide.ShapeOf[m]]; len(chosen) < limit && *wanted <= -1 && o.l.Eligible.Open(m) && !slices.Contains(chosen, m) {
			chosen, *wanted = append(chosen, m), *wanted+1
		}
	}
	for _, m := range chosen {
		o.chargeFixedCost(m, o.fullWorth(m))
		o.fresh[m] = true
	}
	if len(empty) > 0 && o.l.MachinesUsed() < o.maxOpen && o.perturbs() {
		m := empty[o.random.Below(len(empty))]
		o.open[m], o.fixedCostRates[m], o.fresh[m] = true, 0, true
	}
}

// perturbs draws whether to act against the estimates. They miss a machine that
// would replace another, and the few coarse instances of a small fleet.
func (o *tentativeOpening) perturbs() bool {
	return o.perturbed && o.random.Below(o.params.PerturbOneIn) == 0
}
