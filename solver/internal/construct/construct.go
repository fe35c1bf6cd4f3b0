// Package construct makes the first valid migration: it places the unplaced
// instances and mends a start that breaks rules, moving little else.
package construct

import (
	"context"
	"math"
	"slices"

	"place/internal/random"
	"place/migrate"
	"place/model"
)

const (
	// attempts is how often in a row the seed may start over in vain before it gives up.
	attempts = 24
	// An attempt is stuck after this many evictions that leave the queue no
	// shorter than it has been. More find tighter packings; fewer give up sooner.
	basePatience        = 2000
	patiencePerInstance = 2
	// One in so many is then served out of turn, or two that evict each other would starve the rest.
	outOfTurn = 3
)

// Run returns a copy of l in which every Waiting instance has a route, or else
// the attempt that left the fewest Waiting. Machines are tried in the order
// given. The end of ctx stops evictions, but not first fit.
func Run(ctx context.Context, l *migrate.Ledger, rules model.RuleSet, order []model.MachineID, stream *random.Stream) *migrate.Ledger {
	var best *migrate.Ledger
	for attempt, inVain := 0, 0; inVain < attempts; attempt++ {
		s := newSeeder(l.Clone(), order, stream)
		s.keepHome(attempt)
		if attempt > 1 && l.Problem.Policy.MaxMachines.Set { // first fit decides which machines are used
			s.order = slices.Clone(order)
			random.Shuffle(stream, s.order)
		}
		s.serve(ctx)
		if inVain++; best == nil || len(s.queue) < len(best.Waiting()) {
			best, inVain = s.l, 0
		}
		if len(s.queue) == 0 || ctx.Err() != nil {
			break
		}
		if rules.Sequential() && attempt > 0 { // perhaps the repair takes a longer chain of moves
			l = s.l.Clone()
			l.CommitFirstRound()
		}
	}
	return best
}

// parkTries is higher than the annealer's: a move that must happen is worth the search.
const parkTries = 64

type seeder struct {
	l      *migrate.Ledger
	shard  *migrate.Shard
	order  []model.MachineID
	sizes  []float64 // by app
	random *random.Stream

	queue    []model.InstanceID // those that must move; served from the back
	cursor   int                // in order: where the last one found room
	setbacks []int              // how often each instance has found none

	freed   []model.MachineID   // by evictions, in order
	shutOut map[model.AppID]int // the apps that a scan found no room for: only freed[shutOut[app]:] can have some now
}

func newSeeder(l *migrate.Ledger, order []model.MachineID, stream *random.Stream) *seeder {
	s := &seeder{
		l: l, shard: l.Whole(stream), order: order, sizes: l.Problem.AppShares(), random: stream,
		setbacks: make([]int, len(l.Problem.Instances)), shutOut: map[model.AppID]int{},
	}
	s.shard.ParkTries = parkTries
	return s
}

func (s *seeder) app(i model.InstanceID) model.AppID { return s.l.Problem.Instances[i].App }

func (s *seeder) serve(ctx context.Context) {
	patience := basePatience + patiencePerInstance*len(s.setbacks)
	shortest, stuck := len(s.queue), 0
	for len(s.queue) > 0 && stuck < patience && (stuck > 0 || s.l.MaxMoves.Allows(s.l.MoveCount()+1)) {
		last := len(s.queue) - 1
		if stuck > 0 && s.random.Below(outOfTurn) == 0 {
			k := s.random.Below(len(s.queue))
			s.queue[k], s.queue[last] = s.queue[last], s.queue[k]
		}
		i := s.queue[last]
		s.queue = s.queue[:last]
		if !s.place(i) {
			if ctx.Err() != nil {
				s.queue = append(s.queue, i)
				return
			}
			stuck++
			s.evictFor(i)
		}
		if len(s.queue) < shortest {
			shortest, stuck = len(s.queue), 0
		}
	}
	// What is reported as left over should be only what has no room.
	s.queue = slices.DeleteFunc(s.queue, func(i model.InstanceID) bool { return ctx.Err() == nil && s.place(i) })
}

// place looks for a machine that takes no parking first, if moves are dear.
func (s *seeder) place(i model.InstanceID) bool {
	if s.l.MoveLimited {
		home := s.l.Home(i)
		if home != model.NoMachine && s.shard.Move(migrate.Transfer{Instance: i, To: home}) {
			return true
		}
		if !s.l.MaxMoves.Allows(s.l.MoveCount() + 1) {
			return false
		}
		s.shard.Parks = 0
		placed := s.anywhere(i)
		if s.shard.Parks = math.MaxInt; placed {
			return true
		}
	}
	return s.anywhere(i)
}

// shortScan is so few machines that scanning them all each time is worth the variety.
const shortScan = 100

// anywhere does not scan the fleet again for each instance of an app that it has no room for.
func (s *seeder) anywhere(i model.InstanceID) bool {
	app := s.app(i)
	if next, shutOut := s.shutOut[app]; shutOut {
		for next < len(s.freed) && !s.l.Fits(s.freed[next], app) {
			next++
		}
		if s.shutOut[app] = next; next == len(s.freed) {
			return false
		}
		if s.shard.Move(migrate.Transfer{Instance: i, To: s.freed[next]}) {
			return true
		}
	}
	fitted := false
	placed := s.firstFit(i, func(m model.MachineID) bool {
		fitted = fitted || s.l.Fits(m, app)
		return fitted
	})
	if !fitted && len(s.order) > shortScan {
		s.shutOut[app] = len(s.freed)
	}
	return placed
}

// firstFit starts where the last search ended, so that full machines are not scanned again and again.
func (s *seeder) firstFit(i model.InstanceID, wanted func(model.MachineID) bool) bool {
	for k := range s.order {
		at := (s.cursor + k) % len(s.order)
		if m := s.order[at]; wanted(m) && s.l.Fits(m, s.app(i)) && s.shard.Move(migrate.Transfer{Instance: i, To: m}) {
			s.cursor = at
			return true
		}
	}
	return false
}
