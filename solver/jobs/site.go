package jobs

import (
	"place/internal/kernel"
	"place/internal/lanes"
	"place/migrate"
	"place/model"
)

// site is what every pass starts from: the tasks, and the room that the instances leave.
type site struct {
	p      *model.Problem
	rules  model.RuleSet
	kernel kernel.Kernel
	tasks  []task

	hosts  []host // those with instances, then the spare ones in the order to open them
	online int    // how many have instances

	// Room up to the capacity, at [slot·stride + host], so that one register spans many hosts.
	cpu, memory []int32
	stride      int
}

type host struct {
	machine  model.MachineID
	share    float32 // of the capacity, in one unit of room
	weight   float32
	headroom int32 // the capacity above the line
	cores    float64
}

func newSite(l *migrate.Ledger, rules model.RuleSet, order []model.MachineID) *site {
	p, unit := l.Problem, memoryUnit(l.Problem)
	s := &site{p: p, rules: rules, kernel: l.Kernel, tasks: newTasks(l, unit)}
	var spare []host
	for _, m := range order {
		h := host{
			machine: m, share: l.Table.Share(m), weight: float32(rules.Weight(l.Count(m))),
			headroom: int32(float64(l.Table.Capacity(m, model.CPU)) * (1 - rules.Line)),
			cores:    p.Machines[m].Capacity[model.CPU].Float(),
		}
		if l.Count(m) > 0 {
			s.hosts = append(s.hosts, h)
		} else {
			spare = append(spare, h)
		}
	}
	s.online, s.hosts = len(s.hosts), append(s.hosts, spare...)

	// An odd number of cache lines keeps a host's slots from competing for one cache set.
	s.stride = (kernel.Pad(len(s.hosts)) + kernel.Lanes) | kernel.Lanes
	s.cpu, s.memory = make([]int32, p.Slots*s.stride), make([]int32, p.Slots*s.stride)
	memory := make([]model.Amount, p.Slots)
	for k, h := range s.hosts {
		room := l.Room(h.machine)
		freeMemory(memory, l, h.machine)
		for slot := range p.Slots {
			// Rounding can leave a machine that is exactly full a little short.
			s.cpu[slot*s.stride+k] = max(0, room[slot])
			s.memory[slot*s.stride+k] = int32(min(memory[slot]/unit, lanes.Largest))
		}
	}
	return s
}

// valley is the mean number of cores that the hosts with instances have free under the line.
func (s *site) valley() float64 {
	sum := 0.0
	for slot := range s.p.Slots {
		for k, h := range s.hosts[:s.online] {
			sum += float64(max(0, s.cpu[slot*s.stride+k]-h.headroom)) * float64(h.share) * h.cores
		}
	}
	return sum / float64(s.p.Slots)
}

// coresToHold is the cores of the spare hosts that it takes for so much memory to be free on average.
func (s *site) coresToHold(memory float64) float64 {
	for _, online := range s.p.TotalDemand(model.Memory) {
		memory += online / float64(s.p.Slots)
	}
	k := 0
	for ; k < len(s.hosts) && memory > 0; k++ {
		memory -= s.p.Machines[s.hosts[k].machine].Capacity[model.Memory].Float()
	}
	return cores(s.hosts[s.online:max(k, s.online)])
}

func cores(hosts []host) float64 {
	sum := 0.0
	for _, h := range hosts {
		sum += h.cores
	}
	return sum
}
