package repair

import (
	"cmp"
	"context"
	"math"
	"slices"

	"place/internal/random"
	"place/migrate"
	"place/model"
)

// MendBreaches reduces the breaches of ceilings and spreads that l has from its start, the worst first, as far
// as the policy and the budget allow. l never allows a mended breach again. It returns the steps that it made.
func MendBreaches(ctx context.Context, l *migrate.Ledger, c Config, stream *random.Stream) (steps int64) {
	if l.Breaches() == 0 {
		return 0
	}
	l.Ratchet()
	m := &mender{patience: c.Params.FirstBreachPatience}
	for l.Breaches() > 0 && m.patience <= c.Params.MaxBreachPatience {
		m.worker = newRun(ctx, l, c).onAllMachines(stream)
		m.steps = steps
		mended := m.mendAll()
		steps = m.steps
		l.Ratchet()
		if !m.goesOn() {
			break
		}
		if !mended {
			m.patience *= 4
		}
	}
	return steps
}

// mender makes passes over the breaches.
type mender struct {
	*worker
	patience     int64
	lastProgress int64 // in steps
}

// goesOn is false at the end of the budget, or after a long stall. While attempts are still brief and
// moves are left, a stall does not end it: the hard breaches come first, and easy ones may follow.
func (w *mender) goesOn() bool {
	stalled := w.steps-w.lastProgress > max(w.Params.MinBreachStall, int64(w.Params.BreachStallShare*float64(w.lastProgress)))
	return w.hasBudget() && (!stalled || w.patience == w.Params.FirstBreachPatience && w.shard.MovesLeft() > 0)
}

// mendAll makes one pass, and reports whether it has reduced any breach.
func (w *mender) mendAll() (mended bool) {
	breaches, excess := w.l.ListBreaches(), map[model.MachineID]float64{}
	for _, b := range breaches {
		if b.Machine != model.NoMachine {
			excess[b.Machine] = w.cost(b.Machine) - w.Objective.Price(b.Machine)
		}
	}
	grade := func(b migrate.Breach) float64 { return math.Ceil(b.Size / w.Params.BreachGrade) }
	slices.SortStableFunc(breaches, func(a, b migrate.Breach) int { // ceilings come before spreads
		return cmp.Or(int(min(b.Machine, 0)-min(a.Machine, 0)), cmp.Compare(grade(b), grade(a)), cmp.Compare(excess[b.Machine], excess[a.Machine]))
	})
	for _, b := range breaches {
		for k := 0; k < len(w.Params.BreachShares) && w.goesOn(); k++ {
			reduced := w.mend(b, w.Params.BreachShares[k], w.patience)
			if !reduced {
				continue
			}
			mended = true
			if k == 0 || w.shard.MovesLeft() > 0 {
				w.lastProgress = w.steps
			}
			break
		}
	}
	return mended
}

// mend attempts to leave only a share of a breach.
func (w *worker) mend(b migrate.Breach, share float64, patience int64) bool {
	undo := w.l.Tighten(b, share)
	if b.Machine != model.NoMachine {
		w.changed(b.Machine)
		w.suspect(b.Machine)
		patience += int64(w.l.Count(b.Machine))
	} else {
		for _, app := range w.l.Problem.Policy.Limits[b.Quota.Limit()].Apps {
			for _, i := range w.siblings[app] {
				if slices.Contains(w.exceeded(i), b.Quota) {
					w.suspect(w.l.Route(i).To)
				}
			}
		}
		patience += int64(b.Size)
	}
	mended := w.repair(patience)
	if !mended {
		undo()
	}
	if b.Machine != model.NoMachine {
		w.changed(b.Machine)
	}
	w.end(mended)
	return mended
}
