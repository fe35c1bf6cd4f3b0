package service

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/reflection"
	"google.golang.org/grpc/status"

	"place/internal/dispatch"
	"place/internal/dispatch/api"
)

const (
	// drainTime is how long the jobs in hand have after a signal. Their clients then go to another scheduler.
	drainTime = 20 * time.Second
	// maxUnsent is the bytes of results that may wait for slow clients.
	maxUnsent = 256 << 20
)

// Scheduler serves clients, and keeps a stream open to each worker.
type Scheduler struct {
	Network Network
	Workers []string // addresses
	Options dispatch.SchedulerOptions
	Log     *slog.Logger

	mu      sync.Mutex
	core    *dispatch.Scheduler
	links   []*mailbox[dispatch.Message] // by worker; nil while it is down
	callers map[dispatch.JobID]*caller
	unsent  int
}

// caller is a client that waits for its job. A nil report is a sign of life.
type caller struct {
	*mailbox[*dispatch.Report]
	unsent int
}

// Serve returns once the context has ended and the jobs in hand have, too.
func (s *Scheduler) Serve(ctx context.Context, listener net.Listener) error {
	s.core = dispatch.NewScheduler(len(s.Workers), s.Options, schedulerPort{s})
	s.links, s.callers = make([]*mailbox[dispatch.Message], len(s.Workers)), map[dispatch.JobID]*caller{}

	var background, untried sync.WaitGroup
	defer background.Wait()
	running, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	untried.Add(len(s.Workers))
	for w := range s.Workers {
		background.Go(func() { s.keepLink(running, dispatch.WorkerID(w), sync.OnceFunc(untried.Done)) })
	}
	background.Go(func() {
		for sleep(running, dispatch.TickTime) {
			s.locked(s.core.Tick)
		}
	})
	untried.Wait() // or the first jobs would all go to the first worker

	server := s.Network.server(MaxJobBytes)
	api.RegisterSchedulerServer(server, submissions{Scheduler: s})
	reflection.Register(server)
	s.Log.Info("listening", "address", listener.Addr(), "method", s.Options.Method)
	return serve(ctx, server, listener, drainTime)
}

func (s *Scheduler) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

type submissions struct {
	api.UnimplementedSchedulerServer
	*Scheduler
}

var (
	errEnded = errors.New("the job has ended")
	errSlow  = status.Error(codes.Unavailable, "the results are read too slowly")
)

func (s submissions) Submit(packed *api.Job, stream grpc.ServerStreamingServer[api.Progress]) (err error) {
	job := unpackJob(packed)
	if err := job.Check(); err != nil {
		return status.Error(codes.InvalidArgument, err.Error())
	}
	ctx, hangUp := context.WithCancelCause(stream.Context())
	defer hangUp(nil)
	c := &caller{mailbox: newMailbox[*dispatch.Report](hangUp)}
	c.send(nil)
	var id dispatch.JobID
	s.locked(func() {
		if id, err = s.core.Submit(job); err == nil {
			s.callers[id] = c
		}
	})
	if err != nil {
		return refusal(err)
	}
	// This cannot wait for the pump, which a client that does not read holds up.
	context.AfterFunc(ctx, func() { s.locked(func() { s.core.Abandon(id) }) })
	defer s.locked(func() {
		delete(s.callers, id)
		s.unsent -= c.unsent
	})
	err = c.pump(ctx, func(r *dispatch.Report) error {
		if r == nil {
			return stream.Send(&api.Progress{})
		}
		s.locked(func() { s.count(c, r, -1) })
		return stream.Send(&api.Progress{Report: packReport(*r)})
	}, func() { c.send(nil) })
	if cause := context.Cause(ctx); err == nil && !errors.Is(cause, errEnded) {
		return cause
	}
	return err
}

func (s *Scheduler) count(c *caller, r *dispatch.Report, times int) {
	const overhead = 100
	size := times * (overhead + len(r.Output) + len(r.Error))
	c.unsent, s.unsent = c.unsent+size, s.unsent+size
}

func refusal(err error) error {
	code := codes.Unavailable
	switch {
	case errors.Is(err, dispatch.ErrOverloaded):
		code = codes.ResourceExhausted
	case errors.Is(err, dispatch.ErrNoMatch):
		code = codes.FailedPrecondition
	}
	return status.Error(code, err.Error())
}

// schedulerPort is called with the lock held.
type schedulerPort struct{ *Scheduler }

func (s schedulerPort) Send(to dispatch.WorkerID, m dispatch.Message) { s.links[to].send(m) }

func (s schedulerPort) Report(job dispatch.JobID, r dispatch.Report) {
	switch c := s.callers[job]; {
	case c == nil:
	case s.unsent > maxUnsent && c.unsent > MaxJobBytes: // those that keep up are spared
		c.hangUp(errSlow)
	default:
		s.count(c, &r, 1)
		c.send(&r)
	}
}

func (s schedulerPort) End(job dispatch.JobID, err error) {
	switch c := s.callers[job]; {
	case c == nil:
	case err != nil:
		c.hangUp(refusal(err))
	default:
		c.hangUp(errEnded)
	}
}
