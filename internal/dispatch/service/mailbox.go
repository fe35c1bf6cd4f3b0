package service

import (
	"context"
	"fmt"
	"sync"
	"time"
)

// mailbox is a send queue that lets a state machine send without waiting for a slow peer. Unlike a buffered channel, it
// takes memory only for what it holds.
type mailbox[T any] struct {
	mu      sync.Mutex
	items   []T
	overrun bool
	filled  chan struct{}
	hangUp  context.CancelCauseFunc
}

// maxMail is the number of unsent messages at which a peer is disconnected.
const maxMail = 100_000

var errBehind = fmt.Errorf("it is %d messages behind", maxMail)

func newMailbox[T any](hangUp context.CancelCauseFunc) *mailbox[T] {
	return &mailbox[T]{filled: make(chan struct{}, 1), hangUp: hangUp}
}

// send does nothing if the mailbox is nil, as that of a peer that is gone.
func (b *mailbox[T]) send(item T) {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.overrun = b.overrun || len(b.items) == maxMail
	if b.overrun { // once a message is dropped, no later one may be sent
		b.hangUp(errBehind)
		return
	}
	b.items = append(b.items, item)
	select {
	case b.filled <- struct{}{}:
	default:
	}
}

// flush sends what is there.
func (b *mailbox[T]) flush(send func(T) error) error {
	b.mu.Lock()
	items := b.items
	b.items = nil
	b.mu.Unlock()
	for _, item := range items {
		if err := send(item); err != nil {
			return err
		}
	}
	return nil
}

// pump sends until the context ends, and then what is left. It calls beat, if there is one, at every heartbeat.
func (b *mailbox[T]) pump(ctx context.Context, send func(T) error, beat func()) (err error) {
	var beats <-chan time.Time
	if beat != nil {
		beats = time.Tick(heartbeat)
	}
	for err == nil {
		select {
		case <-b.filled:
			err = b.flush(send)
		case <-beats:
			beat()
		case <-ctx.Done():
			return b.flush(send)
		}
	}
	return err
}
