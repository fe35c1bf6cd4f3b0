package yarn

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"place/internal/router"
)

// schedulerReply is /ws/v1/cluster/scheduler. Its shape depends on its type.
type schedulerReply struct {
	Scheduler struct {
		SchedulerInfo struct {
			Type   string
			Queues queueList
		}
	}
}

// queueList is present in every parent, even one whose children are yet to be made on demand, and in no leaf.
type queueList struct {
	present bool
	all     list[queue]
}

// UnmarshalJSONFrom takes whatever JSON made from XML may have for an empty element: {}, null or "".
func (l *queueList) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	l.present = true
	if d.PeekKind() != '{' {
		return d.SkipValue()
	}
	return json.UnmarshalDecode(d, &struct{ Queue *list[queue] }{&l.all})
}

type queue struct {
	QueueName, QueueType, State string
	// These are percentages of the cluster. The others in the reply are of the parent, or of the guarantee.
	AbsoluteCapacity, AbsoluteMaxCapacity *float64
	AbsoluteUsedCapacity                  float64
	// These are amounts, which old versions lack. One percentage cannot say a limit that is set for each resource.
	MinEffectiveCapacity, MaxEffectiveCapacity resource
	AMResourceLimit                            resource // of a leaf

	ResourcesUsed *resource
	Resources     struct{ ResourceUsagesByPartition list[partitionUse] }
	Queues        queueList
}

// partitionUse is on the nodes with one label, or on those with none.
type partitionUse struct {
	PartitionName string
	Used          *resource
	Pending       *resource
}

func (reply *schedulerReply) check() error {
	info := &reply.Scheduler.SchedulerInfo
	if info.Type != "capacityScheduler" {
		return fmt.Errorf("its scheduler is of type %.40q, and only a capacityScheduler's queues are read", info.Type)
	}
	if !info.Queues.present {
		return errors.New("its reply has no queues")
	}
	return info.Queues.check()
}

func (l *queueList) check() error {
	for _, q := range l.all {
		if q.QueueName == "" || q.AbsoluteCapacity == nil || q.AbsoluteMaxCapacity == nil {
			return fmt.Errorf("its queue %.80q lacks queueName, absoluteCapacity or absoluteMaxCapacity", q.QueueName)
		}
		if err := q.Queues.check(); err != nil {
			return err
		}
	}
	return nil
}

// pending is that of all the leaves, if any reports it.
func (l *queueList) pending() (sum router.Resources, reported bool) {
	for _, q := range l.all {
		more, known := q.Queues.pending()
		if own := q.use().Pending; !q.Queues.present && own != nil {
			more, known = own.amounts(), true
		}
		sum, reported = sum.Plus(1, more), reported || known
	}
	return sum, reported
}

// leaves are the queues that take jobs, in a cluster of this size.
func (l *queueList) leaves(parent *router.Queue, total router.Resources) (leaves []*router.Queue) {
	for _, child := range l.all {
		if q := child.below(parent, total); child.Queues.present || child.QueueType == "parent" {
			leaves = append(leaves, child.Queues.leaves(q, total)...)
		} else {
			leaves = append(leaves, q)
		}
	}
	return leaves
}

// use is on the nodes without a label, which the percentages are of.
func (q *queue) use() partitionUse {
	for _, use := range q.Resources.ResourceUsagesByPartition {
		if use.PartitionName == "" && use.Used != nil {
			return use
		}
	}
	return partitionUse{Used: q.ResourcesUsed}
}

func percentOf(total router.Resources, percent float64) router.Resources {
	return total.Times(min(max(percent, 0), 100) / 100)
}

// limits are the queue's guarantee and its maximum, in a cluster of this size.
func (q *queue) limits(total router.Resources) (guaranteed, most router.Resources) {
	limit := func(effective resource, percent float64) (limit router.Resources) {
		share := percentOf(total, percent)
		for r, amount := range effective.amounts() { // it is 0 for a resource that the configuration leaves out
			limit[r] = min(cmp.Or(max(0, amount), share[r]), total[r])
		}
		return limit
	}
	return limit(q.MinEffectiveCapacity, *q.AbsoluteCapacity), limit(q.MaxEffectiveCapacity, *q.AbsoluteMaxCapacity)
}

func (q *queue) below(parent *router.Queue, total router.Resources) *router.Queue {
	use := q.use()
	used, pending := percentOf(total, q.AbsoluteUsedCapacity), cmp.Or(use.Pending, &resource{}).amounts()
	if use.Used != nil {
		used = use.Used.amounts()
	}
	if total[router.Cores] == 0 {
		used[router.Cores], pending[router.Cores] = 0, 0
	}
	guaranteed, most := q.limits(total)
	queue := &router.Queue{
		Pool: router.Pool{Total: most, Available: most.Plus(-1, used), Pending: pending}, Owed: guaranteed.Plus(-1, used),
		Path: "root." + q.QueueName, Parent: parent, Stopped: q.State == "STOPPED" || q.State == "DRAINING",
	}
	if parent != nil {
		queue.Path, queue.Stopped = parent.Path+"."+q.QueueName, queue.Stopped || parent.Stopped
	}
	return queue
}
