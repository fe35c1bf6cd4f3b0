// Package construct starts a migration greedily: instances stay home where they can, and the others are placed by first fit.
package construct

import (
	"cmp"
	"context"
	"math"
	"slices"

	"place/internal/params"
	"place/internal/random"
	"place/migrate"
	"place/model"
)

// Run returns a copy of l in which Waiting instances have a route, except those for which first fit, in
// this order of machines, finds none. After the end of ctx it stops at the first of those.
func Run(ctx context.Context, l *migrate.Ledger, order []model.MachineID, tunables *params.Construct, stream *random.Stream) *migrate.Ledger {
	l = l.Clone()
	f := &firstFit{l: l, shard: l.Whole(stream), order: order, noRoom: map[model.AppID]bool{}}
	f.shard.ParkTries = tunables.ParkTries
	others := f.keepHome()
	f.lookBack = tunables.LookBacks / max(1, len(others))
	for _, i := range others {
		placed := f.place(i)
		if !placed && ctx.Err() != nil {
			break
		}
	}
	return l
}

type firstFit struct {
	l        *migrate.Ledger
	shard    *migrate.Shard
	order    []model.MachineID
	cursor   int // the furthest index in order at which a scan has succeeded, since one last wrapped around
	lookBack int
	noRoom   map[model.AppID]bool // on any machine
}

// keepHome lets every instance stay that can, and returns the others, the largest first. Pinned
// ones have the first claim on their homes, and then large ones, which are the hardest to place elsewhere.
func (f *firstFit) keepHome() (others []model.InstanceID) {
	p := f.l.Problem
	all, sizes := f.l.Waiting(), p.AppShares()
	largestFirst := func(a, b model.InstanceID) int {
		return cmp.Compare(sizes[p.Instances[b].App], sizes[p.Instances[a].App])
	}
	slices.SortStableFunc(all, largestFirst)
	for _, fixed := range []bool{true, false} {
		for _, i := range all {
			if f.l.Fixed(i) != fixed {
				continue
			}
			stays := f.l.Home(i) != model.NoMachine && f.shard.Move(migrate.Transfer{Instance: i, To: f.l.Home(i)})
			if !stays {
				others = append(others, i)
			}
		}
	}
	return others
}

// place tries routes without parking first, if the search is move-limited.
func (f *firstFit) place(i model.InstanceID) bool {
	if f.shard.MovesLeft() == 0 {
		return false
	}
	if f.l.MoveLimited {
		f.shard.Parks = 0
		placed := f.scan(i)
		f.shard.Parks = math.MaxInt
		if placed {
			return true
		}
	}
	return f.scan(i)
}

// scan starts only lookBack machines before the cursor, so that a large fleet's full machines are not scanned again and again.
func (f *firstFit) scan(i model.InstanceID) bool {
	app, first, hadRoom := f.l.Problem.Instances[i].App, max(0, f.cursor-f.lookBack), false
	for k := 0; k < len(f.order) && !f.noRoom[app]; k++ {
		at := (first + k) % len(f.order)
		if !f.l.Fits(f.order[at], app) {
			continue
		}
		hadRoom = true
		if f.shard.Move(migrate.Transfer{Instance: i, To: f.order[at]}) {
			if at < first || at > f.cursor {
				f.cursor = at
			}
			return true
		}
	}
	f.noRoom[app] = !hadRoom
	return false
}
