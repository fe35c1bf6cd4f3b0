package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"place/internal/router/yarn/yarntest"
)

type replica struct {
	*exec.Cmd
	url string
}

func startReplica(t *testing.T, dir string) replica {
	cmd := place(t, dir, "route", "serve", "--config", "router.toml", "--listen", "127.0.0.1:0")
	return replica{cmd, "http://" + awaitAddress(start(t, cmd))}
}

func (r replica) get(path string) (string, error) {
	response, err := http.Get(r.url + path)
	if err != nil {
		return "", err
	}
	defer response.Body.Close() //nolint:errcheck // it is only read
	body, err := io.ReadAll(response.Body)
	return string(body), err
}

func (r replica) await(t *testing.T, path, pattern string) {
	require.EventuallyWithT(t, func(t *assert.CollectT) {
		body, _ := r.get(path)
		assert.Regexp(t, pattern, body)
	}, time.Minute, 10*time.Millisecond)
}

func TestTwoReplicasServeWhileOneIsKilled(t *testing.T) {
	manager := yarntest.Start(yarntest.Cluster{TotalGB: 100, AvailableGB: 20})
	defer manager.Close()
	dir := folder{"router.toml": fmt.Sprintf("clusters.east.yarn = [%q]", manager.URL)}.write(t)
	replicas := []replica{startReplica(t, dir), startReplica(t, dir)}
	for _, r := range replicas {
		r.await(t, "/readyz", `"ok"`)
	}
	served := make([]int, 2)
	for k := range 200 {
		if k == 100 {
			require.NoError(t, replicas[0].Process.Kill())
			require.Error(t, replicas[0].Wait())
		}
		to := k % 2
		body, err := replicas[to].get("/v1/route")
		if err != nil { // as a client or a load balancer would
			to = 1 - to
			body, _ = replicas[to].get("/v1/route")
		}
		require.Contains(t, body, `"cluster":"east"`)
		served[to]++
	}
	assert.Equal(t, []int{50, 150}, served)
	require.NoError(t, replicas[1].Process.Signal(syscall.SIGTERM))
	assert.NoError(t, replicas[1].Wait())
}

func TestRoutesByAPlanThroughANightlyRun(t *testing.T) {
	dir := folder{
		appFile: "web,4,8,0,0,0,0\n", machineFile: "m1,32,64,0,0,0,0\nm2,32,64,0,0,0,0\n", instanceFile: "i1,web,m1\ni2,web,m2\n",
		"router.toml": "poll = '10ms'\nclusters.west = {address = 'west:8032', fleet = '.', plan = 'plan.csv'}",
	}.write(t)
	solve := func(flags string) { require.Zero(t, runIn(t, dir, "solve . --steps 1000 -o plan.csv"+flags).code) }
	r := startReplica(t, dir)
	r.await(t, "/v1/clusters", `"failed","error":"plan.csv: cannot be read`)
	solve("")
	r.await(t, "/v1/route?policy=queue&queue=any", `"address":"west:8032".*"total":{"cores":32,"memory_mb":131072}`)

	// The plan has one instance join the other. Until it has, both its places are taken.
	r.await(t, "/v1/clusters", `"ok".*"free":{"cores":20,`)
	require.Zero(t, runIn(t, dir, "apply . plan.csv -o "+instanceFile).code)
	r.await(t, "/v1/clusters", `"ok".*"free":{"cores":24,`)

	// The next export can only lower what the last valid plan offers.
	for _, step := range [][2]string{{"6", "20"}, {"2", "24"}} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, appFile), []byte("web,"+step[0]+",8,0,0,0,0\n"), 0o600))
		r.await(t, "/v1/clusters", `"partial","error":"the last valid plan stands in: plan.csv is out of date.*"free":{"cores":`+step[1])
	}
	policy := filepath.Join(folder{"p.toml": "drain = 'm2'"}.write(t), "p.toml")
	solve(" --policy " + policy)
	require.NoError(t, os.Remove(policy))
	r = startReplica(t, dir)
	r.await(t, "/v1/clusters", `"ok".*"free":{"cores":12,.*"total":{"cores":16,`)
}

func TestTheRouterBindsLoopbackUnlessToldOtherwise(t *testing.T) {
	assert.True(t, strings.HasPrefix(routeServeCommand().Flag("listen").DefValue, "127.0.0.1:"))
	assert.Equal(t, 2, runIn(t, t.TempDir(), "route serve --config router.toml --listen=").code)
}
