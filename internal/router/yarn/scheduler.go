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
	if l.present = true; d.PeekKind() != '{' {
		return d.SkipValue()
	}
	return json.UnmarshalDecode(d, &struct{ Queue *list[queue] }{&l.all})
}

type queue struct {
	QueueName, State string
	// These are percentages of the cluster. The others in the reply are of the parent, or of the guarantee.
	AbsoluteCapacity, AbsoluteMaxCapacity *float64
	AbsoluteUsedCapacity                  float64
	// These are amounts, which old versions lack. One percentage cannot say a limit that is set for each resource.
	MinEffectiveCapacity, MaxEffectiveCapacity resource

	ResourcesUsed *resource
	Resources     struct{ ResourceUsagesByPartition list[partitionUse] }
	Queues        queueList
}

// partitionUse is on the nodes with one label, or on those with none.
type partitionUse struct {
	PartitionName string
	Used          *resource
	Pending       resource
}

// leaves are the queues that take jobs, in a cluster of this size.
func (reply *schedulerReply) leaves(total router.Resources) ([]*router.Queue, error) {
	info := &reply.Scheduler.SchedulerInfo
	if info.Type != "capacityScheduler" {
		return nil, fmt.Errorf("its scheduler is of type %.40q, and only a capacityScheduler's queues are read", info.Type)
	}
	if !info.Queues.present {
		return nil, errors.New("its reply has no queues")
	}
	return info.Queues.leaves(nil, total)
}

func (l queueList) leaves(parent *router.Queue, total router.Resources) (leaves []*router.Queue, err error) {
	for _, child := range l.all {
		if child.QueueName == "" || child.AbsoluteCapacity == nil || child.AbsoluteMaxCapacity == nil {
			return nil, fmt.Errorf("its queue %.80q lacks queueName, absoluteCapacity or absoluteMaxCapacity", child.QueueName)
		}
		q := child.below(parent, total)
		below, err := child.Queues.leaves(q, total)
		if err != nil {
			return nil, err
		}
		if leaves = append(leaves, below...); !child.Queues.present {
			leaves = append(leaves, q)
		}
	}
	return leaves, nil
}

func (q *queue) below(parent *router.Queue, total router.Resources) *router.Queue {
	part := func(percent float64) router.Resources { return total.Times(min(max(percent, 0), 100) / 100) }
	limit := func(effective resource, percent float64) (limit router.Resources) {
		for r, amount := range effective.amounts() { // it is 0 for a resource that the configuration leaves out
			limit[r] = min(cmp.Or(max(0, amount), part(percent)[r]), total[r])
		}
		return limit
	}
	used, pending := part(q.AbsoluteUsedCapacity), router.Resources{}
	if q.ResourcesUsed != nil {
		used = q.ResourcesUsed.amounts()
	}
	for _, use := range q.Resources.ResourceUsagesByPartition {
		if use.PartitionName == "" && use.Used != nil { // the percentages are of these nodes alone
			used, pending = use.Used.amounts(), use.Pending.amounts()
		}
	}
	if total[router.Cores] == 0 {
		used[router.Cores], pending[router.Cores] = 0, 0
	}
	guaranteed, most := limit(q.MinEffectiveCapacity, *q.AbsoluteCapacity), limit(q.MaxEffectiveCapacity, *q.AbsoluteMaxCapacity)
	queue := &router.Queue{
		Pool: router.Pool{Total: most, Available: most.Plus(-1, used), Pending: pending}, Owed: guaranteed.Plus(-1, used),
		Path: "root." + q.QueueName, Parent: parent, Stopped: q.State == "STOPPED" || q.State == "DRAINING",
	}
	if parent != nil {
		queue.Path, queue.Stopped = parent.Path+"."+q.QueueName, queue.Stopped || parent.Stopped
	}
	return queue
}
