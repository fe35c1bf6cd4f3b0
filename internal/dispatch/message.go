package dispatch

// JobID is a scheduler's number for a job.
type JobID uint64

// Kind says which fields of a Message count, besides Job.
type Kind uint8

// From a scheduler to a worker.
const (
	Probe   Kind = iota + 1 // Ticket: how much work do you have?
	Assign                  // Origin, Index, Task: queue this task
	Reserve                 // Origin, Ticket, Count: ask me when a slot is free, Count times
	Launch                  // Ticket, Index, Task: run this. With Renew, the ask did not use up the reservation
	Pass                    // Ticket: I have nothing for you; drop the reservation and its asks
	Cancel                  // drop all that the job has in your queue, and its asks
)

// From a worker to a scheduler.
const (
	Load     Kind = Cancel + 1 + iota // Ticket, Count: the tasks that run or wait here
	Ask                               // Ticket: I hold a slot for you
	Done                              // Index, Result
	Lost                              // Index: it may have run, but gave no result
	Returned                          // Index: it has not run, and will not here
	Dropped                           // Ticket: the reservation is gone. With Full, the queue had no room
)

// Message passes between a scheduler and a worker.
type Message struct {
	Job         JobID
	Kind        Kind
	Renew, Full bool
	Ticket      int32 // which of the job's probes or reservations
	Index       int32 // which of its tasks
	Count       int32
	Origin      *Origin
	Task        *Task
	Result      *Result
}

// Check reports whether a message from outside has what its kind needs.
func (m *Message) Check() bool {
	hasOrigin, hasTask := m.Origin != nil && m.Origin.Check() == nil, m.Task != nil && m.Task.Check() == nil
	switch m.Kind {
	case Assign:
		return hasOrigin && hasTask
	case Reserve:
		return hasOrigin && m.Count > 0
	case Launch:
		return hasTask
	case Done:
		return m.Result != nil && m.Result.Check() == nil
	}
	return m.Kind >= Probe && m.Kind <= Dropped
}
