package solver

// Phase is a stage of the search.
type Phase string

// The phases. All but the first two and the last may repeat.
const (
	Seeding    Phase = "seed"
	Bounding   Phase = "bound"
	Packing    Phase = "pack"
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

// report enters a phase, and tells the caller.
func (s *search) report(phase Phase, cost float64, machines int) {
	s.clock.enter(phase)
	if s.Progress != nil {
		s.Progress(Progress{Phase: phase, Cost: s.objective.Unit * cost, Machines: machines, Steps: s.clock.steps})
	}
}
