package repair

import (
	"context"

	"place/internal/random"
	"place/migrate"
	"place/model"
)

// ReduceMoves lowers the number of moves at no higher cost, until its attempts keep failing or its budget ends. It returns the steps that it made.
func ReduceMoves(ctx context.Context, l *migrate.Ledger, c Config, stream *random.Stream) (steps int64) {
	if l.MoveCount() == l.Problem.Unplaced() {
		return 0
	}
	w := newWorker(newRun(ctx, l, c), l.Whole(stream), c.Budget, stream.Split())
	w.setPartners(inUse(l, c.Machines))
	for failures := 0; failures < c.Params.MaxFailures && w.hasBudget() && w.maySaveMove(); failures++ {
		w.movesWithheld = w.shard.MovesLeft() + 1
		repaired := w.repair(c.Params.MovePatience * int64(1+failures))
		cost, _ := w.added()
		saved := repaired && cost <= negligibleCost
		w.end(saved)
		if saved {
			failures = -1
		}
	}
	return w.steps
}

// negligibleCost is the change in cost that counts as none.
const negligibleCost = 1e-9

func (w *worker) maySaveMove() bool {
	n := len(w.l.Problem.Instances)
	for k, first := 0, w.random.Below(n); k < n; k++ {
		i := model.InstanceID((first + k) % n)
		if moves := w.l.MovesOf(i); moves > 1 || moves == 1 && w.mayReturn(i) {
			return true
		}
	}
	return false
}

func inUse(l *migrate.Ledger, machines []model.MachineID) (used []model.MachineID) {
	for _, m := range machines {
		if l.Count(m) > 0 {
			used = append(used, m)
		}
	}
	return used
}
