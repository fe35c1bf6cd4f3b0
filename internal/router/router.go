// Package router chooses the sub-cluster for a job, from the latest snapshot of each.
// It has no I/O and no clock: the service, the simulator and package split all drive it.
package router

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"time"
)

// Router is safe for concurrent use.
type Router struct {
	ages Ages

	mu       sync.Mutex
	clusters []cluster
	offers   []Choice // a buffer that Route reuses
}

// Ages say which snapshots count.
type Ages struct {
	// Max is the age past which a cluster is passed over while a fresher one exists.
	Max time.Duration
	// Poll is the time between snapshots. Once all are past Max, those within a Poll of the freshest count as its equals.
	Poll time.Duration
}

type cluster struct {
	snapshot *Snapshot
	free     Resources // as the snapshot has it
	sent     tally
	sentTo   map[*Queue]tally
}

// tally counts the jobs that were sent to a cluster and that its snapshot does not show.
type tally struct {
	jobs int
	size Resources
}

func (t tally) with(size Resources) tally { return tally{t.jobs + 1, t.size.Plus(1, size)} }

// New returns a router for the given number of clusters, which it identifies by index.
func New(clusters int, ages Ages) *Router {
	return &Router{ages: ages, clusters: make([]cluster, clusters)}
}

// Update replaces a cluster's snapshot, which must not change afterwards.
func (r *Router) Update(k int, s *Snapshot) {
	next := cluster{snapshot: s, free: s.Free()} // outside the lock, because Free visits every queue
	r.mu.Lock()
	defer r.mu.Unlock()
	c := &r.clusters[k]
	// The size of the jobs that snapshots never show decays over their mean run time. The number of jobs restarts
	// from 0 for every cluster, so that clusters with and without Unseen stay comparable.
	if c.snapshot != nil && s.Unseen != nil {
		next.sent.size = c.sent.size.Times(math.Exp(-float64(s.Taken.Sub(c.snapshot.Taken)) / float64(s.Unseen.Time)))
	}
	if c.snapshot != nil && s.Queues == c.snapshot.Queues {
		next.sentTo = c.sentTo
	}
	*c = next
}

// Job is what the router knows about a job.
type Job struct {
	Size  Resources // what it holds at once; 0 where that is unknown
	Queue string    // empty means DefaultQueue
	// Suits, if set, tells the clusters that may take it.
	Suits func(cluster int) bool
}

// DefaultQueue is where YARN puts a job that names none.
const DefaultQueue = "default"

// Choice is a cluster for a job.
type Choice struct {
	Cluster int
	Address string
	Queue   *Queue // whose Figures these are, or nil for the whole cluster's
	Figures
	Age   time.Duration // of the figures
	Stale bool
}

// The reasons that Route may fail, each of which its error wraps.
var (
	ErrNoSnapshot   = errors.New("no cluster has answered yet")
	ErrNoQueues     = errors.New("no cluster's queues have been read")
	ErrUnknownQueue = errors.New("no cluster has this queue")
	ErrClosed       = errors.New("no cluster takes this job")
)

// refusals are in the order of the checks. If every cluster refuses a job, Route reports the one that is last in this list.
var refusals = []error{ErrNoSnapshot, ErrNoQueues, ErrUnknownQueue, ErrClosed}

// Route chooses a cluster, and counts the job against it until a snapshot can show it.
func (r *Router) Route(policy Policy, job Job, now time.Time) (Choice, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	job.Queue = cmp.Or(job.Queue, DefaultQueue)
	if err := r.gather(policy, job, now); err != nil {
		return Choice{}, err
	}
	var all Resources
	for _, offer := range r.offers {
		all = all.Plus(1, offer.Total)
	}
	best, most := r.offers[0], 0.0
	for _, offer := range r.offers {
		if weight := offer.weigh(policy, job.Size, all, len(r.offers)); weight > most {
			best, most = offer, weight
		}
	}
	r.clusters[best.Cluster].count(job)
	return best, nil
}

// gather leaves in r.offers the clusters that take the job and are fresh enough.
func (r *Router) gather(policy Policy, job Job, now time.Time) error {
	r.offers = r.offers[:0]
	furthest, freshest := 0, time.Duration(math.MaxInt64)
	for k := range r.clusters {
		offer, err := r.clusters[k].offer(policy, job, now)
		if err == nil && job.Suits != nil && !job.Suits(k) {
			err = ErrClosed
		}
		if err != nil {
			furthest = max(furthest, slices.Index(refusals, err))
			continue
		}
		offer.Cluster, offer.Stale = k, offer.Age > r.ages.Max
		r.offers, freshest = append(r.offers, offer), min(freshest, offer.Age)
	}
	if len(r.offers) == 0 {
		return explain(refusals[furthest], job)
	}
	oldest := r.ages.Max
	if freshest > oldest {
		oldest = freshest + r.ages.Poll
	}
	r.offers = slices.DeleteFunc(r.offers, func(offer Choice) bool { return offer.Age > oldest })
	return nil
}

func explain(refusal error, job Job) error {
	switch {
	case errors.Is(refusal, ErrUnknownQueue):
		return fmt.Errorf("%w, %.200q: name a leaf queue, by its whole path if its name is not unique", refusal, job.Queue)
	case errors.Is(refusal, ErrClosed):
		return fmt.Errorf("%w: each has no capacity, or has stopped the queue %.200q", refusal, job.Queue)
	}
	return refusal
}

func (c *cluster) offer(policy Policy, job Job, now time.Time) (Choice, error) {
	s := c.snapshot
	if s == nil {
		return Choice{}, ErrNoSnapshot
	}
	offer := Choice{Address: s.Address, Age: now.Sub(s.Taken), Figures: Figures{Total: s.Total, Free: c.free.Plus(-1, c.sent.size), Sent: c.sent.jobs}}
	q := s.Queues.find(job.Queue)
	switch {
	case policy != InQueue || s.Queues == nil:
	case s.Queues.Taken.IsZero():
		return offer, ErrNoQueues
	case q == nil:
		return offer, ErrUnknownQueue
	default:
		own := c.sentTo[q]
		others := c.sent.size.Plus(-1, least(own.size, c.sent.size))
		offer.Queue, offer.Age = q, now.Sub(s.Queues.Taken)
		offer.Figures = Figures{Total: q.Total, Free: q.free(c.free.Plus(-1, others)).Plus(-1, own.size), Sent: own.jobs, others: max(0, c.sent.jobs-own.jobs)}
	}
	if offer.Total == (Resources{}) || q != nil && q.Stopped {
		return offer, ErrClosed
	}
	return offer, nil
}

// count records a job as sent. It caps the size at the cluster's total, so that one wrong figure cannot exclude the cluster
// for long.
func (c *cluster) count(job Job) {
	size := job.Size
	for r := 0; r < len(size) && c.snapshot.Unseen != nil; r++ {
		size[r] = cmp.Or(size[r], c.snapshot.Unseen.Size[r])
	}
	size = least(size, c.snapshot.Total)
	c.sent = c.sent.with(size)
	if q := c.snapshot.Queues.find(job.Queue); q != nil {
		if c.sentTo == nil {
			c.sentTo = map[*Queue]tally{}
		}
		c.sentTo[q] = c.sentTo[q].with(size)
	}
}
