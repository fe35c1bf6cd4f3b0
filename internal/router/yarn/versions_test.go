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

// queue has no limit in percent, unless one of the members gives it.
func queue(name string, members ...string) string {
	all := strings.Join(append(members, `"queueName": "`+name+`"`), ", ")
	for _, percent := range []string{"absoluteCapacity", "absoluteMaxCapacity"} {
		if !strings.Contains(all, `"`+percent+`":`) || strings.Contains(all, `"queues"`) {
			all += `, "` + percent + `": 100`
		}
	}
	return "{" + all + "}"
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
