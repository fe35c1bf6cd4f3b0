package service

import (
	"context"
	"errors"
	"maps"
	"slices"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"place/internal/dispatch"
	"place/internal/dispatch/api"
)

// maxUnsent is the bytes of results that may wait for slow clients.
const maxUnsent = 256 << 20

var (
	errEnded = errors.New("the job has ended")
	errSlow  = errors.New("the results are read too slowly")
)

// caller is a client that waits for its job. A nil report is a sign of life.
type caller struct {
	*mailbox[*dispatch.Report]
	unsent  int
	dropped chan struct{}
}

type submissions struct {
	api.UnimplementedSchedulerServer
	*Scheduler
}

func (s submissions) Submit(packed *api.Job, stream grpc.ServerStreamingServer[api.Progress]) (err error) {
	if len(packed.GetTasks()) > dispatch.MaxTasks { // millions of empty ones fit in a message
		return status.Errorf(codes.InvalidArgument, "a job may have %d tasks", dispatch.MaxTasks)
	}
	job := unpackJob(packed)
	if err := job.Check(); err != nil {
		return status.Error(codes.InvalidArgument, err.Error())
	}
	ctx, hangUp := context.WithCancelCause(stream.Context())
	defer hangUp(nil)
	c := &caller{mailbox: newMailbox[*dispatch.Report](hangUp), dropped: make(chan struct{})}
	c.send(nil)
	var id dispatch.JobID
	s.locked(func() {
		id, err = s.core.Submit(job)
		if err == nil {
			s.callers[id] = c
		}
	})
	if err != nil {
		return statusOf(err)
	}
	defer s.locked(func() {
		s.core.Abandon(id)
		s.drop(id)
	})

	// Only the end of this call frees a Send that waits for a client which does not read.
	pumped := make(chan error, 1)
	go func() {
		pumped <- c.pump(ctx, func(r *dispatch.Report) error {
			if r == nil {
				return stream.Send(&api.Progress{})
			}
			s.locked(func() { s.count(id, r, -1) })
			return stream.Send(&api.Progress{Report: packReport(*r)})
		}, func() { c.send(nil) })
	}()
	select {
	case <-c.dropped:
		return statusOf(errSlow)
	case err = <-pumped:
		if err != nil {
			return err
		}
		return statusOf(context.Cause(ctx))
	}
}

// count adds a result to those that wait, or takes it off. Past the limit, it drops the client that is furthest behind.
func (s *Scheduler) count(job dispatch.JobID, r *dispatch.Report, times int) {
	const overhead = 100
	c, size := s.callers[job], times*(overhead+len(r.Output)+len(r.Error))
	if c == nil {
		return
	}
	c.unsent += size
	s.unsent += size
	for s.unsent > maxUnsent {
		s.drop(slices.MaxFunc(slices.Collect(maps.Keys(s.callers)), func(a, b dispatch.JobID) int { return s.callers[a].unsent - s.callers[b].unsent }))
	}
}

func (s *Scheduler) drop(job dispatch.JobID) {
	if c := s.callers[job]; c != nil {
		delete(s.callers, job)
		s.unsent -= c.unsent
		close(c.dropped)
	}
}

func statusOf(err error) error {
	code := codes.Unavailable
	switch {
	case errors.Is(err, errEnded):
		return nil
	case errors.Is(err, dispatch.ErrOverloaded):
		code = codes.ResourceExhausted
	case errors.Is(err, dispatch.ErrNoMatch):
		code = codes.FailedPrecondition
	}
	return status.Error(code, err.Error())
}
