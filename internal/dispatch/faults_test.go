package dispatch

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"place/internal/proptest"
)

// world carries messages in any order between links, and in order within each.
type world struct {
	t          *rapid.T
	now        time.Duration
	schedulers []*Scheduler
	workers    []*Worker
	profiles   []Profile
	running    []map[int32]bool
	links      []*link // by LinkID; the broken ones too
	jobs       map[string]*followed
	byID       map[[2]int]*followed
}

type link struct {
	scheduler, worker int
	heard, broken     bool
	down, up          []func()
}

type followed struct {
	*Job
	scheduler          int
	id                 JobID
	ran, reported      map[int32]int
	ended, unaccounted bool
}

type schedulerEnd struct {
	*world
	k int
}

func (w *world) link(scheduler, worker int) (LinkID, *link) {
	for id, l := range w.links {
		if l.scheduler == scheduler && l.worker == worker && !l.broken {
			return LinkID(id), l
		}
	}
	return 0, nil
}

func (s schedulerEnd) Send(to WorkerID, m Message) {
	require.True(s.t, m.Check())
	if id, l := s.link(s.k, int(to)); l != nil && l.heard {
		l.down = append(l.down, func() { s.workers[to].Receive(s.now, id, m) })
	}
}

func (s schedulerEnd) Report(id JobID, r Report) {
	j := s.byID[[2]int{s.k, int(id)}]
	j.reported[r.Number]++
	require.False(s.t, j.ended)
	require.LessOrEqual(s.t, j.ran[r.Number], int(r.Attempts), "it ran more often than was said")
	switch task := j.Tasks[r.Number-10]; {
	case r.Error == "":
		require.Equal(s.t, fmt.Sprint(j.Name, r.Number), r.Output)
	case r.Worker == "":
		require.False(s.t, slices.ContainsFunc(s.profiles, func(p Profile) bool { return meets(p, j.Constraint) && meets(p, task.Constraint) }), r.Error)
	default:
		require.EqualValues(s.t, MaxAttempts, r.Attempts, r.Error)
	}
}

func (s schedulerEnd) End(id JobID, err error) {
	j := s.byID[[2]int{s.k, int(id)}]
	require.False(s.t, j.ended)
	j.ended, j.unaccounted = true, err != nil
	if err != nil {
		require.Empty(s.t, j.ran)
	}
}

type workerEnd struct {
	*world
	k       int
	results map[int32]*Result
}

func (w workerEnd) Send(to LinkID, m Message) {
	require.True(w.t, m.Check())
	l := w.links[to]
	l.up = append(l.up, func() { w.schedulers[l.scheduler].Receive(WorkerID(w.k), m) })
}

func (w workerEnd) Start(slot int32, origin *Origin, task *Task) {
	j, p := w.jobs[origin.Name], w.profiles[w.k]
	require.Less(w.t, len(w.running[w.k]), p.Slots)
	require.False(w.t, w.running[w.k][slot])
	require.True(w.t, meets(p, j.Constraint) && meets(p, task.Constraint))
	j.ran[task.Number]++
	w.running[w.k][slot], w.results[slot] = true, &Result{Output: fmt.Sprint(origin.Name, task.Number)}
}

func meets(p Profile, c Constraint) bool {
	return (len(c.Workers) == 0 || slices.Contains(c.Workers, p.Name)) && (c.Labels == nil || maps.Equal(c.Labels, p.Labels))
}

func (w *world) announce(l *link) {
	p := w.profiles[l.worker]
	l.up = append(l.up, func() {
		l.heard = true
		w.schedulers[l.scheduler].Up(WorkerID(l.worker), p)
	})
}

func (w *world) resize(worker, slots int) {
	w.profiles[worker].Slots = slots
	for _, l := range w.links {
		if l.worker == worker {
			w.announce(l)
		}
	}
	w.workers[worker].Resize(w.now, slots)
}

func (w *world) connect(scheduler, worker int) {
	if _, l := w.link(scheduler, worker); l == nil {
		w.links = append(w.links, &link{scheduler: scheduler, worker: worker})
		w.announce(w.links[len(w.links)-1])
	}
}

func (w *world) disconnect(scheduler, worker int) {
	if id, l := w.link(scheduler, worker); l != nil {
		l.broken = true
		w.workers[worker].Detach(w.now, id)
		w.schedulers[scheduler].Down(WorkerID(worker))
	}
}

func (w *world) finish(worker int, slot int32, lost bool) {
	result := w.workers[worker].port.(workerEnd).results[slot]
	if lost {
		result = nil
	}
	delete(w.running[worker], slot)
	w.now += time.Millisecond
	w.workers[worker].Finish(w.now, slot, result)
}

// steps lists what could happen next without a fault.
func (w *world) steps() (steps []func()) {
	for _, l := range w.links {
		for _, queue := range []*[]func(){&l.up, &l.down} {
			if len(*queue) > 0 && !l.broken {
				steps = append(steps, func() {
					next := (*queue)[0]
					*queue = (*queue)[1:]
					next()
				})
			}
		}
	}
	for worker, running := range w.running {
		for _, slot := range slices.Sorted(maps.Keys(running)) {
			steps = append(steps, func() { w.finish(worker, slot, false) })
		}
	}
	return steps
}

