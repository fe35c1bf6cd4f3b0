package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"place/internal/dispatch"
	"place/internal/dispatch/service"
	"place/internal/dispatch/simulate"
)

const (
	dispatchWorkers, dispatchSchedulers = 20, 2
	taskTime                            = 100 * time.Millisecond
)

// testbed is real workers and schedulers on loopback, with the example executor.
type testbed struct {
	simulate.Options
	method  string
	servers []*exec.Cmd
	clients []*service.Client // by scheduler
}

func (r *runner) loadDispatcher(ctx context.Context, method string, slots, tasks int, seed uint64) (err error) {
	if r.time < time.Second {
		return errors.New("--time must be at least 1s")
	}
	runtime.GOMAXPROCS(1) // leave the processor to what is measured
	b := &testbed{method: method, Options: simulate.Options{
		Slots: slices.Repeat([]int{slots}, dispatchWorkers), Tasks: tasks, Length: taskTime, Fixed: true, Ratio: 2, RoundTrip: time.Millisecond, Seed: seed,
	}}
	defer func() { err = errors.Join(err, b.stop()) }()
	if err := b.start(ctx, r.place); err != nil {
		return err
	}
	if err := b.steady(ctx, r.time); err != nil {
		return err
	}
	return b.overload(ctx, r.time)
}

func (b *testbed) start(ctx context.Context, place string) error {
	serve := func(command string, args ...string) (string, error) {
		server := exec.CommandContext(ctx, place, append([]string{"dispatch", command, "--listen", "127.0.0.1:0"}, args...)...)
		address, err := startServer(server, "", 0)
		if err == nil {
			b.servers = append(b.servers, server)
		}
		return address, err
	}
	network, err := service.SameUser()
	if err != nil {
		return err
	}
	var workers []string
	for _, slots := range b.Slots {
		address, err := serve("worker", "--slots", fmt.Sprint(slots), "--share", "a=2", "--", place, "dispatch", "executor")
		if err != nil {
			return err
		}
		workers = append(workers, address)
	}
	for range dispatchSchedulers {
		address, err := serve("scheduler", "--method", b.method, "--workers", strings.Join(workers, ","))
		if err != nil {
			return err
		}
		client, err := service.NewClient(network, []string{address})
		if err != nil {
			return err
		}
		b.clients = append(b.clients, client)
	}
	return nil
}

func (b *testbed) stop() (err error) {
	for _, client := range b.clients {
		client.Close()
	}
	for _, server := range slices.Backward(b.servers) {
		err = errors.Join(err, server.Process.Signal(syscall.SIGTERM), server.Wait())
	}
	return err
}

// run sends job k to one of the schedulers, and calls done for each of its tasks.
func (b *testbed) run(ctx context.Context, k int, class dispatch.Class, done func()) error {
	job := &dispatch.Job{Origin: dispatch.Origin{Class: class}}
	for number := range int32(b.Tasks) {
		job.Tasks = append(job.Tasks, dispatch.Task{Number: number, Description: taskTime.String()})
	}
	var failure error
	err := b.clients[k%len(b.clients)].Run(ctx, job, func(r dispatch.Report) {
		done()
		if r.Error != "" || r.Attempts != 1 {
			failure = fmt.Errorf("a task ended with %+v", r)
		}
	})
	return errors.Join(err, failure)
}

// steady replays the simulator's own arrivals. No job waits for another to be sent.
func (b *testbed) steady(ctx context.Context, length time.Duration) error {
	const load = 0.8
	b.Jobs = int(b.Workload(load).Rate * length.Seconds())
	predicted, err := b.Run(load)
	if err != nil {
		return err
	}
	w, started := b.Workload(load), time.Now()
	times := make([]time.Duration, w.Warmup+w.Count+w.Warmup)
	var jobs errgroup.Group
	for k, a := range w.Arrivals() {
		if k == len(times) {
			break
		}
		time.Sleep(a.At - time.Since(started))
		jobs.Go(func() error {
			sent := time.Now()
			return b.run(ctx, k, dispatch.Class{}, func() { times[k] = time.Since(sent) })
		})
	}
	if err := jobs.Wait(); err != nil {
		return err
	}
	times = times[w.Warmup:][:w.Count]
	fmt.Printf("%d jobs of %d tasks on %d slots at a load of %g\n\n| response in ms | median | 95th |\n|---|---|---|\n", w.Count, b.Tasks, b.TotalSlots(), load)
	fmt.Printf("| measured | %.1f | %.1f |\n", simulate.Quantile(times, 0.5), simulate.Quantile(times, 0.95))
	for _, r := range predicted {
		if r.Method == b.method || r.Method == simulate.Omniscient {
			fmt.Printf("| simulated, %s | %.1f | %.1f |\n", r.Method, r.Median, r.P95)
		}
	}
	return nil
}

// overload has two users each submit 1.5 times the slots' capacity, while a third sends two urgent jobs a second. The first
// third of the run is warm-up.
func (b *testbed) overload(ctx context.Context, length time.Duration) error {
	const urgentEvery = time.Second / 2
	var flood, urgent errgroup.Group
	var done [2]atomic.Int64
	var refused atomic.Int64
	flooding, stop := context.WithCancel(ctx)
	defer stop()
	times, sent, started := make([]time.Duration, length/urgentEvery), 0, time.Now()
	for k, a := range b.Workload(1.5).Arrivals() {
		time.Sleep(a.At - time.Since(started))
		if a.At >= length+length/2 {
			break
		}
		for user, name := range []string{"a", "b"} {
			flood.Go(func() error {
				err := b.run(flooding, k, dispatch.Class{User: name}, func() {
					if time.Since(started) > length/2 {
						done[user].Add(1)
					}
				})
				if strings.Contains(fmt.Sprint(err), dispatch.ErrOverloaded.Error()) {
					refused.Add(1)
				} else if !errors.Is(err, context.Canceled) {
					return err
				}
				return nil
			})
		}
		if n := sent; n < len(times) && a.At > length/2+time.Duration(n)*urgentEvery {
			sent++
			urgent.Go(func() error {
				sent := time.Now()
				return b.run(ctx, n, dispatch.Class{Priority: 1}, func() { times[n] = time.Since(sent) - taskTime })
			})
		}
	}
	first, second := done[0].Load(), done[1].Load()
	err := urgent.Wait()
	stop()
	err = errors.Join(err, flood.Wait())
	if err != nil {
		return err
	}
	fmt.Printf("\nunder overload, %d jobs were refused; shares of 2:1 finished %d and %d tasks, which is %.3f:1\n", refused.Load(), first, second, float64(first)/float64(second))
	fmt.Printf("%d urgent jobs took a median of %.1f ms longer than their tasks, and at most %.1f ms\n", sent, simulate.Quantile(times[:sent], 0.5), simulate.Quantile(times[:sent], 1))
	return nil
}
