package simulate

import (
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"place/internal/dispatch"
)

const length = 100 * time.Millisecond

func uniform(workers, tasks, jobs int) *Options {
	return &Options{Slots: slices.Repeat([]int{4}, workers), Tasks: tasks, Length: length, Ratio: 2, RoundTrip: time.Millisecond, Jobs: jobs, Seed: 1}
}

func medians(t *testing.T, o *Options, load float64) (medians []float64) {
	results, err := o.Run(load)
	require.NoError(t, err)
	for _, r := range results {
		medians = append(medians, r.Median)
	}
	return medians
}

func TestEachMethodBeatsTheOneBefore(t *testing.T) {
	o := uniform(300, 20, 2000)
	got := medians(t, o, 0.8)
	assert.IsDecreasing(t, got)
	assert.Equal(t, got, medians(t, o, 0.8))
}

func TestAnEmptyClusterAddsOnlyTheMessages(t *testing.T) {
	o := uniform(100, 3, 100)
	o.Fixed = true
	assert.Equal(t, []float64{100.5, 101.5, 101.5, 101.5, 101.5, 101.5, 100}, medians(t, o, 0.01))
}

// One slot with tasks of one is the queue M/M/1, whose response time is exponential with mean 1/(μ − λ).
func TestOneSlotIsATextbookQueue(t *testing.T) {
	o := &Options{Slots: []int{1}, Tasks: 1, Length: length, Ratio: 1, Jobs: 40_000, Seed: 1}
	for _, median := range medians(t, o, 0.5) {
		assert.InEpsilon(t, 200*math.Ln2, median, 0.04)
	}
}

func TestGrowingQueuesAreMarked(t *testing.T) {
	for load, want := range map[float64]bool{0.3: false, 1.1: true} {
		results, err := uniform(10, 5, 2000).Run(load)
		require.NoError(t, err)
		for _, r := range results {
			assert.Equal(t, want, r.Growing, r)
		}
	}
	rising := make([]time.Duration, 100)
	for k := range rising {
		rising[k] = time.Duration(k) * length
	}
	assert.True(t, growing(rising))
}

// overload offers 20 workers 1.5 times what they can do from each class, within the default limits, and returns the jobs that end in a minute.
func overload(method dispatch.Method, lengths map[dispatch.Class]time.Duration, each func(c *cluster, at time.Duration)) (ended []finished) {
	o := uniform(20, 10, 1)
	var c *cluster
	c = newCluster(o.Slots, o.RoundTrip, dispatch.SchedulerOptions{Method: method, Ratio: 2, Backlog: 50},
		dispatch.WorkerOptions{Shares: map[string]float64{"a": 2}, Queue: 1000}, func(j *running) { ended = append(ended, finished{j, c.now}) })
	classes := slices.SortedFunc(maps.Keys(lengths), func(a, b dispatch.Class) int { return strings.Compare(a.User, b.User) })
	for _, a := range o.Workload(1.5).Arrivals() {
		if a.At > time.Minute {
			break
		}
		for _, class := range classes {
			_ = c.submit(job(class, a.At, lengths[class])) // many are refused
		}
		each(c, a.At)
	}
	return ended
}

type finished struct {
	*running
	at time.Duration
}

func job(class dispatch.Class, at, length time.Duration) *running {
	return &running{Arrival: Arrival{at, length}, Job: dispatch.Job{Origin: dispatch.Origin{Class: class}, Tasks: make([]dispatch.Task, 10)}}
}

func TestSharesDivideTheSlotTime(t *testing.T) {
	for method := range dispatch.Sticky + 1 {
		for _, lengthOfB := range []time.Duration{length, 3 * length} {
			used, counted := map[string]float64{}, map[*running]int{}
			count := func(j *running, at time.Duration) {
				if at > 20*time.Second {
					used[j.User] += float64(10-j.left-counted[j]) * j.Length.Seconds()
				}
				counted[j] = 10 - j.left
			}
			var last time.Duration
			for _, j := range overload(method, map[dispatch.Class]time.Duration{{User: "a"}: length, {User: "b"}: lengthOfB}, func(c *cluster, at time.Duration) {
				if at > last+time.Second/2 {
					last = at
					for _, j := range c.jobs {
						count(j, at)
					}
				}
			}) {
				count(j.running, j.at)
			}
			assert.InEpsilon(t, 2, used["a"]/used["b"], 0.05, "%v %v", method, lengthOfB)
			assert.InEpsilon(t, 80*40, used["a"]+used["b"], 0.05)
		}
	}
}

func TestAUserSavesUpNothingWhileAway(t *testing.T) {
	const back = 50 * time.Second
	jobs := map[string]float64{}
	for _, j := range overload(dispatch.Sticky, map[dispatch.Class]time.Duration{{User: "a"}: length}, func(c *cluster, at time.Duration) {
		if at < time.Second || at > back {
			_ = c.submit(job(dispatch.Class{User: "b"}, at, length))
		}
	}) {
		if j.at > back {
			jobs[j.User]++
		}
	}
	assert.InEpsilon(t, 2, jobs["a"]/jobs["b"], 0.05)
}

func TestHighPriorityWaitsAtMostOneTask(t *testing.T) {
	for method := dispatch.Batch; method <= dispatch.Sticky; method++ {
		var waits []time.Duration
		var last time.Duration
		for _, j := range overload(method, map[dispatch.Class]time.Duration{{User: "a"}: length}, func(c *cluster, at time.Duration) {
			if at > last+time.Second/2 {
				last = at
				require.NoError(t, c.submit(job(dispatch.Class{User: "a", Priority: 1}, at, length)))
			}
		}) {
			if j.Priority == 1 {
				waits = append(waits, j.at-j.At-length)
			}
		}
		assert.Greater(t, len(waits), 100)
		assert.LessOrEqual(t, slices.Max(waits), length, method)
	}
}
