package solver

import (
	"context"
	"slices"

	"place/internal/budget"
	"place/migrate"
	"place/model"
	"place/solver/internal/jobs"
)

// jobReserve is the machines that are kept free of instances, because tasks found no other room.
type jobReserve struct {
	machines map[model.MachineID]bool
	failure  *jobs.NoRoomError // why the last placement gave no plan, if it gave none
	closest  *scheduleRepair   // the one that gave the last schedule, or else came closest to one
}

func (r *jobReserve) has(m model.MachineID) bool { return r.machines[m] }

// reserveForJobs doubles the reserve if a task has just found no room, with the lowest-ranked machines that can run it.
func (s *search) reserveForJobs() {
	r := &s.jobReserve
	if r.failure == nil {
		return
	}
	if r.machines == nil {
		r.machines = map[model.MachineID]bool{}
	}
	task, wanted := &s.p.Tasks[r.failure.Task], min(2*len(r.machines)+1, len(s.order)-1)
	for _, m := range slices.Backward(s.order) {
		if len(r.machines) < wanted && s.seeded.Eligible.Open(m) && s.p.Machines[m].CanRun(task) && !s.holdsPinned(m) {
			r.machines[m] = true
		}
	}
}

func (s *search) holdsPinned(m model.MachineID) bool {
	return slices.ContainsFunc(s.seeded.Residents(nil, m), func(r migrate.Resident) bool { return s.seeded.Fixed(r.Instance) })
}

// keepBreachesIfJobsNeedThem goes back to the seed before its breaches were repaired, if the
// jobs find room only there. The jobs are required, and the repair is not.
func (s *search) keepBreachesIfJobsNeedThem(ctx, graceCtx context.Context) {
	if s.best != nil || s.unrepaired == nil {
		return
	}
	repaired, failure := s.seeded, s.jobReserve.failure
	s.seeded = s.unrepaired
	s.planRequired(ctx, graceCtx)
	if s.best == nil {
		s.seeded, s.jobReserve.failure = repaired, failure
	}
}

// makeRoomForJobs alternates between new placements and the repair of the closest one, until the jobs fit.
// It goes on for the rest of the budget, and for MaxProbes placements in any case.
func (s *search) makeRoomForJobs(ctx, graceCtx context.Context) {
	tunables := &s.params.Search
	steps := max(tunables.MinCycleSteps, tunables.RescueStepsPerInstance*int64(len(s.p.Instances)))
	for probes := 0; s.best == nil && graceCtx.Err() == nil && (probes < tunables.MaxProbes || s.clock.hasBudget(ctx)); probes++ {
		if probes%tunables.MaxProbes == 0 { // the reserve only grows, and may have grown past the size that works
			clear(s.jobReserve.machines)
			s.reserveForJobs()
		}
		before := s.clock.steps
		s.probe(graceCtx, graceCtx, s.incremental(), budget.Budget{Steps: steps})
		s.clock.steps = max(s.clock.steps, before+steps) // a probe that has nothing to move must use up the budget too
		s.resumeRepair(ctx, graceCtx, s.params.ListSchedule.Repair.ResumeRatio*(s.clock.steps-before))
	}
}
