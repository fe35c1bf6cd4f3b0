package simulate

import (
	"iter"
	"math"
	"time"

	"place/internal/random"
)

// warmLengths is the warm-up before jobs are measured, in mean task lengths. The time for queues to settle grows as 1 / (1 −
// load)². Above a load of 0.8 it is capped, which trades accuracy for time.
func warmLengths(load float64) float64 {
	idle := max(1-load, 0.2)
	return max(8, 1.2/(idle*idle))
}

// Workload is the jobs at one load. Every method meets the same ones.
type Workload struct {
	Rate          float64 // jobs a second
	Warmup, Count int     // the first are not measured, and the next are
	length        time.Duration
	fixed         bool
	seed          uint64
}

// Arrival is one job. All its tasks take as long.
type Arrival struct{ At, Length time.Duration }

// Workload keeps a share of the slots busy.
func (o *Options) Workload(load float64) Workload {
	jobsAtOnce := load * float64(o.TotalSlots()) / float64(o.Tasks)
	return Workload{
		Rate: jobsAtOnce / o.Length.Seconds(), Warmup: max(int(math.Round(warmLengths(load)*jobsAtOnce)), o.Jobs/10), Count: o.Jobs,
		length: o.Length, fixed: o.Fixed, seed: o.Seed,
	}
}

// Arrivals is a Poisson process without end, so that the last measured job also meets a loaded cluster.
func (w Workload) Arrivals() iter.Seq2[int, Arrival] {
	return func(yield func(int, Arrival) bool) {
		rng := random.New(w.seed)
		exponential := func(mean float64) time.Duration { return time.Duration(-mean * math.Log(rng.Float())) }
		a := Arrival{Length: w.length}
		for k := 0; ; k++ {
			a.At += exponential(float64(time.Second) / w.Rate)
			if !w.fixed {
				a.Length = exponential(float64(w.length))
			}
			if !yield(k, a) {
				return
			}
		}
	}
}

// tally collects the response times of the measured jobs.
type tally struct {
	times        []time.Duration
	warmup, left int
}

func (w Workload) tally() *tally { return &tally{make([]time.Duration, w.Count), w.Warmup, w.Count} }

func (t *tally) add(job int, took time.Duration) {
	if k := job - t.warmup; k >= 0 && k < len(t.times) {
		t.times[k] = took
		t.left--
	}
}
