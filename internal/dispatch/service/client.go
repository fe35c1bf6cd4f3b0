package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"place/internal/dispatch"
	"place/internal/dispatch/api"
)

// ErrUnfinished says that a sound job was refused, or left with tasks that have no result.
var ErrUnfinished = errors.New("the job is not done")

// Client submits jobs to the first scheduler that takes them, and stays with that one. It is safe for concurrent use.
type Client struct {
	Wait time.Duration     // how long to try while no scheduler takes a job
	Note func(text string) // is told why a scheduler was skipped

	addresses []string
	conns     []*grpc.ClientConn
	current   atomic.Int32
}

// NewClient connects to a scheduler when it first needs it.
func NewClient(network Network, schedulers []string) (*Client, error) {
	c := &Client{addresses: schedulers, Note: func(string) {}}
	for _, address := range schedulers {
		conn, err := network.dial(address)
		if err != nil {
			c.Close()
			return nil, err
		}
		c.conns = append(c.conns, conn)
	}
	return c, nil
}

// Close abandons the jobs that are under way.
func (c *Client) Close() {
	for _, conn := range c.conns {
		_ = conn.Close() // it fails only if it is closed already
	}
}

// submission is a job on its way through the schedulers.
type submission struct {
	job    *api.Job
	open   map[int32]bool // the tasks with no result, by number
	report func(dispatch.Report)
	held   time.Time // when a scheduler last had it
}

// Run reports each task once, as it ends. When a scheduler fails, the tasks without a result go to the next, so they may run twice.
func (c *Client) Run(ctx context.Context, job *dispatch.Job, report func(dispatch.Report)) error {
	if err := job.Check(); err != nil {
		return err
	}
	s := &submission{job: packJob(job), open: map[int32]bool{}, report: report, held: time.Now()}
	if size := proto.Size(s.job); size > MaxJobBytes {
		return fmt.Errorf("the job has %d bytes: split it into jobs of at most %d", size, MaxJobBytes)
	}
	for _, t := range job.Tasks {
		s.open[t.Number] = true
	}
	noted := make([]codes.Code, len(c.conns))
	for pause := firstPause; ; pause = longer(pause, heartbeat/2) {
		final, err := c.round(ctx, s, noted)
		if err == nil {
			return nil
		}
		if final || time.Since(s.held) >= c.Wait || !sleep(ctx, pause) {
			return fmt.Errorf("%w: %w", ErrUnfinished, cmp.Or(context.Cause(ctx), err))
		}
	}
}

// round tries each scheduler once. final is set if a scheduler refused the job outright and none of it has run. Overload is
// such a refusal, and is not retried.
func (c *Client) round(ctx context.Context, s *submission, noted []codes.Code) (final bool, failure error) {
	first := int(c.current.Load())
	for k := range c.conns {
		k = (first + k) % len(c.conns)
		accepted, err := s.submit(ctx, c.conns[k])
		if len(s.open) == 0 {
			c.current.Store(int32(k))
			return true, nil
		}
		if ctx.Err() != nil {
			return true, ctx.Err()
		}
		code := status.Code(err)
		refused := code == codes.ResourceExhausted || code == codes.FailedPrecondition || code == codes.InvalidArgument || code == codes.Unimplemented
		err = fmt.Errorf("scheduler %s: %s", c.addresses[k], explain(err))
		if accepted && !refused {
			s.job.Resumed, s.held, noted[k] = true, time.Now(), codes.OK
			err = fmt.Errorf("%w; its %d unfinished tasks may run twice", err, len(s.open))
		}
		if !final {
			final, failure = refused && !s.job.Resumed, err
		}
		if noted[k] != code && (!final || k != (first+len(c.conns)-1)%len(c.conns)) {
			c.Note(err.Error())
			noted[k] = code
		}
	}
	return final && !s.job.Resumed, failure
}

// submit returns why the stream ended, which is io.EOF if it did so well.
func (s *submission) submit(ctx context.Context, conn *grpc.ClientConn) (accepted bool, err error) {
	ctx, hangUp := context.WithCancelCause(ctx)
	defer hangUp(nil)
	watch := newWatchdog(hangUp)
	defer watch.Stop()
	s.job.Tasks = slices.DeleteFunc(s.job.Tasks, func(t *api.Task) bool { return !s.open[t.GetNumber()] })
	stream, err := api.NewSchedulerClient(conn).Submit(ctx, s.job)
	for err == nil {
		var progress *api.Progress
		progress, err = receive(watch, stream.Recv)
		if err != nil {
			break
		}
		accepted = true
		if r := progress.GetReport(); r != nil && s.open[r.GetNumber()] {
			delete(s.open, r.GetNumber())
			s.report(unpackReport(r))
		}
		if len(s.open) == 0 {
			err = io.EOF
		}
	}
	return accepted, cmp.Or(context.Cause(ctx), err)
}
