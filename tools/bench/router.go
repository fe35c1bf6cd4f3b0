package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"place/internal/router/yarn/yarntest"
)

const (
	mockClusters = 4
	connections  = 64
	flapTime     = 2 * time.Second // longer than the router's max-age
)

// loadRouter sends rate requests a second, and fails on any error. The load is open-loop: requests are due at fixed times,
// so a pause in the router shows in the latency.
func (r *runner) loadRouter(ctx context.Context, rate int) error {
	ctx, cancel := context.WithTimeout(ctx, r.time+time.Minute)
	defer cancel()
	config := bytes.NewBufferString("poll = '250ms'\ntimeout = '500ms'\nmax-age = '1s'\n")
	var flapping *yarntest.Manager
	for k := range int64(mockClusters) {
		flapping = yarntest.Start(yarntest.Cluster{TotalGB: 100_000, AvailableGB: 10_000 * (1 + k)})
		defer flapping.Close()
		fmt.Fprintf(config, "clusters.c%d.yarn = [%q]\n", k, flapping.URL)
	}
	server := exec.CommandContext(ctx, r.place, "route", "serve", "--config", "/dev/stdin", "--listen", "127.0.0.1:0")
	server.Stdin = config
	address, err := startServer(server, "outcome=ok", mockClusters)
	if err != nil {
		return err
	}
	go flap(ctx, flapping)

	replies, started := make([]reply, int(r.time.Seconds()*float64(rate))), time.Now()
	var next atomic.Int64
	var clients errgroup.Group
	for range connections {
		clients.Go(func() error {
			return ask(address, started.Add(r.time+10*time.Second), func() (*reply, time.Time) {
				if k := next.Add(1) - 1; k < int64(len(replies)) {
					return &replies[k], started.Add(time.Duration(k) * time.Second / time.Duration(rate))
				}
				return nil, time.Time{}
			})
		})
	}
	err = clients.Wait()
	took := time.Since(started)
	err = errors.Join(err, server.Process.Signal(syscall.SIGTERM), server.Wait())
	if err != nil {
		return err
	}
	printReplies(replies, took, server.ProcessState)
	return nil
}

// flap makes a manager fail in each way in turn, and recover in between.
func flap(ctx context.Context, m *yarntest.Manager) {
	states := []http.HandlerFunc{nil, yarntest.Drop, nil, yarntest.Hang, nil, yarntest.Reply(http.StatusOK, "{"), nil, yarntest.Reply(http.StatusTemporaryRedirect, "")}
	for k := 0; ctx.Err() == nil; k++ {
		m.Fail(states[k%len(states)])
		time.Sleep(flapTime)
	}
}

type reply struct {
	Cluster         string
	fromDue, onWire time.Duration
}

// ask sends requests over one raw connection. An http.Client would take too much of the processor from the router.
func ask(address string, deadline time.Time, next func() (*reply, time.Time)) error {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		return err
	}
	defer conn.Close() //nolint:errcheck // every reply has been read
	if err := conn.SetDeadline(deadline); err != nil {
		return err
	}
	responses := bufio.NewReader(conn)
	for r, due := next(); r != nil; r, due = next() {
		time.Sleep(time.Until(due))
		sent := time.Now()
		if _, err := io.WriteString(conn, "GET /v1/route?queue=default&cores=4&memory_mb=8192 HTTP/1.1\r\nHost: router\r\n\r\n"); err != nil {
			return err
		}
		response, err := http.ReadResponse(responses, nil)
		if err != nil {
			return err
		}
		if err := errors.Join(json.NewDecoder(response.Body).Decode(r), response.Body.Close()); err != nil || response.StatusCode != http.StatusOK {
			return errors.Join(fmt.Errorf("a reply has status %d", response.StatusCode), err)
		}
		r.fromDue, r.onWire = time.Since(due), time.Since(sent)
	}
	return nil
}

func printReplies(replies []reply, took time.Duration, server *os.ProcessState) {
	byCluster := map[string]int{}
	var fromDue, onWire []time.Duration
	for _, r := range replies {
		byCluster[r.Cluster]++
		fromDue, onWire = append(fromDue, r.fromDue), append(onWire, r.onWire)
	}
	fmt.Printf("%d requests in %.2f s with no error, to %v; the router used %.2f cores\n\n",
		len(replies), took.Seconds(), byCluster, (server.UserTime()+server.SystemTime()).Seconds()/took.Seconds())
	fmt.Println("| latency in ms | median | 99th | 99.9th | most |\n|---|---|---|---|---|")
	for k, times := range [][]time.Duration{onWire, fromDue} {
		slices.Sort(times)
		fmt.Printf("| From when a request was %s |", []string{"sent", "due"}[k])
		for _, quantile := range []float64{0.5, 0.99, 0.999, 1} {
			fmt.Printf(" %.2f |", 1000*times[int(quantile*float64(len(times)-1))].Seconds())
		}
		fmt.Println()
	}
}
