package service

import (
	"context"
	"fmt"
	"time"
)

// firstPause is the least time before something that failed is tried again.
const firstPause = 50 * time.Millisecond

func longer(pause, most time.Duration) time.Duration { return min(max(2*pause, firstPause), most) }

// sleep reports whether the context has lasted.
func sleep(ctx context.Context, length time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(length):
	}
	return ctx.Err() == nil
}

var errSilent = fmt.Errorf("no sign of life for %v", silence)

// watchdog ends a context unless alive is called often enough. gRPC's clients cannot ping more often than every 10 s.
func watchdog(parent context.Context) (ctx context.Context, alive func(), cancel context.CancelCauseFunc) {
	ctx, cancel = context.WithCancelCause(parent)
	timer := time.AfterFunc(silence, func() { cancel(errSilent) })
	context.AfterFunc(ctx, func() { timer.Stop() })
	return ctx, func() { timer.Reset(silence) }, cancel
}
