// Package dispatch places short tasks on workers by sampling, as Sparrow does (Ousterhout, Wendell, Zaharia and Stoica, SOSP 2013).
//
// Scheduler and Worker are state machines with no I/O and no clock, and are not safe for concurrent use. Whoever
// drives them carries their Messages, in order between each pair, and does not call back into them from a port.
package dispatch

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"
)

// Limits on a job, and on a worker.
const (
	MaxTasks    = 10_000
	MaxText     = 64 << 10 // bytes in a description, an output or an error
	MaxName     = 256      // bytes in the name of a job, user or worker, or in a label
	MaxPriority = 9
	MaxSlots    = 1024
	MaxLabels   = 100
)

// Job is tasks that may run in any order, and at once. It is read-only once submitted.
type Job struct {
	Origin
	Constraint // on every task
	Tasks      []Task
	// Resumed marks what is left of a job that another scheduler had accepted. It is taken despite a backlog, if any of it can run.
	Resumed bool
}

// Origin is what a worker learns of a job.
type Origin struct {
	Name string
	Class
}

// Class says which of a worker's queues a job waits in.
type Class struct {
	User     string
	Priority int32 // the highest goes first
}

// Task takes one slot.
type Task struct {
	Number      int32 // the client's; it stays when part of a job is submitted again
	Description string
	Constraint
}

// Constraint says where a task may run. The zero value allows every worker.
type Constraint struct {
	Workers []string          // any of these, by name
	Labels  map[string]string // with all of these
}

// Result is how a task ended. It failed if it has an Error.
type Result struct{ Output, Error string }

// Report tells the client of a task's end.
type Report struct {
	Number   int32
	Worker   string // empty if it found none
	Attempts int32
	Result
}

// Check refuses a job that is past a limit, or unclear.
func (j *Job) Check() error {
	switch {
	case len(j.Tasks) == 0:
		return errors.New("the job has no tasks")
	case len(j.Tasks) > MaxTasks:
		return fmt.Errorf("the job has %d tasks: split it into jobs of at most %d", len(j.Tasks), MaxTasks)
	}
	if err := cmp.Or(j.Origin.Check(), j.Constraint.Check()); err != nil {
		return err
	}
	seen := make(map[int32]bool, len(j.Tasks))
	for _, t := range j.Tasks {
		if err := t.Check(); err != nil {
			return fmt.Errorf("task %d: %w", t.Number, err)
		}
		if seen[t.Number] {
			return fmt.Errorf("two tasks have the number %d: give each its own", t.Number)
		}
		seen[t.Number] = true
	}
	return nil
}

// Check refuses what is past a limit.
func (o *Origin) Check() error {
	if o.Priority < 0 || o.Priority > MaxPriority {
		return fmt.Errorf("the priority is %d: give one from 0 to %d", o.Priority, MaxPriority)
	}
	return cmp.Or(checkText("the job's name", o.Name, MaxName), checkText("the user", o.User, MaxName))
}

// Check refuses what is past a limit.
func (t *Task) Check() error {
	return cmp.Or(checkText("the description", t.Description, MaxText), t.Constraint.Check())
}

// Check refuses what is past a limit.
func (r *Result) Check() error {
	return cmp.Or(checkText("the output", r.Output, MaxText), checkText("the error", r.Error, MaxText))
}

// Check refuses names that no worker can have.
func (c Constraint) Check() (err error) {
	if _, unnamed := c.Labels[""]; unnamed || slices.Contains(c.Workers, "") {
		return errors.New("the name of a worker or label is empty: fill it in, or leave it out")
	}
	if len(c.Labels) > MaxLabels {
		return fmt.Errorf("there are %d labels: give at most %d", len(c.Labels), MaxLabels)
	}
	for _, name := range c.Workers {
		err = cmp.Or(err, checkText("a worker's name", name, MaxName))
	}
	for label, value := range c.Labels {
		err = cmp.Or(err, checkText("a label", label+"="+value, MaxName))
	}
	return err
}

func checkText(what, text string, most int) error {
	switch {
	case len(text) > most:
		return fmt.Errorf("%s has %d bytes: keep it to %d", what, len(text), most)
	case !utf8.ValidString(text):
		return fmt.Errorf("%s is not UTF-8: encode it as text", what)
	}
	return nil
}
