package router

import (
	"strings"
	"time"
)

// Resource indexes Resources.
type Resource int

// Jobs are routed by these two alone.
const (
	Cores Resource = iota
	Memory
)

// Resources are cores and memory, in the same units for all clusters and jobs.
type Resources [Memory + 1]float64

// Plus returns a + times × b.
func (a Resources) Plus(times float64, b Resources) Resources {
	return Resources{a[Cores] + times*b[Cores], a[Memory] + times*b[Memory]}
}

// Times scales both resources.
func (a Resources) Times(factor float64) Resources { return Resources{}.Plus(factor, a) }

func least(a, b Resources) Resources {
	return Resources{min(a[Cores], b[Cores]), min(a[Memory], b[Memory])}
}

// Pool is a cluster's or a queue's capacity. A resource whose Total is 0 does not count.
type Pool struct {
	Total, Available Resources
	Pending          Resources // asked for, and not yet given
}

// nearlyFull is the available fraction below which a pool's own lack of room explains what is
// pending. Above it, some other limit holds that work back, and a new job need not wait for it.
const nearlyFull = 0.1

// Free is what a new job could get. It is below 0 if work is waiting.
func (p Pool) Free() Resources {
	if p.slack() < nearlyFull {
		return p.Available.Plus(-1, p.Pending)
	}
	return p.Available
}

// slack is the available fraction of the resource that has least.
func (p Pool) slack() float64 {
	slack, _ := fraction(p.Available, p.Total, p.Total)
	return slack
}

// Snapshot is a cluster as it was seen.
type Snapshot struct {
	Pool
	Taken   time.Time
	Address string // to submit to
	// Queues is nil for a cluster that has none, and takes the jobs of any.
	Queues *Queues
	// Unseen is set if snapshots never show the jobs that are sent.
	Unseen *Unseen
}

// Unseen is what to assume about jobs that snapshots never show.
type Unseen struct {
	Time time.Duration // their mean run time
	Size Resources     // the default for a job that gives no size
}

// Free leaves out the work that a queue's limit holds back: it could not use the cluster's room.
func (s *Snapshot) Free() Resources {
	pool := s.Pool
	for k := 0; s.Queues != nil && k < len(s.Queues.leaves); k++ {
		leaf := s.Queues.leaves[k]
		for q := leaf; q != nil; q = q.Parent {
			if q.isCappedIn(s.Pool) {
				pool.Pending = pool.Pending.Plus(-1, least(pool.Pending, leaf.Pending))
				break
			}
		}
	}
	return pool.Free()
}

// Queue is a part of a cluster. Its Total is the most that it may use.
type Queue struct {
	Pool
	Path    string    // such as root.etl.hourly
	Owed    Resources // what it is guaranteed and does not use
	Parent  *Queue    // nil below the root
	Stopped bool
}

// isCappedIn reports whether the queue has a limit of its own, and is much fuller than its cluster.
// The margin is because the two are read at different moments.
func (q *Queue) isCappedIn(cluster Pool) bool {
	const margin = 0.01
	share, _ := fraction(q.Total, cluster.Total, q.Total)
	return share < 1-nearlyFull && max(0, q.slack())+margin < cluster.slack()/2
}

// borrowedWorth is the weight of capacity beyond a queue's guarantee. Such capacity may be preempted, or denied by a user's
// limit, but a cluster that has much of it still beats a full one.
const borrowedWorth = 0.25

// free is what a job in the queue could get, given what is free in its cluster.
func (q *Queue) free(cluster Resources) (free Resources) {
	headroom := cluster
	for above := q; above != nil; above = above.Parent {
		headroom = least(headroom, above.Free())
	}
	for r := range free {
		sure := min(headroom[r], max(0, q.Owed[r]))
		free[r] = sure + borrowedWorth*(headroom[r]-sure)
		if due := q.Owed[r] - q.Pending[r]; due > 0 { // a queue below its guarantee is served first when capacity frees up
			free[r] = max(free[r], turnover*due)
		}
	}
	return free
}

// Queues are a cluster's leaf queues, which are the ones that take jobs.
type Queues struct {
	Taken time.Time // zero if they have never been read

	leaves []*Queue
	named  map[string]*Queue
}

// NewQueues lets a job name a queue by its path, with or without root, or by its last part if that is unique.
func NewQueues(taken time.Time, leaves []*Queue) *Queues {
	named := make(map[string]*Queue, 3*len(leaves))
	for _, q := range leaves {
		short := q.Path[strings.LastIndexByte(q.Path, '.')+1:]
		if _, twice := named[short]; twice {
			q = nil
		}
		named[short] = q
	}
	for _, q := range leaves {
		named[strings.TrimPrefix(q.Path, "root.")] = q
	}
	for _, q := range leaves {
		named[q.Path] = q
	}
	return &Queues{taken, leaves, named}
}

// Paths lists the queues' full paths.
func (qs *Queues) Paths() (paths []string) {
	for k := 0; qs != nil && k < len(qs.leaves); k++ {
		paths = append(paths, qs.leaves[k].Path)
	}
	return paths
}

func (qs *Queues) find(name string) *Queue {
	if qs == nil {
		return nil
	}
	return qs.named[name]
}
