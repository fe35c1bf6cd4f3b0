package solver

import (
	"context"
	"fmt"
	"math"
	"slices"

	"place/internal/budget"
	"place/internal/random"
	"place/migrate"
	"place/migrate/route"
	"place/model"
	"place/score"
)

// Migrate returns a valid plan in which each instance ends on its target, or a *NoPlanError. The budget
// that routing leaves goes to the jobs. The policy holds, but the moves need not save anything.
func Migrate(ctx context.Context, p *model.Problem, rules model.RuleSet, targets []model.MachineID, options Options) (*Result, error) {
	s, err := newSearch(ctx, p, rules, options)
	if err != nil {
		return nil, err
	}
	p = s.p
	if len(targets) != len(p.Instances) || slices.ContainsFunc(targets, func(m model.MachineID) bool { return m < 0 || int(m) >= len(p.Machines) }) {
		return nil, fmt.Errorf("each of the %d instances needs one of the %d machines as its target", len(p.Instances), len(p.Machines))
	}
	graceCtx, stop := s.withGrace(ctx)
	defer stop()
	s.report(Routing, 0, 0)
	start := migrate.NewLedger(p, rules, s.kernel)
	if end := s.send(start.TargetAssignment(), targets); len(end.Waiting()) > 0 {
		return nil, s.explainMissed(end, targets, true)
	}
	s.seeded = s.routeTo(graceCtx, start, targets, &s.random)
	if len(s.seeded.Waiting()) > 0 {
		return nil, s.explainMissed(s.seeded, targets, false)
	}
	lowerBound, routed := s.findGuide(ctx), s.measured(s.seeded)
	if !s.complete(ctx, graceCtx, routed, budget.Budget{}) {
		return nil, explainNoRoom(p, s.jobReserve.failure)
	}
	if s.hasJobs() && s.clock.hasBudget(ctx) {
		s.complete(ctx, graceCtx, routed, s.clock.left())
	}
	s.jobCostBefore = s.best.cost - routed.state.Cost
	anyGain := *p
	anyGain.Policy.MoveCost, anyGain.Policy.MinGain = 0, 0
	return s.result(score.Check(&anyGain, rules, s.best.plan), lowerBound)
}

// send moves each instance straight to its target, those that are there already first. Any that cannot is left Waiting.
func (s *search) send(l *migrate.Ledger, targets []model.MachineID) *migrate.Ledger {
	shard := l.Whole(&s.random)
	for _, stays := range []bool{true, false} {
		for k, to := range targets {
			if i := model.InstanceID(k); l.Home(i) == to == stays {
				shard.Move(migrate.Transfer{Instance: i, To: to})
			}
		}
	}
	return l
}

// routeTo returns the attempt that left the fewest Waiting.
func (s *search) routeTo(ctx context.Context, l *migrate.Ledger, targets []model.MachineID, stream *random.Stream) (best *migrate.Ledger) {
	if l.Rounds() == 1 {
		return s.send(l, targets)
	}
	for failures := 0; failures < s.params.Search.RouteAttempts; failures++ {
		next := route.Exactly(ctx, l, targets, math.MaxInt64, &s.params.Route, stream)
		if !next.MaxMoves.Allows(next.MoveCount()) { // a sequence has parked too many
			break
		}
		if best == nil || len(next.Waiting()) < len(best.Waiting()) {
			best, failures = next, 0
		}
		if len(best.Waiting()) == 0 || ctx.Err() != nil {
			break
		}
		if s.objective.Sequential() {
			l = next.Clone()
			l.CommitFirstRound()
		}
	}
	return best
}

func (s *search) explainMissed(l *migrate.Ledger, targets []model.MachineID, proven bool) error {
	waiting, shard := l.Waiting(), l.Whole(&s.random)
	e := &NoPlanError{Proven: proven}
	for _, i := range waiting {
		inst := &s.p.Instances[i]
		e.Reasons = append(e.Reasons, fmt.Sprintf("instance %s of %s cannot end on %s: %s",
			inst.Name, s.p.Apps[inst.App].Name, s.p.Machines[targets[i]].Name, obstacle(shard, s.p, s.objective.RuleSet, i, targets[i])))
	}
	return e
}
