package yarn

import (
	"errors"

	"place/internal/router"
)

// metricsReply is /ws/v1/cluster/metrics. Old versions lack the cores, and the amounts that are pending.
type metricsReply struct {
	ClusterMetrics struct {
		TotalMB, AvailableMB, PendingMB          *int64
		AllocatedMB                              int64
		TotalVirtualCores, AvailableVirtualCores int64
		AllocatedVirtualCores                    int64
		PendingVirtualCores                      int64
		ContainersAllocated, ContainersPending   int64
		// This is what the nodes have registered. The totals above are sums of what is available, allocated and reserved.
		TotalClusterResourcesAcrossPartition resource
	}
}

func (reply *metricsReply) check() error {
	m := &reply.ClusterMetrics
	if m.TotalMB == nil || m.AvailableMB == nil {
		return errors.New("its reply has no clusterMetrics with totalMB and availableMB: check that this is a ResourceManager")
	}
	if *m.TotalMB < 0 || m.TotalVirtualCores < 0 || *m.AvailableMB > *m.TotalMB || m.AvailableVirtualCores > m.TotalVirtualCores {
		return errors.New("its reply has a total below 0, or more available than the total")
	}
	return nil
}

// pool is the cluster's capacity. If the metrics lack the pending amounts, it uses inQueues when the queues have reported
// theirs.
func (reply *metricsReply) pool(inQueues router.Resources, reported bool) router.Pool {
	m := &reply.ClusterMetrics
	pool := router.Pool{Total: resource{m.TotalVirtualCores, *m.TotalMB}.amounts(), Available: resource{m.AvailableVirtualCores, *m.AvailableMB}.amounts()}
	switch {
	case m.PendingMB != nil:
		pool.Pending = resource{max(0, m.PendingVirtualCores), max(0, *m.PendingMB)}.amounts()
	case reported:
		pool.Pending = inQueues
	default: // the metrics count containers under any scheduler, and those that wait are taken to be like those that run
		pool.Pending = resource{m.AllocatedVirtualCores, m.AllocatedMB}.amounts().Times(float64(max(0, m.ContainersPending)) / float64(max(1, m.ContainersAllocated)))
	}
	return pool
}

type resource struct{ VCores, Memory int64 }

func (r resource) amounts() router.Resources {
	return router.Resources{router.Cores: float64(r.VCores), router.Memory: float64(r.Memory)}
}
