package model

// Policy is an operator's limits, compiled to a few primitives. The ceilings, which
// are one more, are in the Dimensions. The zero value of each field limits nothing.
type Policy struct {
	Eligibility []Eligibility
	Limits      []CountLimit

	// These count over the whole fleet.
	MaxMoves    Limit // every Move in the plan
	MaxMachines Limit // in use at the end, by instances or jobs

	// These are in the unit of the prices.
	MoveCost float64 // what each move must save
	MinGain  float64 // what all moves together must save
}

// Due is what a plan with this number of moves must save, unless they are required: max(MinGain, MoveCost × moves).
func (p *Policy) Due(moves int) float64 { return max(p.MinGain, p.MoveCost*float64(moves)) }

// Unbudgeted is the policy without its limit on the number of moves, and what it asks them to save.
func (p Policy) Unbudgeted() Policy {
	p.MaxMoves, p.MoveCost, p.MinGain = Limit{}, 0, 0
	return p
}

// Limit is an upper bound on a count. The zero value is no limit.
type Limit struct {
	Most   int
	Set    bool
	Origin Origin
}

// AtMost is a Limit of n.
func AtMost(n int) Limit { return Limit{Most: n, Set: true} }

// Allows reports whether n is within the limit.
func (l *Limit) Allows(n int) bool { return !l.Set || n <= l.Most }

// Cap lowers n to the limit.
func (l *Limit) Cap(n int) int {
	if l.Allows(n) {
		return n
	}
	return l.Most
}

// Lower sets the limit to n and records its origin, unless the limit is n or less already.
func (l *Limit) Lower(n int, origin Origin) {
	if l.Allows(n + 1) {
		*l = Limit{n, true, origin}
	}
}
