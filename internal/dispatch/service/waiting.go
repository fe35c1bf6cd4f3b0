package service

import (
	"context"
	"fmt"
	"time"
)

// firstPause is the least time before something that failed is tried again.
const firstPause = 50 * time.Millisecond

func longer(pause, most time.Duration) time.Duration { return min(max(2*pause, firstPause), most) }

// sleep waits for length or until ctx ends, and reports whether ctx is still live.
func sleep(ctx context.Context, length time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(length):
	}
	return ctx.Err() == nil
}

var errSilent = fmt.Errorf("no sign of life for %v", silenceTimeout)

// watchdog gives up a peer that keeps this side waiting. gRPC's clients cannot ping more often than every 10 s.
type watchdog struct{ *time.Timer }

// newWatchdog returns a watchdog that is already running, which limits the time to connect.
func newWatchdog(hangUp context.CancelCauseFunc) watchdog {
	return watchdog{time.AfterFunc(silenceTimeout, func() { hangUp(errSilent) })}
}

// receive counts only the wait for the peer, and not the time that this side takes over a message.
func receive[T any](watch watchdog, recv func() (T, error)) (T, error) {
	watch.Reset(silenceTimeout)
	defer watch.Stop()
	return recv()
}
