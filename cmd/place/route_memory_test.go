package main

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"place/internal/router/yarn/yarntest"
)

// largeReply has about 19 KiB for each queue, nearly all of it figures that the router has no use for.
func largeReply(queues int) string {
	const unit = `{"attributes":{},"maximumAllocation":9223372036854775807,"minimumAllocation":0,"name":"vcores","resourceType":"COUNTABLE","units":"","value":0}`
	const user = `{"username":"u","resourcesUsed":{"memory":0,"vCores":0,"resourceInformations":{"resourceInformation":[` + unit + `,` + unit + `]}}}`
	users := strings.Repeat(user+",", 49) + user
	var all []string
	for k := range queues {
		all = append(all, fmt.Sprintf(`{"type":"capacitySchedulerLeafQueueInfo","queueName":"q%d","absoluteCapacity":0.1,"absoluteMaxCapacity":100,"users":{"user":[%s]}}`, k, users))
	}
	return `{"scheduler":{"schedulerInfo":{"type":"capacityScheduler","queues":{"queue":[
		{"queueName":"teams","absoluteCapacity":100,"absoluteMaxCapacity":100,"queues":{"queue":[` + strings.Join(all, ",") + `]}}]}}}}`
}

func TestEightLargeRepliesFitInThePodsMemory(t *testing.T) {
	if !exists("/proc/self/status") {
		t.Skip("only Linux tells a running process's peak memory")
	}
	const clusters = 8
	reply, cluster, config := []byte(largeReply(1010)), yarntest.Cluster{TotalGB: 100, AvailableGB: 20}, "timeout = '10m'\n"
	require.Greater(t, len(reply), 19<<20)
	for k := range clusters {
		manager := yarntest.Start(cluster)
		defer manager.Close()
		manager.Fail(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasSuffix(r.URL.Path, "scheduler") {
				_, _ = w.Write(reply)
			} else {
				cluster.ServeHTTP(w, r)
			}
		})
		config += fmt.Sprintf("clusters.c%d.yarn = [%q]\n", k, manager.URL)
	}
	r := startReplica(t, folder{"router.toml": config}.write(t))
	t.Cleanup(func() { _ = r.Wait() }) // the test's context has killed it
	r.await(t, "/v1/clusters", fmt.Sprintf(`("root.teams.q1009".*){%d}`, clusters))

	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", r.Process.Pid))
	require.NoError(t, err)
	peakKiB, err := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]))
	require.NoError(t, err)
	t.Logf("%d replies of %d KiB took the router to %d MiB", clusters, len(reply)>>10, peakKiB>>10)
	assert.Less(t, peakKiB<<10, clusters*len(reply), "less than the replies themselves, and so under a third of the pod's limit")
}
