package dispatch

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat/distuv"

	"place/internal/random"
)

// rig records what a scheduler puts out.
type rig struct {
	*Scheduler
	sent    []addressed
	reports []Report
	ends    []error
}

type addressed struct {
	to WorkerID
	Message
}

func (r *rig) Send(to WorkerID, m Message)   { r.sent = append(r.sent, addressed{to, m}) }
func (r *rig) Report(_ JobID, report Report) { r.reports = append(r.reports, report) }
func (r *rig) End(_ JobID, err error)        { r.ends = append(r.ends, err) }

func newRig(method Method, slots ...int) *rig {
	r := &rig{}
	r.Scheduler = NewScheduler(len(slots), SchedulerOptions{Method: method, Ratio: 2, Backlog: 10}, r)
	for w, n := range slots {
		r.Up(WorkerID(w), Profile{Name: fmt.Sprint("w", w), Slots: n})
	}
	return r
}

func (r *rig) taken() (sent []addressed) {
	sent, r.sent = r.sent, nil
	return sent
}

func (r *rig) submit(t *testing.T, j *Job) []addressed {
	_, err := r.Submit(j)
	require.NoError(t, err)
	return r.taken()
}

func (r *rig) reply(to addressed, m Message) []addressed {
	m.Job, m.Ticket, m.Index = to.Job, to.Ticket, to.Index
	r.Receive(to.to, m)
	return r.taken()
}

func jobOf(tasks int) *Job { return &Job{Tasks: make([]Task, tasks)} }

func on(workers ...string) Task { return Task{Constraint: Constraint{Workers: workers}} }

func TestTheChanceOfNoWaitFollowsTheFormulas(t *testing.T) {
	const workers, trials, d = 5000, 4000, 2
	for _, c := range []struct {
		slots, tasks int
		busy         float64
	}{{1, 10, 0.3}, {1, 10, 0.5}, {4, 10, 0.6}, {4, 10, 0.8}, {4, 100, 0.83}} {
		full, m := math.Pow(c.busy, float64(c.slots)), float64(c.tasks)
		for method, want := range map[Method]float64{
			Random:  math.Pow(1-full, m),
			PerTask: math.Pow(1-math.Pow(full, d), m),
			Batch:   distuv.Binomial{N: d * m, P: 1 - full}.Survival(m - 1),
		} {
			r, rng, waitless := newRig(method, slices.Repeat([]int{c.slots}, workers)...), random.New(1), 0
			for range trials {
				loads, waits := map[WorkerID]int32{}, false
				sent := r.submit(t, jobOf(c.tasks))
				for k := 0; k < len(sent); k++ {
					w := sent[k].to
					if _, drawn := loads[w]; !drawn {
						loads[w] = int32(distuv.Binomial{N: float64(c.slots), P: c.busy, Src: &rng}.Rand())
					}
					if sent[k].Kind == Probe {
						sent = append(sent, r.reply(sent[k], Message{Kind: Load, Count: loads[w]})...)
					} else {
						waits = waits || int(loads[w]) == c.slots
					}
				}
				r.Abandon(sent[0].Job)
				r.taken()
				if !waits {
					waitless++
				}
			}
			assert.InDelta(t, want, float64(waitless)/trials, 4*math.Sqrt(want*(1-want)/trials)+1.0/trials, "%v %+v", method, c)
		}
	}
}

func TestWorkersAreSampledInProportionToSlots(t *testing.T) {
	r, got := newRig(Random, 1, 3, 0, 6), make([]float64, 4)
	for _, m := range r.submit(t, jobOf(10_000)) {
		got[m.to]++
	}
	assert.InDeltaSlice(t, []float64{1000, 3000, 0, 6000}, got, 150)
	for _, m := range newRig(LateBinding, 1, 3, 0, 6).submit(t, jobOf(10)) {
		assert.Equal(t, []int32{2, 6, 0, 12}[m.to], m.Count)
	}
}

