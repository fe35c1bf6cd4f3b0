package dispatch

import (
	"errors"
	"fmt"
)

// Why a job is refused.
var (
	ErrOverloaded = errors.New("overloaded")
	ErrNoSlots    = errors.New("no worker that may run it is up with a slot")
	ErrNoMatch    = errors.New("no worker meets its constraints")
)

// priorityBytes is the memory for the jobs of each priority, so that a flood shuts out no higher one.
const priorityBytes = 64 << 20

// hasRoom admits more from a class only while it holds less than is still free, so some room is always left for a new class.
func hasRoom(own, all, limit int) bool { return own < limit-all }

// admission counts what a scheduler holds.
type admission struct {
	byClass map[Class]holding
	bytes   [MaxPriority + 1]int
}

type holding struct{ tasks, bytes int }

func (s *Scheduler) admit(j *job, groups []*group) error {
	if err := s.canRun(j, groups); err != nil {
		return err
	}
	switch own := s.admission.byClass[j.Class]; {
	case s.Backlog == 0:
	case !j.Resumed && own.tasks >= s.Backlog*s.workers.slots:
		return fmt.Errorf("%w: %q has %d unfinished tasks at priority %d, for %d slots", ErrOverloaded, j.User, own.tasks, j.Priority, s.workers.slots)
	case !hasRoom(own.bytes, s.admission.bytes[j.Priority], priorityBytes):
		return fmt.Errorf("%w: the scheduler has no memory left for %q at priority %d", ErrOverloaded, j.User, j.Priority)
	}
	s.admission.add(j.Class, len(j.Tasks), j.size())
	return nil
}

// canRun checks that every task has a worker. For a resumed job, one task with a worker is enough.
func (s *Scheduler) canRun(j *job, groups []*group) (err error) {
	for _, g := range groups {
		pool, known := s.workers.pool(j.filter, g.filter)
		switch number := j.Tasks[g.waiting[0]].Number; {
		case len(pool) > 0 && j.Resumed:
			return nil
		case len(pool) > 0, err != nil:
		case known || s.workers.unheard > 0:
			err = fmt.Errorf("task %d: %w", number, ErrNoSlots)
		default:
			err = fmt.Errorf("task %d: %w", number, ErrNoMatch)
		}
	}
	return err
}

func (in *admission) finish(c Class) { in.add(c, -1, 0) }

func (in *admission) release(j *job) { in.add(j.Class, -j.unfinished, -j.size()) }

func (in *admission) add(c Class, tasks, bytes int) {
	own := holding{in.byClass[c].tasks + tasks, in.byClass[c].bytes + bytes}
	in.byClass[c] = own
	in.bytes[c.Priority] += bytes
	if own.bytes == 0 {
		delete(in.byClass, c)
	}
}

// size is about the memory that a job takes.
func (j *Job) size() int {
	const perJob, perTask = 1024, 160
	size := perJob + j.Constraint.size()
	for k := range j.Tasks {
		size += perTask + len(j.Tasks[k].Description) + j.Tasks[k].size()
	}
	return size
}

func (c Constraint) size() (size int) {
	const perName, perLabel = 24, 300
	for _, name := range c.Workers {
		size += perName + len(name)
	}
	for label, value := range c.Labels {
		size += perLabel + len(label) + len(value)
	}
	return size
}
