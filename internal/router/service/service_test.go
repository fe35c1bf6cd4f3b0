package service

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"place/internal/router/yarn/yarntest"
)

// The example clusters, with their queues.
var (
	small = yarntest.Cluster{TotalGB: 100_000, AvailableGB: 20_000, Queues: []yarntest.Queue{
		{Name: "default", Guaranteed: 70, Max: 100, Used: 70}, {Name: "etl", Guaranteed: 30, Max: 100, Used: 10},
	}}
	large = yarntest.Cluster{TotalGB: 200_000, AvailableGB: 30_000, Queues: []yarntest.Queue{
		{Name: "default", Guaranteed: 70, Max: 100, Used: 55}, {Name: "etl", Guaranteed: 30, Max: 100, Used: 30},
	}}
)

const quick = "poll = '10ms'\nmax-age = '300ms'\ntimeout = '100ms'\n"

type rig struct {
	*testing.T
	a, b *yarntest.Manager
	url  string
	api  *openapi3.T
	stop context.CancelFunc
	done chan error
}

func newRig(t *testing.T) *rig {
	r := &rig{T: t, a: yarntest.Start(small), b: yarntest.Start(large), done: make(chan error, 1)}
	t.Cleanup(r.a.Close)
	t.Cleanup(r.b.Close)
	var err error
	r.api, err = openapi3.NewLoader().LoadFromData(openAPI)
	require.NoError(t, err)
	require.NoError(t, r.api.Validate(t.Context()))
	for _, schema := range r.api.Components.Schemas { // so that a field which the file lacks is a fault
		schema.Value.WithoutAdditionalProperties()
	}
	return r
}

func (r *rig) serve(settings string, drain time.Duration) *rig {
	config, err := parseConfig("", fmt.Appendf(nil, "%s\nclusters.a.yarn = [%q]\nclusters.b = {yarn = [%q], address = 'b:8032'}", settings, r.a.URL, r.b.URL))
	require.NoError(r, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(r, err)
	var ctx context.Context
	ctx, r.stop = context.WithCancel(r.Context())
	r.url = "http://" + listener.Addr().String()
	go func() { r.done <- New(config, nil, slog.New(slog.DiscardHandler)).Serve(ctx, listener, drain) }()
	return r
}

// get checks every reply against the OpenAPI file.
func (r *rig) get(path string) (status int, body string) {
	response, err := http.Get(r.url + path)
	require.NoError(r, err)
	text, err := io.ReadAll(response.Body)
	require.NoError(r, err)
	require.NoError(r, response.Body.Close())
	route := &routers.Route{Spec: r.api, Operation: r.api.Paths.Find(response.Request.URL.Path).Get}
	require.NoError(r, openapi3filter.ValidateResponse(r.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: &openapi3filter.RequestValidationInput{Request: response.Request, Route: route},
		Status:                 response.StatusCode, Header: response.Header, Body: io.NopCloser(bytes.NewReader(text)),
		Options: &openapi3filter.Options{IncludeResponseStatus: true},
	}))
	return response.StatusCode, string(text)
}

func (r *rig) ask(query string) (a answer) {
	status, body := r.get("/v1/route?" + query)
	require.Equal(r, http.StatusOK, status, body)
	require.NoError(r, json.Unmarshal([]byte(body), &a))
	return a
}

// await repeats a request until the reply holds the text the given number of times.
func (r *rig) await(path, text string, times int) {
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(5 * time.Millisecond) {
		_, body := r.get(path)
		if strings.Count(body, text) == times {
			return
		}
		require.True(r, time.Now().Before(deadline), "no %d of %s in %s", times, text, body)
	}
}

func (r *rig) ready() *rig {
	r.await("/v1/clusters", `"last_poll":"ok"`, 2)
	return r
}

func TestEachPolicyPicksItsCluster(t *testing.T) {
	r := newRig(t).serve("", 0).ready()
	a := r.ask("")
	a.Age = 0
	assert.Equal(t, answer{
		Cluster: "b", Address: "b:8032", Policy: "absolute", Score: 0.1, Dominant: "cores", Free: amounts{30_000, 30_720_000}, Total: amounts{200_000, 204_800_000},
	}, a)
	a = r.ask("policy=relative")
	assert.Equal(t, []any{"a", r.a.URL, 0.2}, []any{a.Cluster, a.Address, a.Score})

	r = newRig(t).serve("policy = 'queue'", 0).ready()
	a = r.ask("queue=etl&cores=4&memory_mb=4096")
	assert.Equal(t, []any{"a", "root.etl", 20_000.0}, []any{a.Cluster, a.Queue, a.Free.Cores})
	assert.Equal(t, "b", r.ask("").Cluster)
}

