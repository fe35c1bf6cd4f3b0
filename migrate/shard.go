package migrate

import (
	"math"
	"slices"

	"place/internal/random"
	"place/model"
)

// Shard changes the routes of the instances that end on its machines. Shards
// run in parallel without locks: each claims room only on its own machines,
// or where the old route holds it already, and what it releases elsewhere
// takes effect at Settle. What is left of the policy's quotas is divided among them.
type Shard struct {
	// ParkTries is how many machines are tried for an instance that must park.
	ParkTries int
	// Parks is how many of the instances in one Move may park.
	Parks int
	Traffic

	l        *Ledger
	id       uint16
	random   random.Stream
	machines []model.MachineID
	empty    []model.MachineID // the machines that end empty, which have the most room for parking
	lastPark model.MachineID
	released []booking // on other shards' machines, deferred until Settle
	undo     []Route
	parked   int // how many instances have tried to park in this Move

	peers  int    // the number of shards
	offset uint64 // random: decides which shards get the remainder of a quota
	spent  *tally // quota used since the split; the ledger's own tally if there is one shard
}

// Traffic counts the outcomes of calls to Move.
type Traffic struct {
	Made     int
	Unrouted int // refused although the end state had room, because no route was found
}

// Transfer names the machine that an instance should end on.
type Transfer struct {
	Instance model.InstanceID
	To       model.MachineID
}

// defaultParkTries trades the moves that parking makes possible against a cache miss for each try.
const defaultParkTries = 8

// Split makes a shard of each group. The groups must hold every machine once,
// and earlier shards must be settled and dropped.
func (l *Ledger) Split(groups [][]model.MachineID, stream *random.Stream) []*Shard {
	shards := make([]*Shard, len(groups))
	peek := *stream
	offset := peek.Uint64()
	for id, group := range groups {
		s := &Shard{
			ParkTries: defaultParkTries, Parks: math.MaxInt, l: l, id: uint16(id), random: stream.Split(), machines: group, lastPark: model.NoMachine,
			peers: len(groups), offset: offset, spent: &l.used,
		}
		if s.peers > 1 {
			s.spent = &tally{counts: map[Quota]int32{}}
		}
		for _, m := range group {
			l.owner[m] = s.id
			if l.Count(m) == 0 {
				s.empty = append(s.empty, m)
			}
		}
		shards[id] = s
	}
	return shards
}

// Whole is the one shard of a ledger that is not split. It needs no Settle.
func (l *Ledger) Whole(stream *random.Stream) *Shard {
	return l.Split([][]model.MachineID{l.Problem.MachineIDs()}, stream)[0]
}

// Settle frees the room that the shard released on other shards' machines, and adds its quota use to the ledger's.
// All shards of the split must have finished their moves.
func (s *Shard) Settle() {
	for _, b := range s.released {
		s.l.book(b)
	}
	s.released = s.released[:0]
	if s.peers > 1 {
		s.l.used.add(s.spent)
	}
}

// Move gives all the instances valid routes to their new machines, or else changes nothing.
func (s *Shard) Move(transfers ...Transfer) bool {
	s.undo, s.parked = s.undo[:0], 0
	for _, t := range transfers {
		route := s.l.Route(t.Instance)
		s.undo = append(s.undo, route)
		// The rounds before arrival stay booked: the new route can often reuse them without checking those machines again.
		route.To = model.NoMachine
		s.setRoute(t.Instance, route)
	}
	released := len(s.released)
	for k, t := range transfers {
		route, found := s.admit(t, s.undo[k].To)
		if !found {
			for k, t := range transfers {
				s.setRoute(t.Instance, s.undo[k])
			}
			s.released = s.released[:released]
			return false
		}
		s.setRoute(t.Instance, route)
	}
	s.Made++
	return true
}

// TryParkingOn makes m the first machine that the next Move tries, if it must park.
func (s *Shard) TryParkingOn(m model.MachineID) { s.lastPark = m }

// Evict takes away an instance's route, so that it is Waiting.
func (s *Shard) Evict(i model.InstanceID) { s.setRoute(i, waiting) }

func (s *Shard) setRoute(i model.InstanceID, route Route) {
	inst := &s.l.instances[i]
	old := inst.route
	s.l.charge(s.spent, inst, -1)
	inst.route = route
	s.l.charge(s.spent, inst, 1)
	touched := [...]model.MachineID{inst.home, old.Park, old.To, route.Park, route.To}
	for n, m := range touched {
		if m == model.NoMachine || slices.Contains(touched[:n], m) {
			continue
		}
		switch b := (booking{i, m, s.l.Holds(i, old, m), s.l.Holds(i, route, m)}); {
		case b.was == b.now:
		case s.Owns(m):
			s.spent.machines += s.l.book(b)
		default:
			s.released = append(s.released, b)
		}
	}
}

// Owns reports whether m is one of the shard's machines.
func (s *Shard) Owns(m model.MachineID) bool { return s.l.owner[m] == s.id }

// Alone reports whether the shard has all machines.
func (s *Shard) Alone() bool { return s.peers == 1 }