func TestTheFirstToAskGetTheTasks(t *testing.T) {
	for method, want := range map[Method][]Kind{
		LateBinding:  {Launch, Launch, Pass},
		Cancellation: {Launch, Launch, Cancel, Cancel},
		Sticky:       {Launch, Launch, Cancel, Cancel, Cancel},
	} {
		r := newRig(method, slices.Repeat([]int{1}, 100)...)
		reservations := r.submit(t, jobOf(2))
		require.Len(t, reservations, 4)
		var got []Kind
		for k, reservation := range reservations[:3] {
			for _, m := range r.reply(reservation, Message{Kind: Ask}) {
				got = append(got, m.Kind)
				assert.Equal(t, method == Sticky && k == 0, m.Renew)
			}
		}
		assert.Equal(t, want, got, method)
	}
}

func TestAReservationServesAnyTaskThatMayRunThere(t *testing.T) {
	r := newRig(LateBinding, 1, 1, 1)
	sent := r.submit(t, &Job{Tasks: []Task{on("w0"), on("w1", "w2"), on("w0", "w1")}})
	require.Equal(t, []any{WorkerID(0), int32(2)}, []any{sent[0].to, sent[0].Count})
	assert.EqualValues(t, 0, r.reply(sent[0], Message{Kind: Ask})[0].Index)
	assert.EqualValues(t, 2, r.reply(sent[0], Message{Kind: Ask})[0].Index)
	assert.Equal(t, Pass, r.reply(sent[3+slices.IndexFunc(sent[3:], func(m addressed) bool { return m.to == 0 })], Message{Kind: Ask})[0].Kind)
}

func TestALostTaskTriesEveryWorkerAndIsThenGivenUp(t *testing.T) {
	r, tried := newRig(Random, 1, 1, 1, 1, 1), map[WorkerID]bool{}
	for sent := r.submit(t, jobOf(1)); len(sent) > 0; sent = r.reply(sent[0], Message{Kind: Lost}) {
		tried[sent[0].to] = true
	}
	assert.Len(t, tried, MaxAttempts)
	require.Len(t, r.reports, 1)
	assert.Equal(t, "given up after 5 attempts: its executor died", r.reports[0].Error)
}

func TestATaskWaitsAWhileForItsWorker(t *testing.T) {
	r := newRig(Sticky, 1, 1)
	r.submit(t, &Job{Tasks: []Task{on("w0"), on("w1")}})
	r.Down(0)
	r.Down(1)
	for range noWorkerTimeout/TickTime - 1 {
		r.Tick()
	}
	r.Up(1, Profile{Name: "w1", Slots: 1})
	r.Tick()
	assert.Len(t, r.taken(), 1)
	assert.Empty(t, r.reports)
	r.Down(1) // its wait starts afresh
	r.Tick()
	r.Tick()
	assert.Equal(t, []Report{{Result: Result{Error: "no worker that may run it was up with a slot for 30s"}}}, r.reports)
}

func TestReturnedTasksAreRetriedAFewAtATime(t *testing.T) {
	r := newRig(Random, 1)
	sent := r.submit(t, jobOf(1000))
	for _, m := range sent[1:] {
		require.Empty(t, r.reply(m, Message{Kind: Returned}))
	}
	r.Tick()
	assert.Len(t, r.taken(), retriesPerTick)
	assert.Len(t, r.reply(sent[0], Message{Kind: Done, Result: &Result{}}), 1)
}

func TestAFloodShutsOutNobodyElse(t *testing.T) {
	large := Task{Description: strings.Repeat("x", MaxText)}
	for _, c := range []struct {
		slots, taken int
		job          Job
	}{{2, 4, *jobOf(5)}, {MaxSlots, 32, Job{Tasks: slices.Repeat([]Task{large}, 16)}}} {
		r := newRig(Sticky, c.slots)
		for range c.taken {
			r.submit(t, &c.job)
		}
		_, err := r.Submit(&c.job)
		assert.ErrorIs(t, err, ErrOverloaded)
		assert.Empty(t, r.sent)
		for _, class := range []Class{{User: "other"}, {Priority: 1}} {
			r.submit(t, &Job{Origin: Origin{Class: class}, Tasks: c.job.Tasks})
		}
	}
}

