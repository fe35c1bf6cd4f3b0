package jobs

import (
	"cmp"
	"slices"

	"place/internal/kernel"
	"place/internal/lanes"
	"place/internal/objective"
	"place/internal/params"
	"place/migrate"
	"place/model"
)

// Site is what every pass starts from: the tasks, and the room that the instances leave.
type Site struct {
	Problem   *model.Problem
	Objective *objective.Objective
	Kernel    kernel.Kernel
	params    *params.ListSchedule
	tasks     []task
	above     float64 // the share of a machine's CPU between the target and the ceiling, or 0

	Hosts  []Host // those with instances, then the spare ones in the order to open them
	Online int    // how many have instances

	// Room up to the ceiling or capacity, at [slot·stride + host], so that one register spans many hosts.
	cpu, memory []int32
	stride      int
}

// Host is a machine as the jobs see it.
type Host struct {
	Machine  model.MachineID
	Share    float32 // the share of the CPU capacity that one unit of room stands for
	Price    float64
	Weight   float32 // multiplies its excess
	Headroom int32   // the room above the CPU target
	Top      float32 // the use, less the CPU target, at which no room is left; negative under a low ceiling
	Cores    float64
}

func newSite(l *migrate.Ledger, o *objective.Objective, order []model.MachineID, tunables *params.ListSchedule) *Site {
	p, unit := l.Problem, memoryUnit(l.Problem)
	s := &Site{Problem: p, Objective: o, Kernel: l.Kernel, params: tunables, tasks: newTasks(l, unit, tunables.HeadStart)}
	s.above = max(0, cmp.Or(p.Dimensions[model.CPU].Ceiling, model.One).Float()-o.TargetCPU)
	var spare []Host
	for _, m := range order {
		if !Takes(l, m) {
			continue
		}
		h := Host{
			Machine: m, Share: l.Table.Share(m), Price: o.Price(m), Weight: float32(o.Weight(o.Price(m), l.Count(m))),
			Headroom: int32(float64(l.Table.Capacity(m, model.CPU)) * s.above),
			Top:      o.Headroom() - float32(aboveCeiling(l, m))*l.Table.Share(m),
			Cores:    p.Machines[m].Capacity[model.CPU].Float(),
		}
		if l.Count(m) > 0 {
			s.Hosts = append(s.Hosts, h)
		} else {
			spare = append(spare, h)
		}
	}
	s.Online, s.Hosts = len(s.Hosts), append(s.Hosts, spare[:p.Policy.MaxMachines.Cap(l.MachinesUsed()+len(spare))-l.MachinesUsed()]...)

	// An odd number of cache lines keeps a host's slots from competing for one cache set.
	s.stride = (kernel.Pad(len(s.Hosts)) + kernel.Lanes) | kernel.Lanes
	s.cpu, s.memory = make([]int32, p.Slots*s.stride), make([]int32, p.Slots*s.stride)
	memory := make([]model.Amount, p.Slots)
	for k, h := range s.Hosts {
		room, unusable := l.Room(h.Machine), aboveCeiling(l, h.Machine)
		freeMemory(memory, l, h.Machine)
		for slot := range p.Slots {
			// Rounding can leave a machine that is exactly full a little short.
			s.cpu[slot*s.stride+k] = max(0, room[slot]-unusable)
			s.memory[slot*s.stride+k] = int32(min(max(0, memory[slot])/unit, lanes.Largest))
		}
	}
	return s
}

// aboveCeiling is the CPU between m's ceiling and its capacity.
func aboveCeiling(l *migrate.Ledger, m model.MachineID) int32 {
	return l.Table.Capacity(m, model.CPU) - l.Table.Have(model.CPU, l.Problem.Usable(m, model.CPU))
}

// Takes reports whether m may run jobs. A Schedule's cost leaves out the machines that may not.
func Takes(l *migrate.Ledger, m model.MachineID) bool {
	p := l.Problem
	return l.Eligible.Open(m) && (!l.Tolerates(m) || slices.Max(l.Load(m, model.CPU)) <= p.Usable(m, model.CPU))
}

// Equal reports whether two sites of one problem have the same schedules, at the same costs.
func (s *Site) Equal(other *Site) bool {
	return s.Online == other.Online && slices.Equal(s.Hosts, other.Hosts) && slices.Equal(s.cpu, other.cpu) && slices.Equal(s.memory, other.memory)
}

// Room is what the instances leave free on a host in a slot.
func (s *Site) Room(host, slot int) (cpu, memory int32) {
	return s.cpu[slot*s.stride+host], s.memory[slot*s.stride+host]
}

// Need is what one piece of a task takes, in the units of Room.
func (s *Site) Need(id model.TaskID) (cpu, memory int32) { return s.tasks[id].cpu, s.tasks[id].memory }

// valley is the mean number of cores that the hosts with instances have free under the CPU target.
func (s *Site) valley() float64 {
	sum := 0.0
	for slot := range s.Problem.Slots {
		for k, h := range s.Hosts[:s.Online] {
			sum += float64(max(0, s.cpu[slot*s.stride+k]-h.Headroom)) * float64(h.Share) * h.Cores
		}
	}
	return sum / float64(s.Problem.Slots)
}

// coresToHold is the total cores of the spare hosts that must open for `memory` to be free on average.
func (s *Site) coresToHold(memory float64) float64 {
	for _, online := range s.Problem.TotalDemand(model.Memory) {
		memory += online / float64(s.Problem.Slots)
	}
	k := 0
	for ; k < len(s.Hosts) && memory > 0; k++ {
		memory -= s.Problem.Machines[s.Hosts[k].Machine].Capacity[model.Memory].Float()
	}
	return cores(s.Hosts[s.Online:max(k, s.Online)])
}

func cores(hosts []Host) float64 {
	sum := 0.0
	for _, h := range hosts {
		sum += h.Cores
	}
	return sum
}
