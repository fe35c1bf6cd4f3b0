// Package construct makes the first valid migration, the seed: it places the unplaced
// instances and repairs a start that breaks rules, moving little else.
package construct

import (
	"context"
	"math"
	"slices"

	"place/internal/params"
	"place/internal/random"
	"place/migrate"
	"place/model"
)

// Run returns a copy of l in which every Waiting instance has a route, or else
// the attempt that left the fewest Waiting. Machines are tried in the order
// given. The end of ctx stops evictions, but not first fit.
func Run(ctx context.Context, l *migrate.Ledger, order []model.MachineID, tunables *params.Construct, stream *random.Stream) *migrate.Ledger {
	var best *migrate.Ledger
	for attempt, fruitless := 0, 0; fruitless < tunables.Attempts; attempt++ {
		s := newSeeder(l.Clone(), order, tunables, stream)
		s.keepHome(attempt)
		if attempt > 1 && l.Problem.Policy.MaxMachines.Set { // first fit decides which machines are used
			s.order = slices.Clone(order)
			random.Shuffle(stream, s.order)
		}
		s.placeQueued(ctx)
		fruitless++
		if best == nil || len(s.queue) < len(best.Waiting()) {
			best, fruitless = s.l, 0
		}
		if len(s.queue) == 0 || ctx.Err() != nil {
			break
		}
		if l.Sequential() && attempt > 0 { // perhaps the repair takes a longer chain of moves
			l = s.l.Clone()
			l.CommitFirstRound()
		}
	}
	return best
}

type seeder struct {
	l      *migrate.Ledger
	shard  *migrate.Shard
	order  []model.MachineID
	sizes  []float64 // by app
	params *params.Construct
	random *random.Stream

	queue           []model.InstanceID // the instances to place; taken from the back
	cursor          int                // the index in order at which first fit last succeeded
	conflictWeights []int              // by instance: how often it has had to evict others

	freed   []model.MachineID   // the machines that evictions have made room on, oldest first
	scanned map[model.AppID]int // for each app that a full scan found no room for: only freed[scanned[app]:] can have some now
}

func newSeeder(l *migrate.Ledger, order []model.MachineID, tunables *params.Construct, stream *random.Stream) *seeder {
	s := &seeder{
		l: l, shard: l.Whole(stream), order: order, sizes: l.Problem.AppShares(), params: tunables, random: stream,
		conflictWeights: make([]int, len(l.Problem.Instances)), scanned: map[model.AppID]int{},
	}
	s.shard.ParkTries = s.params.ParkTries
	return s
}

func (s *seeder) app(i model.InstanceID) model.AppID { return s.l.Problem.Instances[i].App }

// placeQueued places the queue by first fit and, where that fails, by ejection chains.
func (s *seeder) placeQueued(ctx context.Context) {
	patience := s.params.Patience + s.params.PatiencePerInstance*len(s.conflictWeights)
	shortest, stuck := len(s.queue), 0
	for len(s.queue) > 0 && stuck < patience && (stuck > 0 || s.l.MaxMoves.Allows(s.l.MoveCount()+1)) {
		last := len(s.queue) - 1
		if stuck > 0 && s.random.Below(s.params.OutOfTurn) == 0 {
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
	// Try the rest once more, so that only instances without room are reported as left over.
	s.queue = slices.DeleteFunc(s.queue, func(i model.InstanceID) bool { return ctx.Err() == nil && s.place(i) })
}

// place finds a machine without evicting. If the search is move-limited, it tries home first, and then routes without parking.
func (s *seeder) place(i model.InstanceID) bool {
	if s.l.MoveLimited {
		if home := s.l.Home(i); home != model.NoMachine {
			if s.shard.Move(migrate.Transfer{Instance: i, To: home}) {
				return true
			}
		}
		if !s.l.MaxMoves.Allows(s.l.MoveCount() + 1) {
			return false
		}
		s.shard.Parks = 0
		placed := s.anywhere(i)
		s.shard.Parks = math.MaxInt
		if placed {
			return true
		}
	}
	return s.anywhere(i)
}

// anywhere is first fit. Once a scan has found no room for an app, it looks only at machines freed since.
func (s *seeder) anywhere(i model.InstanceID) bool {
	app := s.app(i)
	if next, known := s.scanned[app]; known {
		for next < len(s.freed) && !s.l.Fits(s.freed[next], app) {
			next++
		}
		s.scanned[app] = next
		if next == len(s.freed) {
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
	if !fitted && len(s.order) > s.params.ShortScan {
		s.scanned[app] = len(s.freed)
	}
	return placed
}

// firstFit starts where the last search ended, so that full machines are not scanned again and again.
func (s *seeder) firstFit(i model.InstanceID, wanted func(model.MachineID) bool) bool {
	for k := range s.order {
		at := (s.cursor + k) % len(s.order)
		m := s.order[at]
		if !wanted(m) || !s.l.Fits(m, s.app(i)) {
			continue
		}
		if s.shard.Move(migrate.Transfer{Instance: i, To: m}) {
			s.cursor = at
			return true
		}
	}
	return false
}
