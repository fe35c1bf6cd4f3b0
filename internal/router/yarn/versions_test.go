package yarn_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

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
		s := poll(t, allocated(0, 0), queue("users", `"queues": `+none), queue("teams", children(queue("etl", `"queues": `+none))), queue("default"))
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
	assert.Equal(t, gb(0), poll(t, full+`, "pendingMB": 0`, queues...).Free(), "the cluster's own figure comes first")
}
