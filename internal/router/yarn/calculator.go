package yarn

import (
	"math"
	"slices"

	"place/internal/router"
)

// YARN's default calculator schedules by memory alone. Neither reply names the calculator, so it is told by its effects.

// overcommitsCores reports whether more cores are handed out than the nodes have.
// The capacity scheduler of Hadoop 3 then shows 0 available, and a total that grows with what is allocated.
func (reply *metricsReply) overcommitsCores() bool {
	m := &reply.ClusterMetrics
	registered := m.TotalClusterResourcesAcrossPartition.VCores
	return m.AvailableVirtualCores < 0 || registered > 0 && m.AllocatedVirtualCores > registered
}

// measuresMemoryOnly looks at the queues whose share of the cores is above that of the memory. Their used
// percentage is of the memory under the default calculator, and at least that of the cores under the other.
// So this holds before the cores run out, too.
func (l *queueList) measuresMemoryOnly(total router.Resources) bool {
	const gap, tolerance = 5, 1 // in percent, as the total is read a moment before the queues
	var cores, memory, reported float64
	for _, q := range l.all {
		if use := q.use(); use.Used != nil && min(total[router.Cores], total[router.Memory]) > 0 {
			ofCores, ofMemory := 100*float64(use.Used.VCores)/total[router.Cores], 100*float64(use.Used.Memory)/total[router.Memory]
			if ofCores > ofMemory {
				cores, memory, reported = cores+ofCores, memory+ofMemory, reported+q.AbsoluteUsedCapacity
			}
		}
	}
	return cores-memory > gap && math.Abs(reported-memory) < tolerance
}

// exceedsLimitOnCores reports whether a queue's maximum of cores is plainly not enforced. One that was just lowered is exceeded too, but seldom twice over.
func (l *queueList) exceedsLimitOnCores() bool {
	return slices.ContainsFunc(l.all, func(q queue) bool {
		used, most := q.use().Used, q.MaxEffectiveCapacity
		return used != nil && most.VCores > 0 && used.VCores > 2*most.VCores && used.Memory <= most.Memory || q.Queues.exceedsLimitOnCores()
	})
}
