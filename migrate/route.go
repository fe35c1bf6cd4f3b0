package migrate

import "place/model"

// Route is an instance's way from its home to the machine that it ends on.
// Rounds count from 0 here.
type Route struct {
	To   model.MachineID // NoMachine while the instance waits for a place
	Park model.MachineID // where it waits from Leave to Arrive, or NoMachine if those are equal

	Leave, Arrive int8 // the rounds in which it leaves home and reaches To; both 0 if it stays home
}

// waiting is the route of an instance without a destination. It holds only the first round at home, which no plan can avoid.
var waiting = Route{To: model.NoMachine, Park: model.NoMachine}

func direct(to model.MachineID, round int) Route {
	return Route{To: to, Park: model.NoMachine, Leave: int8(round), Arrive: int8(round)}
}

// Stages is a set of bits: one for each round, and after those one for the end state.
type Stages uint8

func span(first, last int) Stages { return 2<<last - 1<<first }

// Has reports whether the set holds a stage.
func (s Stages) Has(stage int) bool { return s>>stage&1 != 0 }

// Holds is the stages in which an instance on route r takes up room on m. In the round of
// a move it holds both machines.
func (l *Ledger) Holds(i model.InstanceID, r Route, m model.MachineID) Stages {
	var held Stages
	if m == l.instances[i].home && l.end > 0 {
		held = span(0, int(r.Leave))
	}
	if m == r.Park {
		held |= span(int(r.Leave), int(r.Arrive))
	}
	if m == r.To {
		held |= span(int(r.Arrive), l.end)
	}
	return held
}
