package simulate

import (
	"cmp"
	"container/heap"
	"fmt"
	"slices"
	"time"

	"place/internal/router"
	"place/model"
)

// room is CPU and memory, in exact amounts so that an idle cluster is wholly free again.
type room [2]model.Amount

func (r *room) add(task *model.Task, pieces int) {
	r[router.Cores] += model.Amount(pieces) * task.CPU
	r[router.Memory] += model.Amount(pieces) * task.Memory
}

// fits is how many pieces of a task, at most pieces, fit in r beside what is used.
func (r room) fits(used room, task *model.Task, pieces int) int {
	for k, each := range (room{task.CPU, task.Memory}) {
		if each > 0 {
			pieces = min(pieces, int((r[k]-used[k])/each))
		}
	}
	return pieces
}

func (r room) resources() router.Resources { return router.Resources{r[0].Float(), r[1].Float()} }

func roomOf(r router.Resources) room {
	return room{model.Amount(r[0] * float64(model.One)), model.Amount(r[1] * float64(model.One))}
}

// cluster is one pool of capacity, with no machines. Like YARN's capacity scheduler, it serves the queue that uses least
// first, and each queue in order of arrival.
type cluster struct {
	size, queueMax, used room
	queues               []*queue
	byUse                []*queue
	running              batches
}

type queue struct {
	used, pending room
	ready         []*stage
}

// stage is one task of a job that has arrived.
type stage struct {
	*model.Task
	job               *job
	next              []*stage
	waitsFor          int // tasks
	unstarted, undone int // pieces
}

// queueElasticity is how many times its guarantee a queue may use.
const queueElasticity = 2

func newCluster(size router.Resources, queues int) *cluster {
	c := &cluster{size: roomOf(size), queueMax: roomOf(size.Times(min(1, queueElasticity/float64(queues))))}
	for range queues {
		c.queues = append(c.queues, &queue{})
	}
	c.byUse = slices.Clone(c.queues)
	return c
}

// submit takes a job at its arrival, which the cluster has been advanced to.
func (c *cluster) submit(j *job) {
	for _, s := range j.stages() {
		if s.waitsFor == 0 {
			c.enqueue(s)
		}
	}
	c.start(j.arrival)
}

func (c *cluster) enqueue(s *stage) {
	q := c.queues[s.job.queue]
	q.ready = append(q.ready, s)
	q.pending.add(s.Task, s.Count)
}

// advance ends every batch that is due by then, and starts what that makes room for.
func (c *cluster) advance(until time.Duration) {
	for len(c.running) > 0 && c.running[0].end <= until {
		now := c.running[0].end
		for len(c.running) > 0 && c.running[0].end == now {
			c.end(heap.Pop(&c.running).(batch))
		}
		c.start(now)
	}
}

func (c *cluster) end(b batch) {
	s := b.stage
	c.used.add(s.Task, -b.pieces)
	c.queues[s.job.queue].used.add(s.Task, -b.pieces)
	s.undone -= b.pieces
	if s.undone > 0 {
		return
	}
	s.job.end = b.end
	for _, next := range s.next {
		next.waitsFor--
		if next.waitsFor == 0 {
			c.enqueue(next)
		}
	}
}

func (c *cluster) start(now time.Duration) {
	slices.SortStableFunc(c.byUse, func(a, b *queue) int { return cmp.Compare(a.used[router.Cores], b.used[router.Cores]) })
	for _, q := range c.byUse {
		for len(q.ready) > 0 {
			s := q.ready[0]
			pieces := c.queueMax.fits(q.used, s.Task, c.size.fits(c.used, s.Task, s.unstarted))
			if q.used == (room{}) && (c.used == room{} || c.size.fits(c.used, s.Task, 1) > 0) {
				pieces = max(pieces, 1) // or one too large for its queue or the cluster would wait for ever
			}
			if pieces <= 0 {
				break
			}
			c.used.add(s.Task, pieces)
			q.used.add(s.Task, pieces)
			q.pending.add(s.Task, -pieces)
			heap.Push(&c.running, batch{min(now+time.Duration(s.Minutes)*time.Minute, horizon), s, pieces})
			s.unstarted -= pieces
			if s.unstarted == 0 {
				q.ready = q.ready[1:]
			}
		}
	}
}

func queueName(q int) string { return fmt.Sprint("root.q", q) }

// snapshot has what a ResourceManager would report.
func (c *cluster) snapshot(taken time.Time, names []string) *router.Snapshot {
	size, most := c.size.resources(), c.queueMax.resources()
	s := &router.Snapshot{Pool: router.Pool{Total: size, Available: size.Plus(-1, c.used.resources())}, Taken: taken}
	var leaves []*router.Queue
	for k, q := range c.queues {
		used, pending := q.used.resources(), q.pending.resources()
		s.Pending, leaves = s.Pending.Plus(1, pending), append(leaves, &router.Queue{
			Pool: router.Pool{Total: most, Available: most.Plus(-1, used), Pending: pending},
			Path: names[k], Owed: size.Times(1/float64(len(c.queues))).Plus(-1, used),
		})
	}
	s.Queues = router.NewQueues(taken, leaves)
	return s
}

type batch struct {
	end    time.Duration
	stage  *stage
	pieces int
}

// batches is a heap by end.
type batches []batch

func (h batches) Len() int           { return len(h) }
func (h batches) Less(a, b int) bool { return h[a].end < h[b].end }
func (h batches) Swap(a, b int)      { h[a], h[b] = h[b], h[a] }
func (h *batches) Push(b any)        { *h = append(*h, b.(batch)) }

func (h *batches) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
