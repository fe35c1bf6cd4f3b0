package solver

import "time"

// Phase is a stage of the search.
type Phase string

// The phases. All but the first two and the last may repeat.
const (
	Seeding    Phase = "seed"
	Bounding   Phase = "bound"
	Annealing  Phase = "anneal"
	Routing    Phase = "route"
	Scheduling Phase = "jobs"
	Repacking  Phase = "repack"
	Trimming   Phase = "trim"
)

// Progress is the state of a search. While it anneals or routes, the cost leaves out the jobs.
type Progress struct {
	Phase    Phase
	Cost     float64 // 0 if the phase has none to show
	Machines int
	Steps    int64
}

// stopwatch adds up the time of each phase.
type stopwatch struct {
	times map[Phase]time.Duration
	phase Phase
	since time.Time
}

func (w *stopwatch) enter(phase Phase) {
	if w.times == nil {
		w.times = map[Phase]time.Duration{}
	} else {
		w.times[w.phase] += time.Since(w.since)
	}
	w.phase, w.since = phase, time.Now()
}

func (s *search) report(phase Phase, cost float64, machines int) {
	if s.watch.enter(phase); s.Progress != nil {
		s.Progress(Progress{Phase: phase, Cost: cost, Machines: machines, Steps: s.steps})
	}
}
