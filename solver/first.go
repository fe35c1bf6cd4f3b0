package solver

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sync"
	"time"

	"place/internal/budget"
	"place/internal/random"
	"place/migrate"
	"place/migrate/route"
	"place/model"
	"place/solver/internal/construct"
	"place/solver/internal/pattern"
	"place/solver/internal/repair"
)

// firstMigration makes only the moves that are required: by first fit, and by the repair search where that is not enough.
// It gives up only with a proof, at the end of ctx, or when it has made its steps under a budget in steps.
func (s *search) firstMigration(ctx context.Context) (*migrate.Ledger, error) {
	s.report(Seeding, 0, 0)
	started := time.Now()
	start := migrate.NewLedger(s.p, s.objective.RuleSet, s.kernel)
	maxSeedTime := s.params.Search.LedgersPerSeed * time.Since(started)
	start.MaxMachines = model.Limit{} // first fit would choose the machines blindly
	order := slices.Clone(s.order)
	if start.MoveLimited {
		usedFirst(heldAtStart(s.p), order)
	}
	l := construct.Run(ctx, start, order, &s.params.Construct, &s.random)
	s.clock.seedTime = min(time.Since(started), maxSeedTime)
	if isHopeless(l) {
		return nil, explainWaiting(l, s.objective.RuleSet, true)
	}

	greedy, tunables := l, &s.params.Search
	steps, left := tunables.FirstSteps+tunables.FirstStepsPerInstance*int64(len(l.Waiting())), s.requiredSteps()
	var patterns *pattern.Search
	if len(l.Waiting()) > 0 {
		patterns = s.allPatterns()
	}
	if patterns != nil {
		defer patterns.Close()
	}
	for made, attempts := 0, 1; !s.isComplete(l) && left > 0 && ctx.Err() == nil; made, attempts = made+attempts, min(s.Threads, tunables.MaxRacers) {
		s.report(Seeding, 0, 0)
		from := greedy
		if len(l.Waiting()) == 0 && !l.MaxMoves.Set { // under a budget, the moves made so far may have been the wrong ones
			from = l
		}
		next := s.race(ctx, from, made, attempts, min(steps, left))
		if len(next.Waiting()) == 0 && (len(l.Waiting()) > 0 || next.MachinesUsed() < l.MachinesUsed()) {
			l = next
		}
		if len(l.Waiting()) > 0 && patterns != nil && patterns.Run(ctx, budget.Budget{Steps: steps}.Part(tunables.ProofShare), nil).Impossible {
			return nil, explainWaiting(l, s.objective.RuleSet, true)
		}
		steps, left = int64(min(float64(steps)*tunables.FirstGrowth, math.MaxInt64/2)), left-steps
	}
	switch limit := s.p.Policy.MaxMachines; {
	case len(l.Waiting()) > 0:
		return nil, explainWaiting(l, s.objective.RuleSet, false)
	case !limit.Allows(l.MachinesUsed()):
		return nil, &NoPlanError{Reasons: []string{fmt.Sprintf(
			"max-machines allows %d, and the fewest on which the instances were placed, within the other limits, is %d", limit.Most, l.MachinesUsed())}}
	}
	l.MaxMachines = s.p.Policy.MaxMachines
	return l, nil
}

// requiredSteps is what the first migration may take under a budget in steps, and the start's breaches as much again. Neither counts against it.
func (s *search) requiredSteps() int64 {
	const unlimited = math.MaxInt64 / 2
	if !s.Deadline.IsZero() {
		return unlimited
	}
	return min(s.Steps, unlimited) + s.params.Search.RequiredSteps + s.params.Search.RequiredStepsPerInstance*int64(len(s.p.Instances))
}

func (s *search) isComplete(l *migrate.Ledger) bool {
	return len(l.Waiting()) == 0 && s.p.Policy.MaxMachines.Allows(l.MachinesUsed())
}

// isHopeless reports whether some Waiting instance is too large for every machine that the policy allows it.
func isHopeless(l *migrate.Ledger) bool {
	p, machines := l.Problem, l.Problem.MachineIDs()
	return slices.ContainsFunc(l.Waiting(), func(i model.InstanceID) bool {
		return !slices.ContainsFunc(machines, func(m model.MachineID) bool {
			return !l.Forbids(i, m) && p.Machines[m].CanHold(&p.Apps[p.Instances[i].App])
		})
	})
}

// race makes n attempts at once, numbered from `first`. It returns the first that is complete, or else one that has placed all instances on the fewest machines.
func (s *search) race(ctx context.Context, from *migrate.Ledger, first, n int, steps int64) *migrate.Ledger {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	results := make([]*migrate.Ledger, n)
	var running sync.WaitGroup
	for k := range results {
		stream := s.random.Split()
		running.Go(func() {
			results[k] = s.completeMigration(ctx, from, first+k, steps, &stream)
			if (k == 0 || !s.Deadline.IsZero()) && s.isComplete(results[k]) { // under a budget in steps, the winner must not depend on the clock
				cancel()
			}
		})
	}
	running.Wait()
	if k := slices.IndexFunc(results, s.isComplete); k >= 0 {
		return results[k]
	}
	return slices.MinFunc(results, func(a, b *migrate.Ledger) int {
		return cmp.Or(len(a.Waiting())-len(b.Waiting()), a.MachinesUsed()-b.MachinesUsed())
	})
}

// completeMigration repairs a copy of l. Every other attempt moves only the instances that must move. Of the rest, half keep to the rounds, and half
// look for an end state alone and then route to it. That is better where there is room to park and in a long sequence, and quicker at closing machines.
func (s *search) completeMigration(ctx context.Context, l *migrate.Ledger, attempt int, steps int64, stream *random.Stream) *migrate.Ledger {
	config := s.repairConfig(budget.Budget{Steps: steps})
	placing := config
	placing.KeepsHomes = attempt%2 == 0
	complete := func(l *migrate.Ledger) *migrate.Ledger {
		repair.Place(ctx, l, placing, stream)
		if len(l.Waiting()) == 0 {
			repair.Shrink(ctx, l, config, s.p.Policy.MaxMachines.Cap(len(s.p.Machines)), stream)
		}
		return l
	}
	onlyCloses := len(l.Waiting()) == 0
	if ignoresRounds := attempt%4 == 3 || onlyCloses && attempt%4 != 1; !ignoresRounds || l.Rounds() == 1 {
		return complete(l.Clone())
	}
	if target := complete(l.TargetAssignment()); len(target.Waiting()) == 0 {
		if routed := s.routeTo(ctx, l, route.Targets(l, target), stream); routed != nil {
			return routed
		}
	}
	return l
}
