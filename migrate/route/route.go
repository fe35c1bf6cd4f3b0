// Package route finds a migration to an end state that was chosen without one in mind.
package route

import (
	"cmp"
	"context"
	"math"
	"slices"

	"place/internal/random"
	"place/migrate"
	"place/model"
)

const (
	// An instance without a way first tries to trade targets with so many others of its app, and so many machines to park on.
	twinTries = 4
	parkTries = 8
	// parkAfter so many pushes, it may also push others off a machine to park on. Parking adds a move.
	parkAfter = 4
	// The search gives up after so many tries that leave the queue no shorter than it has been.
	basePatience        = 1000
	patiencePerInstance = 4
)

type router struct {
	l        *migrate.Ledger
	shard    *migrate.Shard
	blockers *migrate.Blockers
	random   *random.Stream
	twins    [][]model.InstanceID // by app: those that may trade targets
	adrift   []model.InstanceID
}

// Reach returns a ledger from l's homes to the draft's end state, but for
// the order of equal machines. Instances that found no way in so many tries, or by the end of ctx, are Waiting.
func Reach(ctx context.Context, l, draft *migrate.Ledger, tries int64, stream *random.Stream) *migrate.Ledger {
	twins := make([][]model.InstanceID, len(l.Problem.Apps))
	for i, inst := range l.Problem.Instances {
		twins[inst.App] = append(twins[inst.App], model.InstanceID(i))
	}
	return find(ctx, l.Aim(match(l, draft)), twins, tries, stream)
}

// Exactly is Reach for a valid end state in which each instance has a target of its own.
func Exactly(ctx context.Context, l *migrate.Ledger, targets []model.MachineID, tries int64, stream *random.Stream) *migrate.Ledger {
	return find(ctx, l.Aim(targets), make([][]model.InstanceID, len(l.Problem.Apps)), tries, stream)
}

func find(ctx context.Context, l *migrate.Ledger, twins [][]model.InstanceID, tries int64, stream *random.Stream) *migrate.Ledger {
	r := &router{l: l, shard: l.Whole(stream), blockers: migrate.NewBlockers(l), random: stream, twins: twins}
	for k := range l.Problem.Instances {
		if i := model.InstanceID(k); l.Route(i).Unscheduled() {
			r.adrift = append(r.adrift, i)
		}
	}
	sizes := l.Problem.AppShares()
	slices.SortStableFunc(r.adrift, func(a, b model.InstanceID) int { return cmp.Compare(sizes[r.app(b)], sizes[r.app(a)]) })
	r.shard.ParkTries = 0 // most have a direct way
	r.adrift = slices.DeleteFunc(r.adrift, r.move)

	r.shard.ParkTries = parkTries
	patience := basePatience + patiencePerInstance*len(l.Problem.Instances)
	for shortest, stuck := len(r.adrift), 0; len(r.adrift) > 0 && stuck < patience && tries > 0 && ctx.Err() == nil; stuck++ {
		tries--
		r.serve()
		if len(r.adrift) < shortest {
			shortest, stuck = len(r.adrift), 0
		}
	}
	for _, i := range r.adrift {
		if l.Route(i).Unscheduled() {
			r.shard.Evict(i)
		}
	}
	return l
}

func (r *router) app(i model.InstanceID) model.AppID { return r.l.Problem.Instances[i].App }

func (r *router) move(i model.InstanceID) bool {
	return r.shard.Move(migrate.Transfer{Instance: i, To: r.l.Route(i).To})
}

// serve finds a way for one instance, at the cost of others' if need be.
func (r *router) serve() {
	k, last := r.random.Below(len(r.adrift)), len(r.adrift)-1
	i := r.adrift[k]
	r.adrift[k], r.adrift = r.adrift[last], r.adrift[:last]
	if r.l.Route(i).Unscheduled() && !r.move(i) && !r.tradeTargets(i) && !r.push(i) {
		r.adrift = append(r.adrift, i)
	}
}

func (r *router) tradeTargets(i model.InstanceID) bool {
	twins := r.twins[r.app(i)]
	for range min(twinTries, len(twins)-1) {
		j := twins[r.random.Below(len(twins))]
		mine, theirs := r.l.Route(i).To, r.l.Route(j).To
		if mine != theirs && r.shard.Move(migrate.Transfer{Instance: i, To: theirs}, migrate.Transfer{Instance: j, To: mine}) {
			return true
		}
	}
	return false
}

// push sets adrift those in the way of the round that does least harm. An instance
// does more each time that it has had to push, so the hard ones settle and the easy ones make way.
func (r *router) push(i model.InstanceID) bool {
	r.blockers.ConflictWeights[i]++
	var victims []model.InstanceID
	least := math.Inf(1)
	for _, route := range r.routes(i) {
		blockers, possible := r.blockers.Of(i, route)
		harm := r.random.Float()
		for _, j := range blockers {
			harm += float64(r.blockers.ConflictWeights[j])
		}
		if possible && harm < least {
			victims, least = blockers, harm
			r.shard.TryParkingOn(route.Park)
		}
	}
	for _, j := range victims {
		r.shard.Unschedule(j)
	}
	r.adrift = append(r.adrift, victims...)
	return r.move(i)
}

// routes lists the direct ones, and for an instance that has often had to push, some that park.
func (r *router) routes(i model.InstanceID) []migrate.Route {
	var routes []migrate.Route
	to, rounds := r.l.Route(i).To, int8(r.l.Rounds())
	for round := range rounds {
		routes = append(routes, migrate.Route{To: to, Park: model.NoMachine, Leave: round, Arrive: round})
	}
	for range min(r.blockers.ConflictWeights[i]/parkAfter, parkTries) {
		park := model.MachineID(r.random.Below(len(r.l.Problem.Machines)))
		leave := int8(r.random.Below(int(rounds - 1)))
		arrive := leave + 1 + int8(r.random.Below(int(rounds-1-leave)))
		if park != to && park != r.l.Home(i) {
			routes = append(routes, migrate.Route{To: to, Park: park, Leave: leave, Arrive: arrive})
		}
	}
	return routes
}
