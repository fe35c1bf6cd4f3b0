package repair

import (
	"slices"

	"place/model"
)

// goal is a set of machines to empty, and one of empty machines that may take their instances.
type goal struct {
	close, open    []model.MachineID
	closed, opened []float64 // their capacities
	saving         float64   // in prices
	moves          int       // that emptying adds
	spilled        float64   // about how many instances find no room on the opened machines
	spillShare     float64   // the same as a share of them
	score          float64
}

func (c *closer) newGoal() goal {
	n := len(c.slack)
	capacities := make([]float64, 2*n)
	return goal{closed: capacities[:n], opened: capacities[n:]}
}

// lost is the capacity closed less that opened.
func (g *goal) lost(k int) float64 { return g.closed[k] - g.opened[k] }

// closings lists the possible goals that close one machine.
func (c *closer) closings() []goal {
	goals := make([]goal, 0, len(c.partners))
	for _, m := range c.partners {
		g := c.newGoal()
		c.addToClose(&g, m)
		if c.possible(&g) {
			goals = append(goals, g)
		}
	}
	return goals
}

// exchanges draws possible goals that open machines too.
func (c *closer) exchanges() (goals []goal, draws int) {
	spares := c.sparesBySize()
	if len(spares) == 0 || len(c.partners) == 0 {
		return nil, 0
	}
	draws = min(c.Params.MinExchangeDraws+len(c.partners), c.Params.MaxExchangeDraws)
	for range draws {
		if g := c.drawExchange(spares); c.possible(&g) {
			goals = append(goals, g)
		}
	}
	return goals, draws
}

// sparesBySize groups the empty machines that have the same capacities. The groups, and the machines in each, are best first.
func (c *closer) sparesBySize() (spares [][]model.MachineID) {
	group, key := map[string]int{}, []byte(nil)
	for _, m := range c.usable {
		if c.machines[m].partner || !c.l.Eligible.Open(m) {
			continue
		}
		key = c.l.Problem.Machines[m].AppendCapacityKey(key[:0])
		k, seen := group[string(key)]
		if !seen {
			k, spares = len(spares), append(spares, nil)
			group[string(key)] = k
		}
		spares[k] = append(spares[k], m)
	}
	return spares
}

// drawExchange opens a spare machine, and then closes or opens more until that saves something and leaves enough room.
func (c *closer) drawExchange(spares [][]model.MachineID) goal {
	g := c.newGoal()
	for size := 0; size < c.Params.MaxExchangeSize; size++ {
		switch {
		case size > 0 && g.saving <= negligibleCost:
			if m := c.drawPoor(); !slices.Contains(g.close, m) {
				c.addToClose(&g, m)
			}
		case size == 0 || !c.hasRoom(&g) || g.spilled > 0 && c.random.Below(2) == 0:
			// Most draws go to the best, and each can be drawn, since the policy may tell machines of one size apart.
			group := spares[c.drawEarly(len(spares))]
			if c.random.Below(c.Params.OtherSpareOneIn) == 0 {
				group = group[c.drawEarly(len(group)):]
			}
			if k := slices.IndexFunc(group, func(m model.MachineID) bool { return !slices.Contains(g.open, m) }); k >= 0 {
				c.addToOpen(&g, group[k])
			}
		default:
			return g
		}
	}
	return g
}

// drawEarly is below n, and more often small than large.
func (c *closer) drawEarly(n int) int { return c.random.Below(1 + c.random.Below(n)) }

// drawPoor is the machine with the highest price for its capacity, out of a few partners.
func (c *closer) drawPoor() model.MachineID {
	poorest, least := model.NoMachine, 0.0
	for range 1 + c.random.Below(c.Params.MaxTournament) {
		m, worth := c.partners[c.random.Below(len(c.partners))], 0.0
		for k, slack := range c.slack {
			worth += c.duals[k] * c.capacity(m, k) / max(slack, 1)
		}
		worth /= max(c.price(m), negligibleCost)
		if poorest == model.NoMachine || worth < least {
			poorest, least = m, worth
		}
	}
	return poorest
}

func (c *closer) addToClose(g *goal, m model.MachineID) {
	g.close, g.moves, g.saving = append(g.close, m), g.moves+c.movesToEmpty(m), g.saving+c.price(m)
	c.addCapacity(g, g.closed, m)
}

func (c *closer) addToOpen(g *goal, m model.MachineID) {
	g.open, g.saving = append(g.open, m), g.saving-c.price(m)
	c.addCapacity(g, g.opened, m)
}

// addCapacity also estimates what is spilled, as if the closed machines were as full as the mean.
func (c *closer) addCapacity(g *goal, total []float64, m model.MachineID) {
	g.spilled, g.spillShare = 0, 0
	for k := range total {
		total[k] += c.capacity(m, k)
		if load := c.fullness[k] * g.closed[k]; load > 0 {
			g.spillShare = max(g.spillShare, 1-g.opened[k]/load)
		}
	}
	for _, closed := range g.close {
		g.spilled += g.spillShare * float64(c.l.Count(closed))
	}
}

func (c *closer) movesToEmpty(m model.MachineID) (moves int) {
	c.residents = c.l.Residents(c.residents[:0], m)
	for _, r := range c.residents {
		moves += 1 - min(1, c.l.MovesOf(r.Instance))
	}
	return moves
}

// possible is false for a goal that plainly cannot be reached, or would save nothing.
func (c *closer) possible(g *goal) bool {
	isPartner := func(m model.MachineID) bool { return c.machines[m].partner }
	if slices.ContainsFunc(g.open, isPartner) || slices.ContainsFunc(g.close, func(m model.MachineID) bool { return !isPartner(m) }) {
		return false
	}
	if c.netSaving(g) <= negligibleCost || !c.hasRoom(g) || len(g.open) > len(g.close) && len(c.partners)+len(g.open)-len(g.close) > c.maxMachines {
		return false
	}
	moves := 0
	for _, m := range g.close {
		moves += c.movesToEmpty(m)
	}
	return moves <= c.shard.MovesLeft() && (!c.l.Restricted() || c.shard.MayLeave(residentsOf(c.l, g.close)))
}

func (c *closer) netSaving(g *goal) float64 {
	if c.required {
		return g.saving
	}
	return g.saving - c.Objective.MoveCost*float64(g.moves)
}

func (c *closer) hasRoom(g *goal) bool {
	for k, slack := range c.slack {
		if g.lost(k) > max(slack, 0) {
			return false
		}
	}
	return true
}
