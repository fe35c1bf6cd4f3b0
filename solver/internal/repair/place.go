package repair

import (
	"context"
	"math"

	"place/internal/random"
	"place/migrate"
)

// Place gives every Waiting instance a route, or else leaves l as it is. It returns the steps that it made.
func Place(ctx context.Context, l *migrate.Ledger, c Config, stream *random.Stream) (steps int64) {
	waiting := l.Waiting()
	if len(waiting) == 0 {
		return 0
	}
	w := newRun(ctx, l, c).onAllMachines(stream)
	w.end(len(w.partners) > 0 && w.insertAll(waiting) && w.repair(math.MaxInt64))
	return w.steps
}
