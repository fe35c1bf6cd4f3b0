// Package migrate tracks a migration: every instance's route, and what each
// machine holds in each round. Routes change only in ways that keep the
// migration valid, so a search that works through a Ledger can stop at any time.
//
// An instance's home is the machine that it starts on. A stage is a round, or the end state.
package migrate

import (
	"maps"
	"math/bits"
	"slices"

	"place/internal/kernel"
	"place/internal/lanes"
	"place/internal/objective"
	"place/model"
)

// Ledger is a migration under construction. It has three invariants, which only Force can break:
//   - A round in which anything arrives on a machine is within the machine's
//     capacity, and keeps the rules of the apps that arrive.
//   - The end state is valid. It is complete once no instance is Waiting.
//   - The problem's policy holds, except for the savings that it requires of the moves.
type Ledger struct {
	Problem  *model.Problem
	Table    *lanes.Table
	Kernel   kernel.Kernel
	Eligible *model.Eligible
	// MaxMoves and MaxMachines start as the policy's. They may be changed, but not to below what is used.
	MaxMoves, MaxMachines model.Limit
	// MoveLimited says that moves are scarce or priced, so a search should keep instances near their homes.
	MoveLimited bool

	sequential   bool
	end          int  // the index of the end state, which follows the last round
	top          int  // the index of the room that an end state must fit: end, or end+1 for the room under the ceilings
	targetRounds int  // in a TargetAssignment, the number of rounds that it stands for
	limited      bool // see Restricted
	limits       limits
	conflicts    *conflicts
	tolerated    breaches
	used         tally

	instances []instance
	machines  []machine
	rooms     []int32      // the free capacity: a vector for each machine and stage
	owner     []uint16     // the shard that may change each machine
	done      []model.Move // the moves that Commit has carried out
}

type instance struct {
	app    model.AppID
	home   model.MachineID
	route  Route
	pinned bool // caches Eligible.Pinned
}

type machine struct {
	stays     []stay
	arrivals  [model.MaxRounds]int32 // by round: how many instances move in
	residents int32                  // how many instances end here
}

// stay is an instance's time on a machine.
type stay struct {
	instance model.InstanceID
	appHeld  uint32 // the app and the stages in one word, so that a scan reads few cache lines
}

const stageBits = model.MaxRounds + 1

func (s stay) app() model.AppID { return model.AppID(s.appHeld >> stageBits) }
func (s stay) held() Stages     { return Stages(s.appHeld & (1<<stageBits - 1)) }

// NewLedger starts with every instance Waiting.
func NewLedger(p *model.Problem, rules model.RuleSet, k kernel.Kernel) *Ledger {
	l := &Ledger{
		Problem: p, Table: lanes.New(p), Kernel: k, MaxMoves: p.Policy.MaxMoves, MaxMachines: p.Policy.MaxMachines, Eligible: p.Eligible(), limits: newLimits(p, rules),
		limited:    len(p.Policy.Eligibility)+len(p.Policy.Limits) > 0,
		sequential: rules.Sequential(), end: rules.Rounds, conflicts: newConflicts(p),
		instances: make([]instance, len(p.Instances)),
		machines:  make([]machine, len(p.Machines)),
		owner:     make([]uint16, len(p.Machines)),
	}
	if l.sequential {
		l.end = model.MaxRounds // valid rounds, listed in order, are a valid sequence
	}
	l.top = l.end
	if p.HasCeiling() {
		l.top++
	}
	for i, inst := range p.Instances {
		l.instances[i] = instance{app: inst.App, home: inst.Home, route: waiting, pinned: l.Eligible.Pinned(model.InstanceID(i))}
	}
	l.MoveLimited = l.isMoveLimited(rules)
	l.tolerate(func(inst *instance) model.MachineID { return inst.home })
	l.rebuild()
	return l
}

// rebuild recomputes the machines' state and the quota counts from the routes.
func (l *Ledger) rebuild() {
	if l.rooms == nil {
		l.rooms = kernel.NewVector(len(l.machines) * (l.top + 1) * l.Table.Width)
	}
	for m := range l.machines {
		l.machines[m] = machine{stays: l.machines[m].stays[:0]}
		for stage := range l.top + 1 {
			l.Table.FillEmpty(l.room(model.MachineID(m), stage), model.MachineID(m))
		}
		l.lowerToCeilings(model.MachineID(m))
	}
	l.used = tally{moves: len(l.done), counts: map[Quota]int32{}}
	for k, inst := range l.instances {
		i := model.InstanceID(k)
		touched := [...]model.MachineID{inst.home, inst.route.Park, inst.route.To}
		for n, m := range touched {
			if m != model.NoMachine && !slices.Contains(touched[:n], m) {
				l.used.machines += l.book(booking{i, m, 0, l.Holds(i, inst.route, m)})
			}
		}
		l.charge(&l.used, &inst, 1)
	}
}

// Clone returns an independent copy.
func (l *Ledger) Clone() *Ledger {
	c := l.blank()
	c.rebuild()
	return c
}

