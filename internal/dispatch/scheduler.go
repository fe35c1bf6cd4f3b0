package dispatch

import (
	"cmp"
	"fmt"
	"slices"

	"place/internal/random"
)

// MaxAttempts keeps a task that kills its executor from going round for ever.
const MaxAttempts = 5

// SchedulerPort takes what a Scheduler puts out.
type SchedulerPort interface {
	Send(to WorkerID, m Message)
	Report(job JobID, r Report)
	// End follows a job's last report. With an error, the job is refused after all, and none of it has run.
	End(job JobID, err error)
}

// SchedulerOptions are fixed for a scheduler's life.
type SchedulerOptions struct {
	Method  Method
	Ratio   float64 // probes for each task, at least 1
	Backlog int     // a class's jobs are refused once it has this many unfinished tasks per slot; 0 lifts all limits
	Seed    uint64
}

// Scheduler knows its own jobs and which workers exist, and nothing of their load or of other schedulers.
type Scheduler struct {
	SchedulerOptions
	port      SchedulerPort
	workers   roster
	jobs      map[JobID]*job
	last      JobID
	admission admission
	stuck     map[JobID]*job // those that may have stranded tasks
}

// nowhere is the worker of a task that waits at the scheduler, or has ended.
const nowhere WorkerID = -1

type job struct {
	*Job
	id         JobID
	filter     filter
	at         []WorkerID           // by task
	lostOn     map[int32][]WorkerID // by task
	unfinished int
	started    bool

	tickets
	reserved reserved
	stranded []*group // that no worker took
}

// NewScheduler starts with all workers down.
func NewScheduler(workers int, options SchedulerOptions, port SchedulerPort) *Scheduler {
	return &Scheduler{
		SchedulerOptions: options, port: port, jobs: map[JobID]*job{}, stuck: map[JobID]*job{}, admission: admission{byClass: map[Class]holding{}},
		workers: roster{profiles: make([]Profile, workers), having: map[labelPair][]WorkerID{}, unheard: workers, rng: random.New(options.Seed)},
	}
}

// Submit takes a job that has passed its Check, or refuses all of it.
func (s *Scheduler) Submit(spec *Job) (JobID, error) {
	j := &job{Job: spec, id: s.last + 1, filter: spec.filter(), at: make([]WorkerID, len(spec.Tasks)), unfinished: len(spec.Tasks), started: spec.Resumed}
	all := make([]int32, len(spec.Tasks))
	for k := range all {
		all[k], j.at[k] = int32(k), nowhere
	}
	groups := j.partition(all)
	if err := s.admit(j, groups); err != nil {
		return 0, err
	}
	s.last, s.jobs[j.id] = j.id, j
	s.place(j, groups...)
	return j.id, nil
}

// Abandon forgets a job. Tasks that have started run on.
func (s *Scheduler) Abandon(id JobID) {
	j := s.jobs[id]
	if j == nil {
		return
	}
	s.cancel(j)
	for _, w := range slices.Compact(slices.Sorted(slices.Values(j.at))) {
		if w != nowhere {
			s.port.Send(w, Message{Kind: Cancel, Job: id})
		}
	}
	s.forget(j)
}

func (s *Scheduler) forget(j *job) {
	s.admission.release(j)
	delete(s.stuck, j.id)
	delete(s.jobs, j.id)
}

// Up records what a worker says of itself, which includes a name.
func (s *Scheduler) Up(w WorkerID, p Profile) {
	had := s.workers.profiles[w].Slots
	s.workers.update(w, p)
	if had == 0 && p.Slots > 0 {
		s.reserveOn(w)
	}
}

// Down places again all that a worker had. No message to or from it may be delivered after this, until it is Up.
func (s *Scheduler) Down(w WorkerID) {
	gone := s.workers.profiles[w]
	gone.Slots = 0
	s.workers.update(w, gone)
	for _, j := range inOrder(s.jobs, func(j *job) bool { return slices.Contains(j.at, w) || j.holds(w) }) {
		var again []int32
		for _, t := range j.openAt(w) {
			if g := s.closeTicket(j, t); g != nil {
				again = append(again, g.waiting...)
			}
		}
		for task, at := range j.at {
			if at == w && s.lose(j, int32(task), "its worker was lost") {
				again = append(again, int32(task))
			}
		}
		s.place(j, j.partition(again)...)
	}
}

// inOrder lists the jobs that match, oldest first.
func inOrder(jobs map[JobID]*job, match func(*job) bool) (list []*job) {
	for _, j := range jobs {
		if match(j) {
			list = append(list, j)
		}
	}
	slices.SortFunc(list, func(a, b *job) int { return cmp.Compare(a.id, b.id) })
	return list
}

// Receive takes a worker's message. It ignores one about what that worker does not hold.
func (s *Scheduler) Receive(from WorkerID, m Message) {
	j := s.jobs[m.Job]
	switch {
	case m.Kind == Ask:
		s.answer(j, from, m)
	case j == nil:
	case m.Kind == Load || m.Kind == Dropped:
		if t := j.ticket(m.Ticket, from); t != nil {
			s.handleTicket(j, t, m)
		}
	case m.Index < 0 || int(m.Index) >= len(j.at) || j.at[m.Index] != from:
	case m.Kind == Done:
		s.finish(j, m.Index, *m.Result)
		s.retry(j, 1)
	case m.Kind == Returned:
		j.at[m.Index] = nowhere
		s.strand(j, j.partition([]int32{m.Index})[0])
	case m.Kind == Lost && s.lose(j, m.Index, "its executor died"):
		s.place(j, j.partition([]int32{m.Index})...)
	}
}

// handleTicket handles the answer to a probe, or the news that a reservation was dropped.
func (s *Scheduler) handleTicket(j *job, t *ticket, m Message) {
	if m.Kind == Load {
		s.addOffers(j, t, m.Count)
		return
	}
	uncovered := s.closeTicket(j, t)
	if uncovered != nil && m.Full && !j.started && !j.holds(t.worker) { // else it may have filled the queue itself
		s.Abandon(j.id)
		s.port.End(j.id, fmt.Errorf("%w: the queues of the workers that were asked are full", ErrOverloaded))
		return
	}
	s.strand(j, uncovered)
}

// lose records a failed attempt, and reports whether the task has another left. If not, it fails the task.
func (s *Scheduler) lose(j *job, task int32, cause string) bool {
	if len(j.lostOn[task])+1 == MaxAttempts {
		s.finish(j, task, Result{Error: fmt.Sprintf("given up after %d attempts: %s", MaxAttempts, cause)})
		return false
	}
	if j.lostOn == nil {
		j.lostOn = map[int32][]WorkerID{}
	}
	j.lostOn[task], j.at[task] = append(j.lostOn[task], j.at[task]), nowhere
	return true
}

func (s *Scheduler) finish(j *job, task int32, result Result) {
	report := Report{Number: j.Tasks[task].Number, Attempts: int32(len(j.lostOn[task])), Result: result}
	if w := j.at[task]; w != nowhere {
		report.Worker, report.Attempts = s.workers.profiles[w].Name, report.Attempts+1
	}
	j.at[task] = nowhere
	j.unfinished--
	s.admission.finish(j.Class)
	s.port.Report(j.id, report)
	if j.unfinished == 0 {
		s.forget(j)
		s.port.End(j.id, nil)
	}
}
