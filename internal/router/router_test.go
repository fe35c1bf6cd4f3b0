package router_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"place/internal/proptest"
	"place/internal/router"
)

var now = time.Unix(1_000_000, 0)

func both(amount float64) router.Resources { return router.Resources{amount, amount} }

func pool(free, total float64) router.Pool {
	return router.Pool{Total: both(total), Available: both(free)}
}

func seen(pool router.Pool) *router.Snapshot { return &router.Snapshot{Pool: pool, Taken: now} }

func over(snapshots ...*router.Snapshot) *router.Router {
	r := router.New(len(snapshots), router.Ages{Max: time.Minute, Poll: 10 * time.Second})
	for k, s := range snapshots {
		if s != nil {
			r.Update(k, s)
		}
	}
	return r
}

func route(t require.TestingT, r *router.Router, policy router.Policy, job router.Job) router.Choice {
	choice, err := r.Route(policy, job, now)
	require.NoError(t, err)
	return choice
}

func burst(t require.TestingT, r *router.Router, policy router.Policy, job router.Job, jobs int) map[int]int {
	counts := map[int]int{}
	for range jobs {
		counts[route(t, r, policy, job).Cluster]++
	}
	return counts
}

func TestAbsolutePicksMostRoomAndRelativeTheHighestFraction(t *testing.T) {
	a, b := seen(pool(20, 100)), seen(pool(30, 200))
	absolute, relative := route(t, over(a, b), router.Absolute, router.Job{}), route(t, over(a, b), router.Relative, router.Job{})
	assert.Equal(t, []int{1, 0}, []int{absolute.Cluster, relative.Cluster})
	assert.InDelta(t, 0.1, absolute.Score, 1e-9)
	assert.InDelta(t, 0.2, relative.Score, 1e-9)
}

func TestTheResourceThatRunsOutFirstDecides(t *testing.T) {
	fewCores := seen(router.Pool{Total: both(100), Available: router.Resources{10, 90}})
	littleMemory := seen(router.Pool{Total: both(100), Available: router.Resources{80, 20}})
	choice := route(t, over(fewCores, littleMemory), router.Absolute, router.Job{})
	assert.Equal(t, []any{1, router.Memory}, []any{choice.Cluster, choice.Dominant})
	assert.Zero(t, route(t, over(fewCores, littleMemory), router.Absolute, router.Job{Size: router.Resources{1, 8}}).Cluster)
}

func TestAPoolWithoutCoresGoesByMemory(t *testing.T) {
	memoryOnly := seen(router.Pool{Total: router.Resources{0, 100}, Available: router.Resources{0, 50}})
	assert.Equal(t, 1, route(t, over(seen(pool(40, 100)), memoryOnly), router.Absolute, router.Job{Size: both(1)}).Cluster)
}

func TestWaitingWorkCountsOnlyInAFullCluster(t *testing.T) {
	waiting := func(free, total, pending float64) *router.Snapshot {
		return seen(router.Pool{Total: both(total), Available: both(free), Pending: both(pending)})
	}
	assert.Equal(t, 1, route(t, over(waiting(2, 100, 50), waiting(0, 1000, 100)), router.Absolute, router.Job{}).Cluster, "the shorter wait")
	assert.Equal(t, 1, route(t, over(waiting(20, 100, 0), waiting(50, 100, 900)), router.Absolute, router.Job{}).Cluster, "a queue's limit holds it back")
}

func TestAFirstJobGoesToTheBestCluster(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		var snapshots []*router.Snapshot
		most, highest := 0.0, 0.0
		for range rapid.IntRange(1, 6).Draw(t, "clusters") {
			total := rapid.IntRange(1, 10_000).Draw(t, "total")
			free := float64(rapid.IntRange(0, total).Draw(t, "free"))
			snapshots, most, highest = append(snapshots, seen(pool(free, float64(total)))), max(most, free), max(highest, free/float64(total))
		}
		assert.InDelta(t, most, route(t, over(snapshots...), router.Absolute, router.Job{}).Free[router.Memory], 1e-9)
		assert.InDelta(t, highest, route(t, over(snapshots...), router.Relative, router.Job{}).Score, 1e-9)
	})
}