// Cleared returns a copy in which every instance is Waiting.
func (l *Ledger) Cleared() *Ledger {
	c := l.blank()
	for i := range c.instances {
		c.instances[i].route = waiting
	}
	c.rebuild()
	return c
}

// blank copies the routes but not the machines' state. The caller must rebuild it.
func (l *Ledger) blank() *Ledger {
	c := *l
	c.instances, c.owner, c.done = slices.Clone(l.instances), slices.Clone(l.owner), slices.Clone(l.done)
	c.machines = make([]machine, len(l.machines))
	c.rooms, c.tolerated = nil, breaches{maps.Clone(l.tolerated.loads), maps.Clone(l.tolerated.counts)}
	return &c
}

// booking changes the stages in which an instance holds a machine.
type booking struct {
	instance model.InstanceID
	machine  model.MachineID
	was, now Stages
}

// book applies a booking unchecked. It returns the change in MachinesUsed.
func (l *Ledger) book(b booking) int {
	inst, m := &l.instances[b.instance], &l.machines[b.machine]
	demand := l.Table.Demand(inst.app)
	changed := b.was ^ b.now
	for changed |= changed >> l.end << l.top; changed != 0; changed &= changed - 1 {
		if stage := bits.TrailingZeros8(uint8(changed)); b.now.Has(min(stage, l.end)) {
			l.Kernel.Sub(l.room(b.machine, stage), demand)
		} else {
			l.Kernel.Add(l.room(b.machine, stage), demand)
		}
	}
	inUse := min(m.residents, 1)
	m.residents += int32(b.now>>l.end) - int32(b.was>>l.end)

	k := len(m.stays)
	if b.was == 0 {
		m.stays = append(m.stays, stay{instance: b.instance})
	} else {
		for k--; m.stays[k].instance != b.instance; {
			k--
		}
	}
	m.stays[k].appHeld = uint32(inst.app)<<stageBits | uint32(b.now)
	if b.now == 0 {
		m.stays[k] = m.stays[len(m.stays)-1]
		m.stays = m.stays[:len(m.stays)-1]
	}

	if b.machine != inst.home {
		m.countArrival(b.was, -1)
		m.countArrival(b.now, 1)
	}
	return int(min(m.residents, 1) - inUse)
}

func (m *machine) countArrival(held Stages, n int32) {
	if held != 0 {
		m.arrivals[bits.TrailingZeros8(uint8(held))] += n
	}
}

func (l *Ledger) room(m model.MachineID, stage int) []int32 {
	width := l.Table.Width
	return l.rooms[(int(m)*(l.top+1)+stage)*width:][:width]
}

// Room is what m has free in the end state. The caller must not change it.
func (l *Ledger) Room(m model.MachineID) []int32 { return l.room(m, l.end) }

// Count is how many instances end on m.
func (l *Ledger) Count(m model.MachineID) int { return int(l.machines[m].residents) }

// MachinesUsed is how many machines have instances in the end state.
func (l *Ledger) MachinesUsed() int { return l.used.machines }

// Resident is an instance that ends on some machine.
type Resident struct {
	Instance model.InstanceID
	App      model.AppID
}

// Residents appends the instances that end on m.
func (l *Ledger) Residents(list []Resident, m model.MachineID) []Resident {
	stays, n := l.machines[m].stays, len(list)
	list = slices.Grow(list, len(stays))[:n+len(stays)]
	for _, s := range stays { // without a branch, which would be mispredicted half the time
		list[n] = Resident{s.instance, s.app()}
		n += int(s.held() >> l.end)
	}
	return list[:n]
}

// Visitors appends the instances that hold m in any stage.
func (l *Ledger) Visitors(list []model.InstanceID, m model.MachineID) []model.InstanceID {
	for _, s := range l.machines[m].stays {
		list = append(list, s.instance)
	}
	return list
}

// Cost is what m costs in the end state, without jobs.
func (l *Ledger) Cost(o *objective.Objective, m model.MachineID) float64 {
	if l.Count(m) == 0 {
		return 0
	}
	share, excess := float64(l.Table.Share(m)), 0.0
	for _, room := range l.Room(m)[:l.Problem.Slots] {
		excess += o.Excess(1 - float64(room)*share)
	}
	return o.Cost(m, l.Count(m), excess/float64(l.Problem.Slots))
}

// Home is where an instance is before the rounds.
func (l *Ledger) Home(i model.InstanceID) model.MachineID { return l.instances[i].home }

// Route is an instance's current route from its Home.
func (l *Ledger) Route(i model.InstanceID) Route { return l.instances[i].route }

// Waiting lists the instances that have no place in the end state.
func (l *Ledger) Waiting() []model.InstanceID {
	var list []model.InstanceID
	for i, inst := range l.instances {
		if inst.route.To == model.NoMachine {
			list = append(list, model.InstanceID(i))
		}
	}
	return list
}

// Restricted reports whether the policy has a rule on any single machine, app or instance.
func (l *Ledger) Restricted() bool { return l.limited }
