// Package simulate compares the dispatcher's methods on a simulated cluster.
package simulate

import (
	"cmp"
	"container/heap"
	"context"
	"fmt"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"place/internal/dispatch"
)

// Options describe a cluster and its jobs.
type Options struct {
	Slots     []int // by worker; each is at least 1
	Tasks     int   // in a job
	Length    time.Duration
	Fixed     bool // every job's tasks take Length; else that is the mean of an exponential
	Ratio     float64
	RoundTrip time.Duration
	Jobs      int // to measure
	Seed      uint64
	Progress  func(load float64, method string) // optional; called, from any goroutine, as each run starts
}

// Omniscient names the ideal: one queue for all slots, in order of arrival, with no delay on the network.
const Omniscient = "omniscient"

// Result is one method's response times at one load.
type Result struct {
	Method  string  `json:"method"`
	Load    float64 `json:"load"`
	Rate    float64 `json:"jobs_per_second"`
	Median  float64 `json:"median_ms"`
	P95     float64 `json:"p95_ms"`
	Growing bool    `json:"growing"` // the queues were still growing, so a longer run would give higher times
}

// These bound one method's run at one load to about a minute.
const (
	maxTasks = 50_000_000
	maxScans = 5e9 // of entries in the workers' queues, each of which a Pass or Cancel goes through
)

// TotalSlots is those of all workers.
func (o *Options) TotalSlots() (total int) {
	for _, slots := range o.Slots {
		total += slots
	}
	return total
}

// Check refuses a run that would take too long, or outlast the clock.
func (o *Options) Check(load float64) error {
	const longest = 10 * 365 * 24 * time.Hour
	w := o.Workload(load)
	if tasks := (w.Warmup + w.Count) * o.Tasks; tasks > maxTasks {
		return fmt.Errorf("a load of %g takes %d tasks to simulate, and the limit is %d: use fewer slots, jobs or tasks", load, tasks, maxTasks)
	}
	if float64(w.Warmup+w.Count)/w.Rate > longest.Seconds() {
		return fmt.Errorf("a load of %g takes over ten years of simulated time: use fewer jobs or shorter tasks", load)
	}
	return nil
}

// Run gives a result for each method, and last the omniscient one.
func (o *Options) Run(load float64) ([]Result, error) {
	w, names := o.Workload(load), append(slices.Clone(dispatch.MethodNames), Omniscient)
	results := make([]Result, len(names))
	runs, failed := errgroup.WithContext(context.Background())
	runs.SetLimit(runtime.GOMAXPROCS(0))
	for k, name := range names {
		runs.Go(func() error {
			if failed.Err() != nil {
				return failed.Err()
			}
			if o.Progress != nil {
				o.Progress(load, name)
			}
			t := w.tally()
			if name == Omniscient {
				o.ideal(w, t)
			} else if err := o.sampled(w, t, dispatch.Method(k)); err != nil {
				return err
			}
			results[k] = Result{Method: name, Load: load, Rate: w.Rate, Growing: load >= 1 || growing(t.times)}
			results[k].Median, results[k].P95 = Quantile(t.times, 0.5), Quantile(t.times, 0.95)
			return nil
		})
	}
	return results, runs.Wait()
}

func (o *Options) sampled(w Workload, t *tally, method dispatch.Method) error {
	var c *cluster
	c = newCluster(o.Slots, o.RoundTrip, dispatch.SchedulerOptions{Method: method, Ratio: o.Ratio, Seed: o.Seed + 1}, dispatch.WorkerOptions{},
		func(j *running) { t.add(j.number, c.now-j.At) })
	tasks, workers := make([]dispatch.Task, o.Tasks), float64(len(o.Slots))
	probed, scans := min(o.Ratio*float64(o.Tasks), workers), 0.0
	for k, a := range w.Arrivals() {
		scans += probed * float64(len(c.jobs)) * probed / workers
		if scans > maxScans && method >= dispatch.LateBinding {
			return fmt.Errorf("under %v, %d jobs have piled up, which is too slow to simulate: use fewer jobs or a lower load", method, len(c.jobs))
		}
		if err := c.submit(&running{Arrival: a, Job: dispatch.Job{Tasks: tasks}, number: k}); err != nil || t.left == 0 {
			return err
		}
	}
	return nil
}

func (o *Options) ideal(w Workload, t *tally) {
	free := make(endings, o.TotalSlots())
	for k, a := range w.Arrivals() {
		var end time.Duration
		for range o.Tasks {
			end = max(free[0].due, a.At) + a.Length
			free[0].due = end
			heap.Fix(&free, 0)
		}
		t.add(k, end-a.At)
		if t.left == 0 {
			return
		}
	}
}

// growing reports whether response times trend upward. It cuts the run into 12 parts, and tests Kendall's tau of their
// medians at a significance of about 0.001.
func growing(times []time.Duration) bool {
	const parts, steady = 12, 0.67
	if len(times) < parts {
		return false
	}
	rising, medians := 0, make([]float64, parts)
	for k := range medians {
		medians[k] = Quantile(times[k*len(times)/parts:(k+1)*len(times)/parts], 0.5)
		for _, earlier := range medians[:k] {
			rising += cmp.Compare(medians[k], earlier)
		}
	}
	return float64(rising) > steady*parts*(parts-1)/2 // Kendall's tau
}

// Quantile is in milliseconds.
func Quantile(times []time.Duration, q float64) float64 {
	sorted := slices.Sorted(slices.Values(times))
	return float64(sorted[int(q*float64(len(sorted)-1)+0.5)].Microseconds()) / 1000
}