func TestFullQueuesRefuseAJobOnlyBeforeItStarts(t *testing.T) {
	r := newRig(Sticky, 1)
	r.reply(r.submit(t, jobOf(2))[0], Message{Kind: Dropped, Full: true})
	require.Len(t, r.ends, 1)
	assert.ErrorIs(t, r.ends[0], ErrOverloaded)

	reservation := r.submit(t, jobOf(2))[0]
	r.reply(reservation, Message{Kind: Ask})
	r.reply(reservation, Message{Kind: Dropped, Full: true})
	r.Tick()
	assert.Equal(t, []any{1, Reserve}, []any{len(r.ends), r.taken()[0].Kind})
}

func TestAJobThatFillsAQueueItselfIsKept(t *testing.T) {
	r := newRig(Sticky, 1)
	r.reply(r.submit(t, &Job{Tasks: []Task{on("w0"), on("w0", "w1")}})[1], Message{Kind: Dropped, Full: true})
	r.Tick()
	assert.Equal(t, []any{0, Reserve}, []any{len(r.ends), r.taken()[0].Kind})
}

func TestAResumedJobIsTakenIfAnyOfItCanRun(t *testing.T) {
	r := newRig(Sticky, 1, 0)
	r.submit(t, jobOf(100))
	assert.Len(t, r.submit(t, &Job{Tasks: []Task{on("w1"), {}}, Resumed: true}), 1)
	_, err := r.Submit(&Job{Tasks: []Task{on("w1")}, Resumed: true})
	assert.ErrorIs(t, err, ErrNoSlots)
}

func TestAWorkerThatComesBackJoinsTheJobsThatWait(t *testing.T) {
	r := newRig(Sticky, 1, 0)
	r.submit(t, &Job{Tasks: []Task{on("w0")}})
	r.submit(t, jobOf(5))
	r.Up(1, Profile{Name: "w1", Slots: 1})
	sent := r.taken()
	require.Len(t, sent, 1)
	launch := r.reply(sent[0], Message{Kind: Ask})[0]
	assert.Equal(t, []any{WorkerID(1), Launch, JobID(2)}, []any{launch.to, launch.Kind, launch.Job})
}

func TestAJobThatCanRunNowhereIsRefused(t *testing.T) {
	r := newRig(Sticky, 1, 0)
	for worker, want := range map[string]error{"w0": nil, "w1": ErrNoSlots, "w2": ErrNoMatch} {
		_, err := r.Submit(&Job{Tasks: []Task{{}, on(worker)}})
		assert.ErrorIs(t, err, want)
	}
	r.Up(0, Profile{Name: "w2", Slots: 1})
	_, err := r.Submit(&Job{Tasks: []Task{on("w0")}})
	assert.ErrorIs(t, err, ErrNoMatch)
}

func BenchmarkAJobWithManyConstraints(b *testing.B) {
	const workers = 10_000
	r, j := newRig(Sticky, make([]int, workers)...), &Job{}
	for w := range workers {
		rack := map[string]string{"rack": fmt.Sprint(w % 100)}
		r.Up(WorkerID(w), Profile{Name: fmt.Sprint("w", w), Labels: rack, Slots: 1})
		j.Workers = append(j.Workers, fmt.Sprint("w", w))
		j.Tasks = append(j.Tasks, []Task{{Constraint: Constraint{Labels: rack}}, on(j.Workers[w], j.Workers[w/2], j.Workers[w/3])}[w%2])
	}
	for b.Loop() {
		id, err := r.Submit(j)
		require.NoError(b, err)
		for _, m := range r.taken() {
			r.reply(m, Message{Kind: Ask})
		}
		r.Abandon(id)
	}
}

func TestCheckNamesTheLimit(t *testing.T) {
	for want, j := range map[string]*Job{
		"no tasks":                       {},
		"at most 10000":                  jobOf(MaxTasks + 1),
		"two tasks have the number 0":    jobOf(2),
		"from 0 to 9":                    {Origin: Origin{Class: Class{Priority: -1}}, Tasks: []Task{{}}},
		"task 0: the description has":    {Tasks: []Task{{Description: strings.Repeat("x", MaxText+1)}}},
		"the description is not UTF-8":   {Tasks: []Task{{Description: "\xff"}}},
		"name of a worker or label is e": {Tasks: []Task{on("")}},
	} {
		assert.ErrorContains(t, j.Check(), want)
	}
}
