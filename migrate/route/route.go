// Package route schedules the moves to a given end state, which was chosen without regard to how to reach it.
package route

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

type router struct {
	l           *migrate.Ledger
	shard       *migrate.Shard
	blockers    *migrate.Blockers
	params      *params.Route
	random      *random.Stream
	siblings    [][]model.InstanceID // by app: the instances that may swap targets
	unscheduled []model.InstanceID
}

// Reach returns a ledger from l's homes to the targets, which must be a valid end state. Like instances may swap theirs.
// Instances that still have no route after `tries` attempts, or at the end of ctx, are Waiting.
func Reach(ctx context.Context, l *migrate.Ledger, targets []model.MachineID, tries int64, tunables *params.Route, stream *random.Stream) *migrate.Ledger {
	siblings := make([][]model.InstanceID, len(l.Problem.Apps))
	for i, inst := range l.Problem.Instances {
		siblings[inst.App] = append(siblings[inst.App], model.InstanceID(i))
	}
	return find(ctx, l.Aim(targets), siblings, tries, tunables, stream)
}

// Exactly is Reach without swaps: instance i must end on targets[i]. That must be a valid end state.
func Exactly(ctx context.Context, l *migrate.Ledger, targets []model.MachineID, tries int64, tunables *params.Route, stream *random.Stream) *migrate.Ledger {
	return find(ctx, l.Aim(targets), make([][]model.InstanceID, len(l.Problem.Apps)), tries, tunables, stream)
}

func find(ctx context.Context, l *migrate.Ledger, siblings [][]model.InstanceID, tries int64, tunables *params.Route, stream *random.Stream) *migrate.Ledger {
	r := &router{l: l, shard: l.Whole(stream), blockers: migrate.NewBlockers(l), params: tunables, random: stream, siblings: siblings}
	for k := range l.Problem.Instances {
		if i := model.InstanceID(k); l.Route(i).Unscheduled() {
			r.unscheduled = append(r.unscheduled, i)
		}
	}
	sizes := l.Problem.AppShares()
	slices.SortStableFunc(r.unscheduled, func(a, b model.InstanceID) int { return cmp.Compare(sizes[r.app(b)], sizes[r.app(a)]) })
	r.shard.ParkTries = 0 // most instances have a direct route
	r.unscheduled = slices.DeleteFunc(r.unscheduled, r.move)

	r.shard.ParkTries = r.params.ParkTries
	patience := r.params.Patience + r.params.PatiencePerInstance*len(l.Problem.Instances)
	for shortest, stuck := len(r.unscheduled), 0; len(r.unscheduled) > 0 && stuck < patience && tries > 0 && ctx.Err() == nil; stuck++ {
		tries--
		r.scheduleOne()
		if len(r.unscheduled) < shortest {
			shortest, stuck = len(r.unscheduled), 0
		}
	}
	for _, i := range r.unscheduled {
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

// scheduleOne tries to route a random unscheduled instance, displacing others if need be.
func (r *router) scheduleOne() {
	k, last := r.random.Below(len(r.unscheduled)), len(r.unscheduled)-1
	i := r.unscheduled[k]
	r.unscheduled[k], r.unscheduled = r.unscheduled[last], r.unscheduled[:last]
	if !r.l.Route(i).Unscheduled() {
		return
	}
	for _, try := range []func(model.InstanceID) bool{r.move, r.swapTargets, r.displace} {
		scheduled := try(i)
		if scheduled {
			return
		}
	}
	r.unscheduled = append(r.unscheduled, i)
}

func (r *router) swapTargets(i model.InstanceID) bool {
	siblings := r.siblings[r.app(i)]
	for range min(r.params.SwapTries, len(siblings)-1) {
		j := siblings[r.random.Below(len(siblings))]
		mine, theirs := r.l.Route(i).To, r.l.Route(j).To
		if mine == theirs {
			continue
		}
		if r.shard.Move(migrate.Transfer{Instance: i, To: theirs}, migrate.Transfer{Instance: j, To: mine}) {
			return true
		}
	}
	return false
}

// displace unschedules the blockers of the route whose blockers have the least total conflict weight. An instance's
// weight grows each time that it must displace others, so those that are hard to route end up keeping their routes.
func (r *router) displace(i model.InstanceID) bool {
	r.blockers.ConflictWeights[i]++
	var victims []model.InstanceID
	least := math.Inf(1)
	for _, route := range r.routes(i) {
		blockers, possible := r.blockers.Of(i, route)
		weight := r.random.Float()
		for _, j := range blockers {
			weight += float64(r.blockers.ConflictWeights[j])
		}
		if possible && weight < least {
			victims, least = blockers, weight
			r.shard.TryParkingOn(route.Park)
		}
	}
	for _, j := range victims {
		r.shard.Unschedule(j)
	}
	r.unscheduled = append(r.unscheduled, victims...)
	return r.move(i)
}

// routes lists the direct routes, and for an instance with a high conflict weight, some random ones that park.
func (r *router) routes(i model.InstanceID) []migrate.Route {
	var routes []migrate.Route
	to, rounds := r.l.Route(i).To, int8(r.l.Rounds())
	for round := range rounds {
		routes = append(routes, migrate.Route{To: to, Park: model.NoMachine, Leave: round, Arrive: round})
	}
	for range min(r.blockers.ConflictWeights[i]/r.params.ParkAfter, r.params.ParkTries) {
		if route, possible := r.l.DrawParking(i, r.random); possible {
			routes = append(routes, route)
		}
	}
	return routes
}
