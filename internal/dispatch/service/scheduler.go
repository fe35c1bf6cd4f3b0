package service

import (
	"cmp"
	"context"
	"log/slog"
	"net"
	"sync"
	"time"

	"google.golang.org/grpc/reflection"

	"place/internal/dispatch"
	"place/internal/dispatch/api"
)

// drainTime is how long the jobs in hand have after a signal. Their clients then go to another scheduler.
const drainTime = 20 * time.Second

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
	unsent  int // bytes, of all callers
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

// schedulerPort is called with the lock held.
type schedulerPort struct{ *Scheduler }

func (s schedulerPort) Send(to dispatch.WorkerID, m dispatch.Message) { s.links[to].send(m) }

func (s schedulerPort) Report(job dispatch.JobID, r dispatch.Report) {
	if c := s.callers[job]; c != nil {
		c.send(&r)
		s.count(job, &r, 1)
	}
}

func (s schedulerPort) End(job dispatch.JobID, err error) {
	if c := s.callers[job]; c != nil {
		c.hangUp(cmp.Or(err, errEnded))
	}
}