func TestABurstBetweenTwoPollsIsSpread(t *testing.T) {
	r, counts := newRig(t).serve("poll = '1h'", 0).ready(), map[string]int{}
	for range 100 {
		counts[r.ask("").Cluster]++
	}
	assert.InDelta(t, 40, counts["a"], 2)
	assert.Equal(t, 2, r.a.Requests(), "no request reaches a cluster")
	_, metrics := r.get("/metrics")
	for _, line := range []string{
		fmt.Sprintf(`jobs_total{cluster="a",policy="absolute"} %d`, counts["a"]), `polls_total{cluster="b",outcome="ok"} 1`,
		`free{cluster="a",resource="cores"} 20000`, `capacity{cluster="b",resource="cores"} 200000`,
	} {
		assert.Contains(t, metrics, "place_router_"+line+"\n")
	}
}

func TestIsNotReadyBeforeTheFirstSnapshot(t *testing.T) {
	r := newRig(t)
	r.a.Fail(yarntest.Drop)
	r.b.Fail(yarntest.Hang)
	r.serve("poll = '10ms'\ntimeout = '1h'", 0).await("/v1/clusters", `"last_poll":"failed"`, 1)
	for path, want := range map[string]int{"/v1/route": 503, "/readyz": 503, "/healthz": 200, "/metrics": 200, "/openapi.yaml": 200} {
		status, _ := r.get(path)
		assert.Equal(t, want, status, path)
	}
	r.a.Fail(nil)
	r.await("/readyz", "first polls have not ended", 1)
	assert.Equal(t, "a", r.ask("").Cluster, "b's first poll still hangs")
	status, _ := r.get("/v1/route?policy=queue&queue=only-in-b")
	assert.Equal(t, 503, status)
	r.b.Close()
	r.await("/readyz", `"ok"`, 1)
}

func TestAFailingClusterIsPassedOverAndRecovers(t *testing.T) {
	for name, fault := range map[string]http.HandlerFunc{
		"down": yarntest.Drop, "slow": yarntest.Hang, "malformed": yarntest.Reply(200, "{"), "standby": yarntest.Reply(307, ""),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t).serve(quick, 0).ready()
			r.b.Fail(fault)
			r.await("/v1/clusters", `"stale":true,"queues":["root.default","root.etl"]}]`, 1)
			r.await("/v1/route", `"cluster":"a"`, 1)

			r.a.Fail(fault)
			r.await("/v1/route", `"stale":true`, 1)
			r.await("/readyz", `"ok"`, 1)

			r.b.Report(yarntest.Cluster{TotalGB: 7, AvailableGB: 5})
			r.b.Fail(nil)
			r.await("/v1/route", `"total":{"cores":7,`, 1)
		})
	}
}

func TestBadRequests(t *testing.T) {
	r := newRig(t).serve("", 0).ready()
	for query, want := range map[string]string{
		"policy=queue&queue=<b>": `404 no cluster has this queue, \"\u003cb\u003e\"`, "queu=etl": "400 it is unknown", "cores=1&cores=2": "400 twice",
		"cores=NaN": "400 from 0.001", "memory_mb=-1": "400 from 0.001", "cores=1e99": "400 from 0.001", "policy=best": "400 write absolute", "a=%zz": "400 escape",
	} {
		status, body := r.get("/v1/route?" + query)
		assert.Equal(t, want[:3], fmt.Sprint(status), query)
		assert.Contains(t, body, want[4:])
	}
	assert.Equal(t, "b", r.ask("queue=made-on-demand").Cluster)

	for want, request := range map[int][3]string{413: {"GET", "", "{}"}, 431: {"GET", strings.Repeat("a", 30_000), ""}, 405: {"HEAD", "", ""}} {
		request, err := http.NewRequest(request[0], r.url+"/v1/route?queue="+request[1], strings.NewReader(request[2]))
		require.NoError(t, err)
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		assert.Equal(t, want, response.StatusCode)
	}
}

func TestServesUnreadyDuringTheDrain(t *testing.T) {
	t.Parallel()
	r := newRig(t).serve("", 3*time.Second).ready()
	r.stop()
	r.await("/readyz", "stopping", 1)
	assert.Equal(t, "b", r.ask("").Cluster)
	require.NoError(t, <-r.done)
}
