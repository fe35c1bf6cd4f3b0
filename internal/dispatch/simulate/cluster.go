package simulate

import (
	"container/heap"
	"math"
	"strconv"
	"time"

	"place/internal/dispatch"
)

// cluster carries messages between the dispatcher's own state machines, in simulated time.
// One scheduler stands for any number, because it uses nothing of one job in placing another.
type cluster struct {
	now, delay time.Duration
	scheduler  *dispatch.Scheduler
	workers    []*dispatch.Worker
	wire       []packet // every message takes as long, so these are in order
	delivered  int
	endings    endings
	jobs       map[*dispatch.Origin]*running
	ended      func(*running)
}

type packet struct {
	due      time.Duration
	worker   dispatch.WorkerID
	toWorker bool
	dispatch.Message
}

// running is a job under way.
type running struct {
	Arrival
	dispatch.Job
	number, left int
}

func newCluster(slots []int, roundTrip time.Duration, s dispatch.SchedulerOptions, w dispatch.WorkerOptions, ended func(*running)) *cluster {
	c := &cluster{delay: roundTrip / 2, jobs: map[*dispatch.Origin]*running{}, ended: ended}
	c.scheduler = dispatch.NewScheduler(len(slots), s, schedulerPort{c})
	for k, n := range slots {
		id := dispatch.WorkerID(k)
		c.workers = append(c.workers, dispatch.NewWorker(w, workerPort{c, id}))
		c.workers[k].Resize(0, n)
		c.scheduler.Up(id, dispatch.Profile{Name: strconv.Itoa(k), Slots: n})
	}
	return c
}

// submit runs the cluster up to a job's arrival, and hands the job in.
func (c *cluster) submit(j *running) error {
	c.runUntil(j.At)
	j.left, c.jobs[&j.Origin] = len(j.Tasks), j
	_, err := c.scheduler.Submit(&j.Job)
	return err
}

func (c *cluster) runUntil(stop time.Duration) {
	for {
		message, ending := time.Duration(math.MaxInt64), time.Duration(math.MaxInt64)
		if c.delivered < len(c.wire) {
			message = c.wire[c.delivered].due
		}
		if len(c.endings) > 0 {
			ending = c.endings[0].due
		}
		c.now = min(message, ending, stop)
		switch c.now {
		case ending:
			c.end()
		case message:
			c.deliver()
		default:
			return
		}
	}
}

func (c *cluster) deliver() {
	p := c.wire[c.delivered]
	c.delivered++
	if 2*c.delivered > len(c.wire) {
		c.wire, c.delivered = c.wire[:copy(c.wire, c.wire[c.delivered:])], 0
	}
	if p.toWorker {
		c.workers[p.worker].Receive(c.now, 0, p.Message)
	} else {
		c.scheduler.Receive(p.worker, p.Message)
	}
}

var success dispatch.Result

func (c *cluster) end() {
	e := c.endings[0]
	heap.Pop(&c.endings)
	c.workers[e.worker].Finish(c.now, e.slot, &success)
	e.job.left--
	if e.job.left == 0 {
		delete(c.jobs, &e.job.Origin)
		c.ended(e.job)
	}
}

type schedulerPort struct{ *cluster }

func (p schedulerPort) Send(to dispatch.WorkerID, m dispatch.Message) {
	p.wire = append(p.wire, packet{p.now + p.delay, to, true, m})
}

// A job's time runs until its last task ends, and not until the scheduler hears of that.
func (schedulerPort) Report(dispatch.JobID, dispatch.Report) {}
func (schedulerPort) End(dispatch.JobID, error)              {}

type workerPort struct {
	*cluster
	id dispatch.WorkerID
}

func (p workerPort) Send(_ dispatch.LinkID, m dispatch.Message) {
	p.wire = append(p.wire, packet{p.now + p.delay, p.id, false, m})
}

func (p workerPort) Start(slot int32, origin *dispatch.Origin, _ *dispatch.Task) {
	j := p.jobs[origin]
	p.endings = append(p.endings, ending{p.now + j.Length, j, p.id, slot})
	heap.Fix(&p.endings, len(p.endings)-1)
}

// ending is when a slot comes free.
type ending struct {
	due    time.Duration
	job    *running
	worker dispatch.WorkerID
	slot   int32
}

// endings is a heap. Its items are added and read in place, because Push and Pop would allocate for each.
type endings []ending

func (h endings) Len() int           { return len(h) }
func (h endings) Less(a, b int) bool { return h[a].due < h[b].due }
func (h endings) Swap(a, b int)      { h[a], h[b] = h[b], h[a] }
func (h *endings) Push(e any)        { *h = append(*h, e.(ending)) }
func (h *endings) Pop() any {
	*h = (*h)[:len(*h)-1]
	return nil
}
