package yarn_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"place/internal/router"
	"place/internal/router/yarn"
	"place/internal/router/yarn/yarntest"
)

var cluster = yarntest.Cluster{TotalGB: 1000, AvailableGB: 400, PendingGB: 7, Queues: []yarntest.Queue{
	{Name: "etl", Guaranteed: 50, Max: 60, Used: 50, Children: []yarntest.Queue{
		{Name: "hourly", Guaranteed: 10, Max: 60, Used: 40}, {Name: "daily", Guaranteed: 40, Max: 60, Used: 10},
	}},
	{Name: "old", Guaranteed: 10, Max: 10, Stopped: true, Children: []yarntest.Queue{{Name: "jobs", Guaranteed: 10, Max: 10}}},
	{Name: "default", Guaranteed: 40, Max: 100, Used: 10},
}}

func manager(t *testing.T, fault http.HandlerFunc) *yarntest.Manager {
	m := yarntest.Start(cluster)
	m.Fail(fault)
	t.Cleanup(m.Close)
	return m
}

func source(managers ...*yarntest.Manager) *yarn.Source {
	var urls []string
	for _, m := range managers {
		urls = append(urls, m.URL)
	}
	return yarn.New(urls, time.Minute, false)
}

// replacing answers one resource with a fixed text.
func replacing(resource, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, resource) {
			yarntest.Reply(http.StatusOK, body)(w, r)
		} else {
			cluster.ServeHTTP(w, r)
		}
	}
}

func inQueue(s *router.Snapshot, queue string) (router.Choice, error) {
	r := router.New(1, router.Ages{})
	r.Update(0, s)
	return r.Route(router.InQueue, router.Job{Queue: queue}, s.Taken)
}

func gb(amount float64) router.Resources { return router.Resources{amount, 1024 * amount} }

func TestReadsMetricsAndNestedQueues(t *testing.T) {
	m := manager(t, nil)
	s, err := source(m).Poll(t.Context())
	require.NoError(t, err)
	assert.Equal(t, router.Pool{Total: gb(1000), Available: gb(400), Pending: gb(7)}, s.Pool)
	assert.Equal(t, m.URL, s.Address)
	assert.Equal(t, []string{"root.etl.hourly", "root.etl.daily", "root.old.jobs", "root.default"}, s.Queues.Paths())
	for queue, free := range map[string]float64{"daily": 100, "hourly": 100 / 4, "default": 300 + 100/4} {
		choice, err := inQueue(s, queue)
		require.NoError(t, err)
		assert.Equal(t, gb(free), choice.Free, queue)
	}
	_, err = inQueue(s, "jobs")
	assert.ErrorIs(t, err, router.ErrClosed)
}

func TestReadsOtherVersionsOfTheQueues(t *testing.T) {
	const shares = `"queueName": "default", "absoluteCapacity": 20, "absoluteMaxCapacity": 20, `
	for name, queues := range map[string]string{
		"no resourcesUsed": `[{` + shares + `"absoluteUsedCapacity": 5}]`,
		"no array":         `{` + shares + `"resourcesUsed": {"memory": 51200, "vCores": 50}}`,
		"node labels": `[{` + shares + `"resourcesUsed": {"memory": 999999, "vCores": 999}, "resources": {"resourceUsagesByPartition": [
			{"partitionName": "", "used": {"memory": 51200, "vCores": 50}}, {"partitionName": "gpu", "used": {"memory": 948799, "vCores": 949}}]}},
			{"queueName": "users", "queueType": "parent", "absoluteCapacity": 80, "absoluteMaxCapacity": 80, "queues": {}}]`,
	} {
		reply := `{"scheduler": {"schedulerInfo": {"type": "capacityScheduler", "queues": {"queue": ` + queues + `}}}}`
		s, err := source(manager(t, replacing("scheduler", reply))).Poll(t.Context())
		require.NoError(t, err, name)
		choice, err := inQueue(s, "")
		require.NoError(t, err, name)
		assert.Equal(t, []any{gb(150), []string{"root.default"}}, []any{choice.Free, s.Queues.Paths()}, name)
	}
}

func TestCoresDoNotCountWhereTheyAreNotScheduled(t *testing.T) {
	const memory = `"totalMB": 1024000, "availableMB": 409600`
	for _, source := range []*yarn.Source{
		yarn.New([]string{manager(t, nil).URL + "/"}, time.Minute, true),
		source(manager(t, replacing("metrics", `{"clusterMetrics": {`+memory+`}}`))),
		source(manager(t, replacing("metrics", `{"clusterMetrics": {`+memory+`, "totalVirtualCores": 80, "availableVirtualCores": -300}}`))),
	} {
		s, err := source.Poll(t.Context())
		require.NoError(t, err)
		choice, err := inQueue(s, "daily")
		require.NoError(t, err)
		assert.Equal(t, []any{router.Resources{0, 409600}, router.Resources{0, 102400}}, []any{s.Free(), choice.Free})
	}
}

