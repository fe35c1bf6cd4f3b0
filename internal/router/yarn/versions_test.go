package yarn_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"place/internal/router"
	"place/internal/router/yarn/yarntest"
)

// replies answers with these members of clusterMetrics, and these queues below the root. With no queues, it has the fair scheduler.
func replies(metrics string, queues ...string) http.HandlerFunc {
	scheduler := `"type": "fairScheduler"`
	if len(queues) > 0 {
		scheduler = `"type": "capacityScheduler", ` + children(queues...)
	}
	return func(w http.ResponseWriter, r *http.Request) {
		body := `{"clusterMetrics": {` + metrics + `}}`
		if strings.HasSuffix(r.URL.Path, "scheduler") {
			body = `{"scheduler": {"schedulerInfo": {` + scheduler + `}}}`
		}
		yarntest.Reply(http.StatusOK, body)(w, r)
	}
}

func poll(t *testing.T, metrics string, queues ...string) *router.Snapshot {
	s, err := source(manager(t, replies(metrics, queues...))).Poll(t.Context())
	require.Equal(t, len(queues) > 0, err == nil, err)
	return s
}

// allocated is the metrics of 1000 cores and 1000 GB as Hadoop 3 gives them: what is available stops at 0, and the total is a sum.
func allocated(cores, gb int) string {
	return fmt.Sprintf(`"allocatedVirtualCores": %d, "availableVirtualCores": %d, "totalVirtualCores": %d, "allocatedMB": %d, "availableMB": %d, "totalMB": 1024000`,
		cores, max(0, 1000-cores), max(1000, cores), 1024*gb, 1024*(1000-gb))
}

func amount(name string, cores, gb int) string {
	return fmt.Sprintf(`%q: {"vCores": %d, "memory": %d}`, name, cores, 1024*gb)
}

// queue is guaranteed half of the cluster and may use all, in percent. Effective limits among its members may say otherwise.
func queue(name string, members ...string) string {
	return "{" + strings.Join(append(members, `"queueName": "`+name+`", "absoluteCapacity": 50, "absoluteMaxCapacity": 100`), ", ") + "}"
}

func children(queues ...string) string {
	return `"queues": {"queue": [` + strings.Join(queues, ", ") + `]}`
}

func TestAParentWithoutChildrenTakesNoJobs(t *testing.T) {
	for _, none := range []string{`{}`, `null`, `""`, `{"queue": []}`} {
		s := poll(t, allocated(0, 0), queue("users", `"queues": `+none), queue("teams", children(queue("etl", `"queues": `+none))), queue("pool", `"queueType": "parent"`), queue("default"))
		assert.Equal(t, []string{"root.default"}, s.Queues.Paths(), none)
		_, err := inQueue(s, "users")
		assert.ErrorIs(t, err, router.ErrUnknownQueue, none)
	}
}

func using(cores, gb, pendingCores, pendingGB int) string {
	return `"resources": {"resourceUsagesByPartition": [{"partitionName": "", ` + amount("used", cores, gb) + ", " + amount("pending", pendingCores, pendingGB) + `}]}`
}

func TestAQueueHasItsLimitsInEachResource(t *testing.T) {
	// The percentages are those of the larger share, which here is memory's.
	guarantee := amount("minEffectiveCapacity", 50, 500)
	limits := guarantee + ", " + amount("maxEffectiveCapacity", 110, 1000)
	for name, c := range map[string]struct {
		queue string
		free  router.Resources
	}{
		"at its cap":         {queue("etl", limits, using(110, 200, 0, 0)), router.Resources{0, 1024 * (300 + 500/4)}},
		"below its minimum":  {queue("etl", limits, using(10, 200, 0, 0)), router.Resources{40 + 60/4, 1024 * (300 + 500/4)}},
		"its parent's cap":   {queue("all", limits, using(110, 200, 0, 0), children(queue("etl", guarantee, using(110, 200, 0, 0)))), router.Resources{0, 1024 * (300 + 500/4)}},
		"no limit for cores": {queue("etl", amount("maxEffectiveCapacity", 0, 300), using(110, 200, 0, 0)), router.Resources{390 + 500/4, 1024 * 100}},
	} {
		choice, err := inQueue(poll(t, allocated(110, 200), c.queue), "etl")
		require.NoError(t, err, name)
		assert.Equal(t, c.free, choice.Free, name)
	}

	held := poll(t, allocated(500, 920)+`, "pendingVirtualCores": 900, "pendingMB": 921600`, queue("etl", limits, using(110, 200, 900, 900)))
	assert.Equal(t, router.Resources{500, 1024 * 80}, held.Free(), "work that a limit on cores holds back is no backlog of the cluster")
}

