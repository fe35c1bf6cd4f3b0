package solver

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"place/internal/budget"
	"place/migrate"
	"place/migrate/route"
	"place/model"
	"place/score"
	"place/solver/internal/anneal"
)

// routeAttempts is how often in a row Migrate may start over without bringing more instances to their targets.
const routeAttempts = 32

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
	lastChance, stop := withGrace(ctx, s.Deadline)
	defer stop()
	s.report(Routing, 0, 0)
	start := migrate.NewLedger(p, rules, s.kernel)
	if draft := s.send(start.TargetAssignment(), targets); len(draft.Waiting()) > 0 {
		return nil, s.explainMissed(draft, targets, true)
	}
	if s.seeded = s.routeTo(lastChance, start, targets); len(s.seeded.Waiting()) > 0 {
		return nil, s.explainMissed(s.seeded, targets, false)
	}
	relaxed := s.price(ctx)
	state := anneal.Measure(s.seeded, rules)
	if s.complete(ctx, lastChance, s.seeded, state, budget.Budget{}); s.best == nil {
		return nil, explainNoRoom(p, s.noRoom)
	}
	if s.hasJobs() && s.hasBudget(ctx) {
		s.complete(ctx, lastChance, s.seeded, state, s.left())
	}
	s.jobsBefore = s.best.cost - state.Cost
	s.watch.enter("")
	gainless := *p
	gainless.Policy.MoveCost, gainless.Policy.MinGain = 0, 0
	return s.result(score.Check(&gainless, rules, s.best.plan), relaxed)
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
func (s *search) routeTo(ctx context.Context, l *migrate.Ledger, targets []model.MachineID) (best *migrate.Ledger) {
	if l.Rounds() == 1 {
		return s.send(l, targets)
	}
	for inVain := 0; inVain < routeAttempts; inVain++ {
		started := time.Now()
		next := route.Exactly(ctx, l, targets, math.MaxInt64, &s.random)
		if !next.MaxMoves.Allows(next.MoveCount()) { // a sequence has parked too many
			break
		}
		if best == nil || len(next.Waiting()) < len(best.Waiting()) {
			best, inVain = next, 0
		}
		if s.routeTime = time.Since(started); len(best.Waiting()) == 0 || ctx.Err() != nil {
			break
		}
		if s.rules.Sequential() {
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
			inst.Name, s.p.Apps[inst.App].Name, s.p.Machines[targets[i]].Name, obstacle(shard, s.p, s.rules, i, targets[i])))
	}
	return e
}
