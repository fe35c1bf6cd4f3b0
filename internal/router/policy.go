package router

import (
	"fmt"
	"math"
	"slices"
)

// Policy is the rule by which the best cluster for a job is chosen.
type Policy string

// Every policy compares clusters by the resource that would run out first.
const (
	Absolute Policy = "absolute" // most free capacity
	Relative Policy = "relative" // highest free fraction
	InQueue  Policy = "queue"    // most free capacity in the job's queue
)

// Policies lists all the policies, the default first.
func Policies() []Policy { return []Policy{Absolute, Relative, InQueue} }

// MarshalText writes its name.
func (p Policy) MarshalText() ([]byte, error) { return []byte(p), nil }

// UnmarshalText reads its name.
func (p *Policy) UnmarshalText(text []byte) error {
	if !slices.Contains(Policies(), Policy(text)) {
		return fmt.Errorf("there is no routing policy %.40q: write %s, %s or %s", text, Absolute, Relative, InQueue)
	}
	*p = Policy(text)
	return nil
}

// Figures are what a policy saw in a cluster, or in a queue.
type Figures struct {
	Total  Resources
	Free   Resources // less the sizes of the jobs that were Sent
	Sent   int       // jobs, since the snapshot
	others int       // jobs sent to the cluster's other queues since the snapshot

	Dominant Resource
	// Score is the free fraction of the Dominant resource. Under Relative it is a fraction of the cluster's own total, and
	// otherwise of all the candidates' together.
	Score float64
}

// fraction returns the minimum of amount[r] / unit[r] over the resources r with total[r] > 0, and the resource that has it.
func fraction(amount, unit, total Resources) (fewest float64, dominant Resource) {
	fewest = math.Inf(1)
	for r := range total {
		if total[r] > 0 && amount[r]/unit[r] < fewest {
			fewest, dominant = amount[r]/unit[r], Resource(r)
		}
	}
	return fewest, dominant
}

// inShapeOf scales size up to the largest multiple that fits in all. If either lacks cores or memory, it returns all.
func inShapeOf(size, all Resources) Resources {
	if min(size[Cores], size[Memory], all[Cores], all[Memory]) == 0 {
		return all
	}
	return size.Times(min(all[Cores]/size[Cores], all[Memory]/size[Memory]))
}

const (
	// sentDiscount is how much each job sent since the snapshot lowers its cluster's weight, which is divided by 1 +
	// sentDiscount × jobs. Whatever the jobs' sizes, a long burst is then spread in proportion to free capacity. A higher value
	// spreads shorter bursts too.
	sentDiscount = 0.25
	// otherQueueWeight is what a job sent to another queue counts as in that discount. At 0, a burst over many queues would not
	// be spread.
	otherQueueWeight = 0.25
	// turnover is the part of a full cluster that counts as free, because its jobs end.
	// Without it, a cluster with a sliver of room would get all of a burst.
	turnover = 0.01
	// backlogCost is how fast the turnover fades as work piles up: it is divided by 1 + backlogCost × backlog / cluster size.
	backlogCost = 10
)

// weigh sets Score and Dominant, and returns the cluster's weight: the highest gets the job. all is the total capacity of
// the candidate clusters, and clusters is their number.
//
// The first job after a snapshot goes by the score alone. Terms that do not grow with the cluster's size are discounted more
// for each job sent to a small cluster.
func (f *Figures) weigh(policy Policy, size, all Resources, clusters int) float64 {
	part, _ := fraction(f.Total, all, f.Total)
	penalty := sentDiscount * (float64(f.Sent) + otherQueueWeight*float64(f.others))
	discount, bySize := 1+penalty, 1+penalty/(part*float64(clusters))
	own, dominant := fraction(f.Free, f.Total, f.Total)
	spare := turnover / (1 + backlogCost*max(0, -own)) / bySize
	if policy == Relative {
		f.Score, f.Dominant = own, dominant
		return max(0, own)/bySize + spare
	}
	f.Score, f.Dominant = fraction(f.Free, inShapeOf(size, all), f.Total)
	return max(0, f.Score)/discount + spare/float64(clusters)
}
