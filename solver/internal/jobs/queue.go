package jobs

import (
	"cmp"
	"math"
	"slices"

	"place/model"
)

// queue is the tasks that are ready, by priority. A pass reads all of it in
// every minute, so an entry holds all that is needed to skip its task.
type queue struct {
	tasks  []entry
	fresh  []entry // not yet merged
	latest int     // no task's latest start is sooner
}

type entry struct {
	needs
	latest   int32
	id       model.TaskID
	priority float64
}

type needs struct{ cpu, memory, minutes int32 }

func (n needs) atLeast(other needs) bool {
	return (n.cpu-other.cpu)|(n.memory-other.memory)|(n.minutes-other.minutes) >= 0
}

func byPriority(a, b entry) int {
	return cmp.Or(cmp.Compare(a.priority, b.priority), cmp.Compare(a.id, b.id))
}

func (q *queue) add(id model.TaskID, t *task, priority float64) {
	q.fresh = append(q.fresh, entry{needs{t.cpu, t.memory, int32(t.minutes)}, int32(t.latest), id, priority})
	q.latest = min(q.latest, t.latest)
}

// merge sorts the fresh entries into the queue in one go: a task may have thousands of successors.
func (q *queue) merge() {
	slices.SortFunc(q.fresh, byPriority)
	old := len(q.tasks)
	q.tasks = append(q.tasks, q.fresh...)
	for k, e := range slices.Backward(q.fresh) {
		at, _ := slices.BinarySearchFunc(q.tasks[:old], e, byPriority)
		copy(q.tasks[at+k+1:], q.tasks[at:old])
		q.tasks[at+k], old = e, at
	}
	q.fresh = q.fresh[:0]
}

// keep calls waits for each entry in order, and drops those for which it is false.
func (q *queue) keep(waits func(*entry) bool) {
	kept, latest := 0, int32(math.MaxInt32)
	for k := range q.tasks {
		if t := &q.tasks[k]; waits(t) {
			q.tasks[kept], kept, latest = *t, kept+1, min(latest, t.latest)
		}
	}
	q.tasks, q.latest = q.tasks[:kept], int(latest)
}

// misses are the minimal needs that have found no room. Any need at least as large will find none either.
type misses []needs

func (m misses) cover(n needs) bool {
	return slices.ContainsFunc(m, n.atLeast)
}

func (m *misses) add(n needs) {
	*m = append(slices.DeleteFunc(*m, func(larger needs) bool { return larger.atLeast(n) }), n)
}