func TestABurstIsSpreadByFreeCapacity(t *testing.T) {
	for _, policy := range router.Policies() {
		for _, size := range []float64{0, 0.001, 50} {
			counts := burst(t, over(seen(pool(2000, 10_000)), seen(pool(4000, 10_000))), policy, router.Job{Size: both(size)}, 90)
			assert.InDelta(t, 30, counts[0], 4, "%s, size %v", policy, size)
		}
		assert.Len(t, burst(t, over(seen(pool(0, 100)), seen(pool(0.5, 100)), seen(pool(0, 100))), policy, router.Job{}, 10), 3, "all are full")
		assert.Len(t, burst(t, over(seen(pool(0, 100)), seen(pool(80, 100))), policy, router.Job{}, 100), 1, "one is")
		for _, free := range []float64{0, 0.2} {
			counts := burst(t, over(seen(pool(free*100, 100)), seen(pool(free*900, 900))), policy, router.Job{}, 200)
			assert.InDelta(t, 20, counts[0], 4, "%s, with %v free", policy, free)
		}
	}
}

func TestSentJobsCountUntilASnapshotCanShowThem(t *testing.T) {
	r, job := over(seen(pool(80, 100))), router.Job{Size: both(10)}
	route(t, r, router.Absolute, job)
	assert.Equal(t, both(70), route(t, r, router.Absolute, job).Free)
	r.Update(0, seen(pool(75, 100)))
	assert.Equal(t, both(75), route(t, r, router.Absolute, router.Job{Size: both(1e12)}).Free)

	r.Update(0, &router.Snapshot{Pool: pool(75, 100), Taken: now.Add(time.Hour), Unseen: &router.Unseen{Time: time.Hour, Size: both(2)}})
	choice := route(t, r, router.Absolute, router.Job{})
	assert.Zero(t, choice.Sent)
	assert.InDelta(t, 75-100/math.E, choice.Free[router.Cores], 1e-9)
	assert.InDelta(t, 73-100/math.E, route(t, r, router.Absolute, job).Free[router.Cores], 1e-9)
}

func TestAStaleClusterIsPassedOverWhileAFresherOneExists(t *testing.T) {
	for _, c := range []struct {
		roomy, tight time.Duration
		want         int
		stale        bool
	}{{60, 0, 0, false}, {61, 60, 1, false}, {200, 100, 1, true}, {105, 100, 0, true}} {
		roomy, tight := seen(pool(90, 100)), seen(pool(10, 100))
		roomy.Taken, tight.Taken = now.Add(-c.roomy*time.Second), now.Add(-c.tight*time.Second)
		choice := route(t, over(roomy, tight), router.Absolute, router.Job{})
		assert.Equal(t, []any{c.want, c.stale, []time.Duration{c.roomy, c.tight}[c.want] * time.Second}, []any{choice.Cluster, choice.Stale, choice.Age}, c)
	}
}

func withQueues(cluster router.Pool, leaves ...*router.Queue) *router.Snapshot {
	return &router.Snapshot{Pool: cluster, Taken: now, Queues: router.NewQueues(now, leaves)}
}

func TestAQueueHasWhatAllAboveItAllow(t *testing.T) {
	free := func(cluster router.Pool, q *router.Queue) float64 {
		q.Path = "root.default"
		return route(t, over(withQueues(cluster, q)), router.InQueue, router.Job{}).Free[router.Memory]
	}
	assert.InDelta(t, 30, free(pool(80, 100), &router.Queue{Pool: pool(30, 40), Owed: both(30)}), 0)
	assert.InDelta(t, 20, free(pool(20, 100), &router.Queue{Pool: pool(30, 40), Owed: both(30)}), 0)
	assert.InDelta(t, 15, free(pool(80, 100), &router.Queue{Pool: pool(30, 40), Owed: both(30), Parent: &router.Queue{Pool: pool(15, 50)}}), 0)
	assert.InDelta(t, 10+20.0/4, free(pool(80, 100), &router.Queue{Pool: pool(30, 40), Owed: both(10)}), 0, "borrowed")
}

