package service

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"
	"time"

	"place/internal/router"
)

type cluster struct {
	name, address string
	source        Source
	state         atomic.Pointer[state]
}

// state is a cluster's latest snapshot, and how its last poll ended.
type state struct {
	snapshot *router.Snapshot
	outcome  outcome
	failure  error
}

type outcome string

const (
	pollOK      outcome = "ok"
	pollPartial outcome = "partial" // it gave a snapshot, and an error
	pollFailed  outcome = "failed"
)

// poll polls cluster k until ctx ends. Each cluster has its own goroutine, so that a slow one delays no other.
func (s *Service) poll(ctx context.Context, k int) {
	c, ticks := s.clusters[k], time.Tick(s.config.Poll.Duration)
	for ctx.Err() == nil {
		snapshot, err := c.source.Poll(ctx)
		if ctx.Err() == nil {
			s.record(k, snapshot, err)
		}
		select {
		case <-ticks:
		case <-ctx.Done():
		}
	}
}

// startTimeouts is how many timeouts to wait for a first poll: one for a manager that hangs, and two for the replies of its
// standby.
const startTimeouts = 3

// isStarting is true while a cluster may yet answer its first poll. Until then the quickest would get every job.
func (s *Service) isStarting() bool {
	return time.Since(s.started) < startTimeouts*s.config.Timeout.Duration &&
		slices.ContainsFunc(s.clusters, func(c *cluster) bool { return c.state.Load().outcome == "" })
}

func (s *Service) record(k int, snapshot *router.Snapshot, err error) {
	c := s.clusters[k]
	last := c.state.Load()
	next := &state{cmp.Or(snapshot, last.snapshot), pollFailed, err}
	if snapshot != nil {
		snapshot.Address = cmp.Or(c.address, snapshot.Address)
		s.router.Update(k, snapshot)
		lacksQueues := s.config.Policy.Policy == router.InQueue && snapshot.Queues != nil && snapshot.Queues.Taken.IsZero()
		if snapshot.Total != (router.Resources{}) && !lacksQueues {
			s.canRoute.Store(true)
		}
		next.outcome = pollOK
		if err != nil {
			next.outcome = pollPartial
		}
	}
	c.state.Store(next)
	s.metrics.polls.WithLabelValues(c.name, string(next.outcome)).Inc()
	switch {
	case next.outcome == last.outcome: // a cluster that stays down must not fill the log
	case err != nil:
		s.log.Warn("polled", "cluster", c.name, "outcome", next.outcome, "error", err)
	default:
		s.log.Info("polled", "cluster", c.name, "outcome", next.outcome)
	}
}
