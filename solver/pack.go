package solver

import (
	"context"
	"slices"

	"place/internal/budget"
	"place/migrate"
	"place/migrate/route"
	"place/model"
	"place/score"
	"place/solver/internal/repair"
)

// This file has the stages that work by the repair search.

func (s *search) repairConfig(b budget.Budget) repair.Config {
	return repair.Config{Params: &s.params.Repair, Objective: s.objective, Budget: b, Machines: slices.DeleteFunc(slices.Clone(s.order), s.jobReserve.has)}
}

// hasSlope reports whether a placement can have a cost between those of whole machines, for the annealer to follow.
func (s *search) hasSlope() bool { return s.objective.TargetCPU < 1 || s.hasJobs() }

// isCapacityBound reports whether the machines that the guide wants stay well under the CPU target, so that something else keeps them from being fewer.
func (s *search) isCapacityBound() bool {
	config, underTarget := s.annealConfig(budget.Budget{}), 0.0
	for _, m := range config.Order[:config.Open] {
		underTarget += s.objective.TargetCPU * s.p.Machines[m].Capacity[model.CPU].Float()
	}
	cpu := s.p.Uses(s.objective.RuleSet)[model.CPU]
	return s.objective.TargetCPU == 1 || max(cpu.Peak, cpu.Mean+cpu.Jobs) < s.params.Search.CapacityBoundBelow*underTarget
}

// repairShare is the part of a placement's budget that is kept from the annealer.
func (s *search) repairShare() float64 {
	switch {
	case s.capacityBound:
		return s.params.Search.TightShare
	case s.p.Priced():
		return s.params.Search.BriefShare
	}
	return 0
}

// pack works on the best plan in slices that double. Each goes to the repair search, and once
// that has slowed down, to column generation too. It ends sooner at the bound, or when neither has anything more to try.
func (s *search) pack(ctx, graceCtx context.Context, b budget.Budget) {
	tunables, left := &s.params.Search, s.clock.track(b)
	patterns, history := s.newPatternStage(), repair.NewHistory()
	defer patterns.close()
	for slice := tunables.FirstPackShare; s.goesOn(ctx) && !left().IsSpent(); slice = min(2*slice, 1) {
		before := s.best
		placed, stalled := s.consolidate(ctx, graceCtx, s.best.ledger, left().Part(slice), s.leastCost(), history)
		s.complete(ctx, graceCtx, placed, budget.Budget{})
		if !stalled && s.best.cost < before.cost*(1-tunables.QuickGain) && s.best.cost > s.leastCost()*(1+tunables.QuickGain) {
			continue
		}
		if s.seeded.MaxMoves.Set && s.goesOn(ctx) { // each move saved can be spent again
			s.reduceMoves(ctx, graceCtx, left().Part(slice/2))
		}
		if patterns.ratio > 0 && s.goesOn(ctx) {
			s.runPatterns(ctx, graceCtx, &patterns, left().Part(min(1, patterns.ratio*slice)))
		}
		if stalled && s.best == before && patterns.ratio == 0 {
			return
		}
	}
}

// leastCost is the bound, in the search's unit.
func (s *search) leastCost() float64 { return s.lowerBound / s.objective.Unit }

// consolidate makes a placement on cheaper machines than l's, which it leaves as it is, until it costs no more than `enough`.
// stalled says that it has ended before its budget.
func (s *search) consolidate(ctx, graceCtx context.Context, l *migrate.Ledger, b budget.Budget, enough float64, history *repair.History) (placed placement, stalled bool) {
	before, tunables := s.measured(l), &s.params.Search
	aim := repair.Aim{
		Gain: before.state.Cost*(1-score.Rounding) - enough, Threads: s.Threads, History: history, MaxPatience: tunables.BriefPatience,
		MaxMachines: s.p.Policy.MaxMachines.Cap(len(s.p.Machines)+len(s.jobReserve.machines)) - len(s.jobReserve.machines),
	}
	if s.capacityBound {
		aim.MaxPatience = tunables.PatiencePerInstance * int64(len(s.p.Instances))
	}
	improved := s.improve(graceCtx, l, b, func(l *migrate.Ledger, b budget.Budget) bool {
		first := s.clock.steps
		aim.Report = func(steps int64, machines int, gain float64) {
			s.clock.steps = first + steps
			cost := before.state.Cost - gain
			if s.best != nil && !s.hasJobs() && s.best.cost < cost {
				cost, machines = s.best.cost, s.best.ledger.MachinesUsed()
			}
			s.report(Packing, cost, machines)
		}
		done := repair.Consolidate(ctx, l, s.repairConfig(b), aim, &s.random)
		s.clock.steps, stalled = first+done.Steps, done.Stalled
		return done.Gain > 0
	})
	if after := s.measured(improved); after.state.Cost < before.state.Cost {
		return after, stalled
	}
	return before, stalled
}

// ignoresRounds reports whether the repair search should work on a target assignment, which is quicker and reaches further, and then route to it.
func (s *search) ignoresRounds(l *migrate.Ledger) bool {
	return s.capacityBound && l.Rounds() > 1 && !s.unroutable
}

// improve runs a search on a copy of l, and returns the result, or l if the search reports no change.
func (s *search) improve(graceCtx context.Context, l *migrate.Ledger, b budget.Budget, run func(*migrate.Ledger, budget.Budget) bool) *migrate.Ledger {
	if s.ignoresRounds(l) {
		left := s.clock.track(b)
		target := l.TargetAssignment()
		changed := run(target, b.Until(s.clock.beforeRouting(b.Deadline, &s.params.Search)))
		if !changed {
			return l
		}
		routed, reached := s.route(graceCtx, l, route.Targets(l, target), 0)
		s.unroutable = !reached
		if reached {
			return routed
		}
		if routed.MachinesUsed() < l.MachinesUsed() {
			l = routed
		}
		if b = left(); b.IsSpent() {
			b = s.searchBudget().Part(s.params.Search.FirstPackShare)
		}
	}
	changed := l.Clone()
	run(changed, b)
	return changed
}