func TestABacklogIsSeenWithoutPendingMB(t *testing.T) {
	full := allocated(1000, 1000) + `, "containersAllocated": 500, "containersPending": 10`
	queues := []string{queue("teams", using(600, 600, 70, 70), children(queue("a", using(600, 600, 30, 30)), queue("b", using(0, 0, 40, 40)))), queue("c", using(400, 400, 5, 5))}
	assert.Equal(t, gb(-75), poll(t, full, queues...).Free(), "by the queues")
	assert.Equal(t, gb(-20), poll(t, full).Free(), "by the containers, under another scheduler")
	assert.Equal(t, gb(-20), poll(t, full, queue("default", amount("resourcesUsed", 1000, 1000))).Free(), "by the containers, if the queues do not say")
	assert.Equal(t, gb(0), poll(t, full, queue("default", using(1000, 1000, 0, 0))).Free(), "by the queues, if they say that nothing waits")
	assert.Equal(t, gb(0), poll(t, full+`, "pendingMB": 0`, queues...).Free(), "the cluster's own figure comes first")
}

// measured is a queue whose used percentage is as its cluster's calculator has it.
func measured(name string, cores, gb int, percent float64) string {
	return queue(name, using(cores, gb, 0, 0), fmt.Sprint(`"absoluteUsedCapacity": `, percent))
}

func TestAMemoryOnlyClusterIsToldFromOneThatIsOutOfCores(t *testing.T) {
	registered := ", " + amount("totalClusterResourcesAcrossPartition", 1000, 1000)
	var small []string
	for k := range 100 {
		small = append(small, measured(fmt.Sprint("q", k), 9, 3, 0.3))
	}
	limited := func(cores, gb int) string {
		return queue("all", children(queue("etl", amount("maxEffectiveCapacity", 10, 200), using(cores, gb, 0, 0))))
	}
	masters := func(cores, gb int) string {
		return queue("all", children(queue("etl", amount("AMResourceLimit", cores, gb))))
	}
	for name, c := range map[string]struct {
		snapshot   *router.Snapshot
		memoryOnly bool
	}{
		"more cores allocated than registered": {poll(t, allocated(1500, 300)+registered), true},
		"all cores allocated":                  {poll(t, allocated(1000, 300)+registered), false},
		"measured by memory, past the cores":   {poll(t, allocated(1500, 300), measured("a", 1500, 300, 30)), true},
		"measured by memory, within the cores": {poll(t, allocated(950, 300)+registered, measured("a", 950, 300, 30)), true},
		"measured by memory, in small queues":  {poll(t, allocated(900, 300), small...), true},
		"measured by cores":                    {poll(t, allocated(1000, 300)+registered, measured("a", 1000, 300, 100)), false},
		"measured by each queue's larger part": {poll(t, allocated(700, 600), measured("a", 600, 100, 60), measured("b", 100, 500, 50)), false},
		"a limit on cores was lowered":         {poll(t, allocated(100, 200), limited(100, 200)), false},
		"idle, with one core for masters":      {poll(t, allocated(0, 0), masters(1, 100)), true},
		"idle, with a share for masters":       {poll(t, allocated(0, 0), masters(100, 100)), false},
		"idle, with a share of one core":       {poll(t, allocated(0, 0), masters(1, 1)), false},
		"idle, with a share in one queue":      {poll(t, allocated(0, 0), masters(1, 100), masters(2, 2)), false},
	} {
		assert.Equal(t, c.memoryOnly, c.snapshot.Total[router.Cores] == 0, name)
	}
}

func TestAMemoryOnlyClusterGetsJobsByItsMemory(t *testing.T) {
	m := manager(t, replies(allocated(1500, 300), measured("default", 1500, 300, 30)))
	roomy, nearlyFull := source(m), poll(t, allocated(990, 990), measured("default", 990, 990, 99))
	for _, queuesFail := range []bool{false, true} {
		if queuesFail {
			m.Fail(replies(allocated(1500, 300)))
		}
		s, err := roomy.Poll(t.Context())
		require.Equal(t, queuesFail, err != nil)
		for _, policy := range router.Policies() {
			r, jobs := router.New(2, router.Ages{Max: time.Hour}), [2]int{}
			r.Update(0, s)
			r.Update(1, nearlyFull)
			for range 100 {
				choice, err := r.Route(policy, router.Job{}, s.Taken)
				require.NoError(t, err)
				jobs[choice.Cluster]++
			}
			assert.Zero(t, jobs[1], policy)
		}
	}
}

func TestTheCalculatorIsRememberedUntilAReplyShowsAnother(t *testing.T) {
	m := manager(t, nil)
	s := source(m)
	for _, step := range []struct {
		cores, gb  int
		percent    float64
		memoryOnly bool
	}{{0, 0, 0, false}, {600, 300, 30, true}, {0, 0, 0, true}, {600, 300, 60, false}, {0, 0, 0, false}} {
		m.Fail(replies(allocated(step.cores, step.gb), measured("default", step.cores, step.gb, step.percent)))
		snapshot, err := s.Poll(t.Context())
		require.NoError(t, err)
		assert.Equal(t, step.memoryOnly, snapshot.Total[router.Cores] == 0, step)
	}
}
