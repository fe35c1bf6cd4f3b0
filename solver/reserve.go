package solver

import (
	"slices"

	"place/model"
	"place/solver/jobs"
)

// keepForJobs keeps more machines free of instances, for a task that found no
// room: the least useful that can run it. Their number doubles with each failure.
func (s *search) keepForJobs(failure *jobs.NoRoomError) {
	task, kept := &s.p.Tasks[failure.Task], s.isForJobs()
	wanted := min(2*len(s.forJobs)+1, len(s.order)-1)
	for _, m := range slices.Backward(s.order) {
		if len(s.forJobs) < wanted && !kept(m) && s.p.Machines[m].CanRun(task) {
			s.forJobs = append(s.forJobs, m)
		}
	}
}

func (s *search) isForJobs() func(model.MachineID) bool {
	kept := make([]bool, len(s.order))
	for _, m := range s.forJobs {
		kept[m] = true
	}
	return func(m model.MachineID) bool { return kept[m] }
}
