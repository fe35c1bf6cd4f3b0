package service

import (
	"context"
	"errors"
	"sync"
	"time"

	"place/internal/dispatch"
	"place/internal/dispatch/executor"
)

// pool is a worker's executors. A slot is offered only while its executor is ready, so a broken one draws no tasks.
type pool struct {
	*Worker
	supervisors sync.WaitGroup
	retire      []context.CancelFunc // by executor
}

type assignment struct {
	slot   int32
	origin *dispatch.Origin
	task   *dispatch.Task
}

// run keeps as many executors as are wanted until the context ends, and then waits for their tasks.
// It calls opened once the first are ready, and fails if they are not. It tries the command even if no slot is wanted yet.
func (p *pool) run(ctx context.Context, opened func()) error {
	defer p.supervisors.Wait()
	defer p.size(ctx, 0, nil)
	slots := p.Slots()
	starts := make(chan error, max(slots, 1))
	p.size(ctx, cap(starts), starts)
	for range cap(starts) {
		if err := <-starts; err != nil {
			return err
		}
	}
	p.size(ctx, slots, nil)
	p.Log.Info("slots", "count", slots)
	opened()
	for sleep(ctx, time.Second) {
		slots = p.Slots()
		if slots != len(p.retire) {
			p.size(ctx, slots, nil)
			p.Log.Info("slots", "count", slots)
		}
	}
	return nil
}

// size starts or retires executors. One that is retired finishes its task.
func (p *pool) size(ctx context.Context, slots int, starts chan<- error) {
	p.locked(func(now time.Duration) {
		p.wanted = slots
		p.resize(now)
	})
	for len(p.retire) > slots {
		p.retire[len(p.retire)-1]()
		p.retire = p.retire[:len(p.retire)-1]
	}
	for len(p.retire) < slots {
		ctx, cancel := context.WithCancel(ctx)
		p.retire = append(p.retire, cancel)
		p.supervisors.Go(func() { p.supervise(ctx, starts) })
	}
}

// supervise restarts an executor whenever it fails. If starts is not nil, it receives the result of the first start.
func (p *pool) supervise(ctx context.Context, starts chan<- error) {
	const longestPause = 2 * time.Second
	for pause := time.Duration(0); ; starts = nil {
		process, err := executor.Start(ctx, p.Command)
		if err == nil {
			p.count(1, nil, nil)
		}
		if starts != nil {
			starts <- err
			if err != nil {
				return
			}
		}
		if err == nil {
			err = p.feed(ctx, process, func() { pause = 0 })
		}
		if ctx.Err() != nil {
			return
		}
		p.Log.Warn("starting an executor again", "cause", err)
		pause = longer(pause, longestPause)
		if !sleep(ctx, pause) {
			return
		}
	}
}

// feed gives an executor tasks until it fails or is retired, and ends it.
func (p *pool) feed(ctx context.Context, process *executor.Process, answered func()) error {
	for {
		select {
		case <-ctx.Done():
			p.count(-1, nil, nil)
			process.Stop()
			return nil
		case line := <-process.Unasked():
			p.count(-1, nil, nil)
			defer process.Kill()
			return process.Fault(line)
		case a := <-p.tasks:
			result, err := process.Run(a.origin, a.task, p.Timeout)
			switch {
			case errors.Is(err, executor.ErrDied):
				p.count(-1, &a, nil)
			case err != nil:
				process.Kill() // before its slot is free
				p.count(-1, &a, &dispatch.Result{Error: err.Error()})
			case ctx.Err() != nil:
				p.count(-1, &a, &result)
				process.Stop()
			default:
				p.count(0, &a, &result)
				answered()
				continue
			}
			return err
		}
	}
}

// count adds change to the number of ready executors and frees the slot of an ended task, in one step. Otherwise that slot
// could get a task and have no executor.
func (p *pool) count(change int, ended *assignment, result *dispatch.Result) {
	p.locked(func(now time.Duration) {
		p.ready += change
		p.resize(now)
		if ended == nil && p.core.Running() > p.ready {
			select {
			case a := <-p.tasks: // it was meant for the executor that has gone
				ended = &a
			default:
			}
		}
		if ended != nil {
			p.core.Finish(now, ended.slot, result)
		}
	})
}