func TestABurstOverManyQueuesIsSpread(t *testing.T) {
	cluster := func(free float64) *router.Snapshot {
		var leaves []*router.Queue
		for q := range 20 {
			leaves = append(leaves, &router.Queue{Pool: pool(100, 100), Path: fmt.Sprint("root.", q)})
		}
		return withQueues(pool(free, 100), leaves...)
	}
	r, first := over(cluster(50), cluster(49)), 0
	for q := range 20 {
		first += 1 - route(t, r, router.InQueue, router.Job{Queue: fmt.Sprint(q)}).Cluster
	}
	assert.InDelta(t, 10, first, 2)
}

func TestOtherQueuesBacklogsDoNotCountWhereTheyCannotDelay(t *testing.T) {
	waiting := func(free, total, pending float64) router.Pool {
		return router.Pool{Total: both(total), Available: both(free), Pending: both(pending)}
	}
	owed := withQueues(waiting(0, 100, 50), &router.Queue{Pool: pool(100, 100), Owed: both(50), Path: "root.default"})
	used := withQueues(waiting(0, 100, 20), &router.Queue{Pool: waiting(50, 100, 20), Path: "root.default"})
	assert.Equal(t, 1, route(t, over(used, owed), router.InQueue, router.Job{}).Cluster)

	capped := withQueues(waiting(9, 100, 20), &router.Queue{Pool: waiting(0, 10, 20), Path: "root.capped"})
	assert.Equal(t, both(9), capped.Free())
	assert.Equal(t, both(-15), withQueues(waiting(5, 100, 20), &router.Queue{Pool: waiting(0, 100, 20)}).Free(), "no limit of its own")
	assert.Equal(t, both(-19), withQueues(waiting(1, 100, 20), &router.Queue{Pool: waiting(0, 10, 20)}).Free(), "the cluster is as full")
}

func TestQueuesGoByPathOrByAUniqueName(t *testing.T) {
	var leaves []*router.Queue
	for _, path := range []string{"root.a.x", "root.b.x", "root.c.x", "root.a.y", "root.z", "root.a.z"} {
		leaves = append(leaves, &router.Queue{Pool: pool(1, 2), Path: path})
	}
	r := over(withQueues(pool(1, 2), leaves...))
	for name, path := range map[string]string{"root.b.x": "root.b.x", "a.x": "root.a.x", "y": "root.a.y", "z": "root.z"} {
		assert.Equal(t, path, route(t, r, router.InQueue, router.Job{Queue: name}).Queue.Path)
	}
	for _, name := range []string{"x", "a", "root", ""} {
		_, err := r.Route(router.InQueue, router.Job{Queue: name}, now)
		assert.ErrorIs(t, err, router.ErrUnknownQueue, name)
	}
}

func TestRefusals(t *testing.T) {
	unread := &router.Snapshot{Pool: pool(1, 2), Taken: now, Queues: &router.Queues{}}
	stopped := withQueues(pool(90, 100), &router.Queue{Pool: pool(90, 100), Path: "root.default", Stopped: true})
	for want, r := range map[error]*router.Router{
		router.ErrNoSnapshot: over(nil, nil), router.ErrNoQueues: over(nil, unread),
		router.ErrUnknownQueue: over(unread, withQueues(pool(1, 2))), router.ErrClosed: over(seen(pool(0, 0)), stopped, unread),
	} {
		_, err := r.Route(router.InQueue, router.Job{}, now)
		assert.ErrorIs(t, err, want)
	}
	assert.Equal(t, 1, route(t, over(stopped, unread), router.Absolute, router.Job{}).Cluster)
}
