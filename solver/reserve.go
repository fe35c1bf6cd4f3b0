package solver

import (
	"context"
	"slices"

	"place/internal/budget"
	"place/migrate"
	"place/model"
)

// keepForJobs keeps more machines free of instances, if a task found no
// room: the least useful that can run it. Their number doubles with each failure.
func (s *search) keepForJobs() {
	if s.noRoom == nil {
		return
	}
	task, kept := &s.p.Tasks[s.noRoom.Task], s.isForJobs()
	wanted := min(2*len(s.forJobs)+1, len(s.order)-1)
	for _, m := range slices.Backward(s.order) {
		if len(s.forJobs) < wanted && !kept(m) && s.p.Machines[m].Status == model.Available && s.p.Machines[m].CanRun(task) && !s.holdsPinned(m) {
			s.forJobs = append(s.forJobs, m)
		}
	}
}

func (s *search) holdsPinned(m model.MachineID) bool {
	return slices.ContainsFunc(s.seeded.Residents(nil, m), func(r migrate.Resident) bool { return s.seeded.Fixed(r.Instance) })
}

func (s *search) isForJobs() func(model.MachineID) bool {
	kept := make([]bool, len(s.p.Machines))
	for _, m := range s.forJobs {
		kept[m] = true
	}
	return func(m model.MachineID) bool { return kept[m] }
}

// unmendIfStuck goes on from the start's breaches, if the jobs have found room only with those: the jobs are required, and mending is not.
func (s *search) unmendIfStuck(ctx, lastChance context.Context) {
	if s.best != nil || s.unmended == nil {
		return
	}
	mended, noRoom := s.seeded, s.noRoom
	s.seeded = s.unmended
	if s.planRequired(ctx, lastChance); s.best == nil {
		s.seeded, s.noRoom = mended, noRoom
	}
}

// makeRoomForJobs goes beyond the budget, which ended before any placement had room for the jobs.
func (s *search) makeRoomForJobs(lastChance context.Context) {
	const stepsPerInstance = 200 // enough to empty a few machines
	s.forJobs = nil
	s.keepForJobs()
	for tries := 0; tries < mostScouts && s.best == nil && lastChance.Err() == nil; tries++ {
		s.scout(lastChance, lastChance, budget.Budget{Steps: max(leastSteps, stepsPerInstance*int64(len(s.p.Instances)))}, false)
	}
}
