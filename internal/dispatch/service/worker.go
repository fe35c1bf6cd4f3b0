package service

import (
	"context"
	"log/slog"
	"net"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"place/internal/dispatch"
	"place/internal/dispatch/api"
)

// Worker serves schedulers, and keeps one executor running for each slot.
type Worker struct {
	Network Network
	Name    string
	Labels  map[string]string
	Slots   func() int // asked every second
	Command []string   // the executor's; only the operator sets it
	Timeout time.Duration
	Options dispatch.WorkerOptions
	Log     *slog.Logger

	started time.Time
	tasks   chan assignment // for whichever executor is idle

	mu                     sync.Mutex
	core                   *dispatch.Worker
	links                  map[dispatch.LinkID]*mailbox[*api.FromWorker]
	lastLink               dispatch.LinkID
	wanted, ready, offered int // slots; those offered are both wanted and have an executor ready
}

// Serve returns once the context has ended and the running tasks have, too. It fails if the first executors do not start.
func (w *Worker) Serve(ctx context.Context, listener net.Listener) error {
	w.started, w.tasks = time.Now(), make(chan assignment, dispatch.MaxSlots)
	w.core, w.links = dispatch.NewWorker(w.Options, workerPort{w}), map[dispatch.LinkID]*mailbox[*api.FromWorker]{}

	server := w.Network.server(maxMessageBytes)
	serving, stop := context.WithCancel(context.Background()) // schedulers must still hear of the last tasks
	api.RegisterWorkerServer(server, attachments{Worker: w, serving: serving})
	group, working := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer stop()
		return (&pool{Worker: w}).run(working, func() {
			w.Log.Info("listening", "address", listener.Addr(), "name", w.Name)
			group.Go(func() error { return serve(serving, server, listener, silenceTimeout) })
		})
	})
	if err := group.Wait(); ctx.Err() == nil {
		return err
	}
	return nil
}

// locked passes the time, which it reads under the lock so that it never goes back.
func (w *Worker) locked(do func(now time.Duration)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	do(time.Since(w.started))
}

// resize follows a change in the slots that are wanted or ready.
func (w *Worker) resize(now time.Duration) {
	if slots := min(w.wanted, w.ready); slots != w.offered {
		w.offered = slots
		for _, link := range w.links {
			link.send(w.profile())
		}
		w.core.Resize(now, slots)
	}
}

func (w *Worker) profile() *api.FromWorker {
	return &api.FromWorker{News: &api.FromWorker_Profile{Profile: &api.Profile{Name: w.Name, Labels: w.Labels, Slots: int32(w.offered)}}}
}

type attachments struct {
	api.UnimplementedWorkerServer
	*Worker
	serving context.Context
}

func (w attachments) Attach(stream grpc.BidiStreamingServer[api.Message, api.FromWorker]) error {
	ctx, hangUp := context.WithCancelCause(w.serving)
	defer hangUp(nil)
	link := newMailbox[*api.FromWorker](hangUp)
	var id dispatch.LinkID
	w.locked(func(time.Duration) {
		w.lastLink++
		id, w.links[w.lastLink] = w.lastLink, link
		link.send(w.profile())
	})
	go func() {
		hangUp(w.listen(ctx, id, stream))
		w.locked(func(now time.Duration) {
			delete(w.links, id)
			w.core.Detach(now, id)
		})
	}()
	err := link.pump(ctx, stream.Send, func() { w.locked(func(time.Duration) { link.send(w.profile()) }) })
	if err == nil && w.serving.Err() == nil {
		err = status.Error(codes.Aborted, "the worker dropped this scheduler: "+context.Cause(ctx).Error())
	}
	return err
}

func (w *Worker) listen(ctx context.Context, link dispatch.LinkID, stream grpc.BidiStreamingServer[api.Message, api.FromWorker]) error {
	for ctx.Err() == nil {
		packed, err := stream.Recv()
		if err != nil {
			return err
		}
		m, err := unpackMessage(packed)
		if err != nil {
			return err
		}
		w.locked(func(now time.Duration) { w.core.Receive(now, link, m) })
	}
	return nil
}

// workerPort is called with the lock held.
type workerPort struct{ *Worker }

func (w workerPort) Send(to dispatch.LinkID, m dispatch.Message) {
	w.links[to].send(&api.FromWorker{News: &api.FromWorker_Message{Message: packMessage(m)}})
}

func (w workerPort) Start(slot int32, origin *dispatch.Origin, task *dispatch.Task) {
	w.tasks <- assignment{slot, origin, task} // it has room for every slot
}
