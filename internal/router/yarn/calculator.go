package yarn

import (
	"cmp"
	"math"

	"place/internal/router"
)

// calculator is YARN's resource calculator: how a cluster compares resources. Neither reply names it, so it is inferred from
// its effects.
type calculator int

const (
	unknown  calculator = iota
	byMemory            // YARN's default, DefaultResourceCalculator
	dominant            // DominantResourceCalculator, which counts cores too
)

// overcommitsCores reports whether more cores are handed out than the nodes have.
// The capacity scheduler of Hadoop 3 then shows 0 available, and a total that grows with what is allocated.
func (reply *metricsReply) overcommitsCores() bool {
	m := &reply.ClusterMetrics
	return m.AvailableVirtualCores < 0 || m.AllocatedVirtualCores > cmp.Or(m.TotalClusterResourcesAcrossPartition.VCores, m.TotalVirtualCores)
}

// calculatorByUse looks at the queues whose share of the cores is above that of the memory. Their used
// percentage is of the memory under the default calculator, and at least that of the cores under the other.
func (l *queueList) calculatorByUse(total router.Resources) calculator {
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
	switch {
	case cores-memory <= gap:
		return unknown
	case math.Abs(reported-memory) < tolerance:
		return byMemory
	case reported > cores-tolerance:
		return dominant
	}
	return unknown
}

// calculatorByAMLimits needs no load. A leaf's limit on application masters is a fraction of something between its guarantee and
// its maximum. The default calculator works out only the memory, and puts 1 core beside it. The other takes that fraction of the cores too.
func (l *queueList) calculatorByAMLimits(total router.Resources) (found calculator) {
	for _, q := range l.all {
		guaranteed, most := q.limits(total)
		leastFraction := float64(q.AMResourceLimit.Memory) / max(most[router.Memory], 1)
		switch below := q.Queues.calculatorByAMLimits(total); {
		case below == dominant, q.AMResourceLimit.VCores > 1:
			return dominant
		case below == byMemory, q.AMResourceLimit.VCores == 1 && leastFraction*guaranteed[router.Cores] >= 2:
			found = byMemory
		}
	}
	return found
}