func (w *world) constraint() (c Constraint) {
	switch rapid.IntRange(0, 5).Draw(w.t, "constraint") {
	case 4:
		c.Workers = rapid.SliceOfN(rapid.SampledFrom([]string{"w0", "w1", "w2", "w3"}), 1, 3).Draw(w.t, "workers")
	case 5:
		c.Labels = map[string]string{"rack": rapid.SampledFrom([]string{"0", "1"}).Draw(w.t, "rack")}
	}
	return c
}

func (w *world) submit(scheduler int) {
	j := &followed{Job: &Job{Constraint: w.constraint()}, scheduler: scheduler, ran: map[int32]int{}, reported: map[int32]int{}}
	j.Origin = Origin{fmt.Sprint("job", len(w.jobs), "/"), Class{rapid.SampledFrom([]string{"a", "b"}).Draw(w.t, "user"), rapid.Int32Range(0, 1).Draw(w.t, "priority")}}
	for k := range rapid.Int32Range(1, 8).Draw(w.t, "tasks") {
		j.Tasks = append(j.Tasks, Task{Number: 10 + k, Constraint: w.constraint()})
	}
	j.Resumed = rapid.Bool().Draw(w.t, "resumed")
	var err error
	j.id, err = w.schedulers[scheduler].Submit(j.Job)
	if err == nil {
		w.jobs[j.Name], w.byID[[2]int{scheduler, int(j.id)}] = j, j
	}
}

func newWorld(t *rapid.T) *world {
	w := &world{t: t, jobs: map[string]*followed{}, byID: map[[2]int]*followed{}}
	for k := range rapid.IntRange(1, 4).Draw(t, "workers") {
		options := WorkerOptions{Shares: map[string]float64{"a": 2}, Queue: rapid.SampledFrom([]int{100, 4, 1}).Draw(t, "queue")}
		w.workers = append(w.workers, NewWorker(options, workerEnd{w, k, map[int32]*Result{}}))
		w.profiles = append(w.profiles, Profile{Name: fmt.Sprint("w", k), Labels: map[string]string{"rack": fmt.Sprint(k % 2)}})
		w.running = append(w.running, map[int32]bool{})
	}
	for k := range 2 {
		w.schedulers = append(w.schedulers, NewScheduler(len(w.workers), SchedulerOptions{
			Method: Sticky - Method(rapid.IntRange(0, int(Sticky)).Draw(t, "method")), Ratio: rapid.SampledFrom([]float64{2, 1, 1.5}).Draw(t, "ratio"), Backlog: 5,
		}, schedulerEnd{w, k}))
	}
	w.settle()
	return w
}

// settle repairs every fault, and runs until nothing is left to do.
func (w *world) settle() {
	for worker := range w.workers {
		w.resize(worker, 1+worker%3)
		w.connect(0, worker)
		w.connect(1, worker)
	}
	for more := true; more; {
		for steps := w.steps(); len(steps) > 0; steps = w.steps() {
			steps[0]()
		}
		more = false
		for _, s := range w.schedulers {
			more = more || len(s.stuck) > 0
			s.Tick()
		}
	}
}

func TestEveryTaskEndsOnceWhateverFails(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		w := newWorld(t)
		for range 150 {
			scheduler, worker := rapid.IntRange(0, 1).Draw(t, "scheduler"), rapid.IntRange(0, len(w.workers)-1).Draw(t, "worker")
			switch action := rapid.IntRange(0, 11).Draw(t, "action"); {
			case action == 1, action == 2:
				w.submit(scheduler)
			case action == 3:
				w.disconnect(scheduler, worker)
			case action == 4, action == 5:
				w.connect(scheduler, worker)
			case action == 6:
				w.resize(worker, 3-rapid.IntRange(0, 3).Draw(t, "fewer"))
			case action == 7 && len(w.running[worker]) > 0:
				w.finish(worker, slices.Min(slices.Collect(maps.Keys(w.running[worker]))), true)
			case action == 8:
				w.schedulers[scheduler].Tick()
			case action == 9:
				if j := w.byID[[2]int{scheduler, 1 + worker}]; j != nil && !j.ended {
					w.schedulers[scheduler].Abandon(j.id)
					j.ended, j.unaccounted = true, true
				}
			}
			for range rapid.IntRange(0, 6).Draw(t, "steps") {
				if steps := w.steps(); len(steps) > 0 {
					steps[rapid.IntRange(0, len(steps)-1).Draw(t, "step")]()
				}
			}
		}
		w.settle()
		for _, j := range w.jobs {
			require.True(t, j.ended, j.Name)
			for _, task := range j.Tasks {
				require.True(t, j.unaccounted || j.reported[task.Number] == 1)
			}
		}
		for _, s := range w.schedulers {
			require.Equal(t, []any{0, admission{byClass: map[Class]holding{}}}, []any{len(s.jobs), s.admission})
		}
		for _, worker := range w.workers {
			require.Zero(t, worker.held+worker.running+worker.queue.len())
		}
	})
}