var faults = map[string]http.HandlerFunc{
	"EOF":                 yarntest.Drop,
	"status 500":          yarntest.Reply(http.StatusInternalServerError, "<html>"),
	"without a login":     yarntest.Reply(http.StatusUnauthorized, ""),
	"knows of no active":  yarntest.Reply(http.StatusTemporaryRedirect, "none is active"),
	`not JSON: "standby`:  yarntest.Reply(http.StatusOK, "standby, in plain text"),
	`not JSON: "{`:        yarntest.Reply(http.StatusOK, `{"clusterMetrics": {"totalMB": 10`),
	"no clusterMetrics":   yarntest.Reply(http.StatusOK, `{"clusterMetrics": {"totalMB": 10}}`),
	"cannot unmarshal":    yarntest.Reply(http.StatusOK, `{"clusterMetrics": {"totalMB": "many", "availableMB": 1}}`),
	"more available than": yarntest.Reply(http.StatusOK, `{"clusterMetrics": {"totalMB": 1, "availableMB": 2}}`),
}

func TestAFaultyManagerGivesNoSnapshotAndIsPassedOver(t *testing.T) {
	for cause, fault := range faults {
		faulty, active := manager(t, fault), manager(t, nil)
		s, err := source(faulty).Poll(t.Context())
		assert.Nil(t, s, cause)
		assert.ErrorContains(t, err, faulty.URL+"/ws/v1/cluster/metrics: ")
		assert.ErrorContains(t, err, cause)

		s, err = source(faulty, active).Poll(t.Context())
		require.NoError(t, err)
		assert.Equal(t, active.URL, s.Address)
	}
}

func TestAManagerThatIsDownSlowOrEndless(t *testing.T) {
	down := manager(t, nil)
	down.Close()
	_, err := yarn.New([]string{down.URL, manager(t, yarntest.Hang).URL}, 200*time.Millisecond, false).Poll(t.Context())
	assert.ErrorContains(t, err, down.URL)
	assert.ErrorContains(t, err, "Timeout")
	for cause, body := range map[string]string{
		"is above the limit of 64 MiB":      `{"a": [` + strings.Repeat(`"`+strings.Repeat("a", 1021)+`",`, 64<<10),
		"string or a gap above the limit":   `{"a": "` + strings.Repeat("a", 3<<20),
		"or a gap above the limit of 1 MiB": strings.Repeat(" ", 64<<20),
	} {
		_, err = source(manager(t, yarntest.Reply(http.StatusOK, body))).Poll(t.Context())
		assert.ErrorContains(t, err, cause)
	}
}

func TestFollowsAFailoverButNoRedirectToAnUnlistedAddress(t *testing.T) {
	first, unlisted := manager(t, nil), manager(t, nil)
	second := manager(t, yarntest.StandbyFor(first.URL))
	pair := source(second, first)
	active := func() string {
		s, err := pair.Poll(t.Context())
		require.NoError(t, err)
		return s.Address
	}
	assert.Equal(t, []string{first.URL, first.URL}, []string{active(), active()})
	assert.Equal(t, 1, second.Requests(), "the active one is asked first")

	first.Fail(yarntest.StandbyFor(second.URL))
	second.Fail(nil)
	assert.Equal(t, second.URL, active())

	second.Fail(yarntest.StandbyFor(unlisted.URL))
	_, err := pair.Poll(t.Context())
	assert.ErrorContains(t, err, strings.TrimPrefix(unlisted.URL, "http://"))
	assert.Zero(t, unlisted.Requests())
}

func TestQueuesThatCannotBeReadLeaveTheLastOnes(t *testing.T) {
	for cause, reply := range map[string]string{
		"fairScheduler": `{"scheduler": {"schedulerInfo": {"type": "fairScheduler", "rootQueue": {"queueName": "root"}}}}`,
		"no queues":     `{"scheduler": {"schedulerInfo": {"type": "capacityScheduler"}}}`,
		"lacks":         `{"scheduler": {"schedulerInfo": {"type": "capacityScheduler", "queues": {"queue": [{"queueName": "a"}]}}}}`,
		"not JSON":      `<scheduler/>`,
	} {
		m := manager(t, nil)
		source := source(m)
		whole, err := source.Poll(t.Context())
		require.NoError(t, err)
		m.Fail(replacing("scheduler", reply))
		partial, err := source.Poll(t.Context())
		assert.ErrorContains(t, err, cause)
		assert.Equal(t, whole.Pool, partial.Pool)
		assert.Same(t, whole.Queues, partial.Queues)
	}
}
