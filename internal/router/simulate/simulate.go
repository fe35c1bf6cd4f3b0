// Package simulate replays jobs against simulated sub-clusters. It routes them with the service's own code, from snapshots
// as stale as the service's would be.
package simulate

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/stat"

	"place/internal/router"
	"place/model"
)

const day = 24 * time.Hour

// Options describe the clusters, the arrivals and the service.
type Options struct {
	Clusters int     `json:"clusters"`
	Skew     float64 `json:"skew"`   // the largest cluster's size over the smallest's
	Queues   int     `json:"queues"` // with equal guarantees, in each cluster
	Load     float64 `json:"load"`   // of the clusters together, by the jobs' dominant resource

	Jobs   int     `json:"jobs"`
	PerDay float64 `json:"per_day"` // 0 means as many as the data set has
	Burst  float64 `json:"burst"`   // the mean number that arrive together

	Poll     time.Duration `json:"-"`
	Replicas int           `json:"replicas"`
	Sized    bool          `json:"sized"` // whether clients give their jobs' sizes
	Seed     uint64        `json:"seed"`
}

// Random is the baseline. It picks in proportion to size, because an even choice would swamp the smallest cluster.
const Random = "random"

// Result is the delays under one policy: by how much jobs took longer than they would with no wait.
type Result struct {
	Policy string  `json:"policy"`
	Median float64 `json:"median_seconds"`
	P95    float64 `json:"p95_seconds"`
	Mean   float64 `json:"mean_seconds"`
}

// Report has a Result for Random and for each policy, on the same arrivals.
type Report struct {
	Options
	PollSeconds float64   `json:"poll_seconds"`
	Cores       []float64 `json:"cores"` // by cluster
	Results     []Result  `json:"results"`
	Warnings    []string  `json:"warnings,omitempty"`
}

// Limits on a run: a Duration holds 292 years, and an Amount 9e12 units.
const (
	maxYears      = 10
	horizon       = 20 * maxYears * 365 * day
	maxQueueViews = 300_000_000 // about a minute's work
	maxPieces     = 1_000_000_000
	maxUnits      = 1e12
)

// Run takes the jobs from p, and the clusters' ratio of CPU to memory from its machines.
func Run(p *model.Problem, o Options) (*Report, error) {
	dags := dagsOf(p)
	o.PerDay = cmp.Or(o.PerDay, float64(len(dags)))
	sizes, err := o.clusterSizes(p, dags)
	if err != nil {
		return nil, err
	}
	report := &Report{Options: o, PollSeconds: o.Poll.Seconds(), Results: make([]Result, 1+len(router.Policies()))}
	for _, size := range sizes {
		report.Cores = append(report.Cores, size[router.Cores])
	}
	if o.isBrief(dags) {
		report.Warnings = append(report.Warnings, "the jobs arrive in too short a time to fill the clusters, so the delays are too low: raise --jobs")
	}
	var running errgroup.Group
	arrivals := o.arrivals(dags)
	for k, policy := range append([]router.Policy{Random}, router.Policies()...) {
		running.Go(func() error {
			jobs := slices.Clone(arrivals)
			o.replay(policy, sizes, jobs)
			if slices.ContainsFunc(jobs, func(j job) bool { return j.end >= horizon }) {
				return errors.New("the clusters are so small that a job would take centuries: raise --per-day, or lower --clusters or --queues")
			}
			report.Results[k] = summarize(policy, jobs)
			return nil
		})
	}
	return report, running.Wait()
}

// isBrief reports whether the warm-up is shorter than the mean job.
func (o *Options) isBrief(dags []*dag) bool {
	days := 0.0
	for _, d := range dags {
		days += float64(d.alone) / float64(day) / float64(len(dags))
	}
	return warmUp*float64(o.Jobs)/o.PerDay < days
}

// clusterSizes returns sizes that rise linearly by a factor of Skew in all, and whose sum gives the requested load.
func (o *Options) clusterSizes(p *model.Problem, dags []*dag) ([]router.Resources, error) {
	var held, all router.Resources // on average, and by all jobs at once
	var longest time.Duration
	for _, d := range dags {
		held, longest = held.Plus(o.PerDay/float64(len(dags))*float64(d.alone)/float64(day), d.size), max(longest, d.alone)
		for _, task := range d.tasks {
			all = all.Plus(float64(task.Count)*math.Ceil(float64(o.Jobs)/float64(len(dags))), router.Resources{task.CPU.Float(), task.Memory.Float()})
		}
	}
	shape := router.Resources{p.TotalCapacity(model.CPU), max(p.TotalCapacity(model.Memory), model.Amount(1).Float())}
	total := shape.Times(max(held[router.Cores]/shape[router.Cores], held[router.Memory]/shape[router.Memory]) / o.Load)
	switch {
	case all == router.Resources{}:
		return nil, errors.New("the data set has no jobs that need CPU or memory: choose another, or leave it out for generated jobs")
	case float64(o.Jobs)/o.PerDay > maxYears*365 || longest > maxYears*365*day || longest < 0:
		return nil, fmt.Errorf("the jobs would take more than %d years: lower --jobs, or raise --per-day", maxYears)
	case total[router.Cores] < float64(o.Clusters)*o.Skew*0.001:
		return nil, errors.New("so few jobs leave the clusters no size: raise --per-day")
	case float64(o.Jobs)/o.Burst*float64(o.Clusters*o.Queues*o.Replicas) > maxQueueViews:
		return nil, fmt.Errorf("bursts times clusters, queues and replicas are above the limit of %d: lower one", maxQueueViews)
	case float64(p.Pieces())*float64(o.Jobs)/float64(len(dags)) > maxPieces || slices.Max(append(all[:], total[:]...)) > maxUnits:
		return nil, fmt.Errorf("the jobs have more than %d pieces, or they or the clusters more than %g of a resource: lower --jobs or --per-day", maxPieces, maxUnits)
	}
	sizes := make([]router.Resources, o.Clusters)
	for k := range sizes {
		relative := 1 + (o.Skew-1)*float64(k)/float64(o.Clusters-1)
		sizes[k] = total.Times(relative / (float64(o.Clusters) * (1 + o.Skew) / 2))
	}
	return sizes, nil
}

// warmUp is the part of the jobs that do not count, because the clusters start empty.
const warmUp = 0.1

func summarize(policy router.Policy, jobs []job) Result {
	var delays []float64
	for _, j := range jobs[int(warmUp*float64(len(jobs))):] {
		delays = append(delays, (j.end - j.arrival - j.alone).Seconds())
	}
	slices.Sort(delays)
	return Result{string(policy), stat.Quantile(0.5, stat.Empirical, delays, nil), stat.Quantile(0.95, stat.Empirical, delays, nil), stat.Mean(delays, nil)}
}
