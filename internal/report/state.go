package report

import (
	"cmp"
	"slices"

	"place/model"
	"place/score"
)

// state is the fleet before or after the plan.
type state struct {
	*score.Trace
	Used     int
	machines []machineDay
	order    []model.MachineID // those in use, the busiest first

	cpu           float64   // of the machines in use
	online, total []float64 // their CPU load, by minute

	DayChart, HeatMap chart
}

// machineDay summarizes one machine's day. Loads are fractions of its capacity.
type machineDay struct {
	cost, meanCPU float64
	peaks         []float64
	cpu           []float32                 // by column
	jobs          [model.Memory + 1][]uint8 // by column, in jobSteps; nil without jobs
}

// jobSteps is the byte value of a machine's whole capacity in a curve of jobs. Values up to 255 can then show an overload.
const jobSteps = 200

func newState(p *model.Problem, rules model.RuleSet, plan *model.Plan, columns columns) *state {
	s := &state{
		Trace: score.Follow(p, rules, plan), machines: make([]machineDay, len(p.Machines)),
		online: make([]float64, p.Minutes()), total: make([]float64, p.Minutes()),
	}
	s.order = slices.DeleteFunc(p.MachineIDs(), func(m model.MachineID) bool { return !s.InUse(m) })
	for _, m := range s.order {
		day, capacity := s.Day(m), p.Machines[m].Capacity
		s.machines[m] = newMachineDay(day, capacity, len(s.Batches(m)) > 0, columns)
		s.cpu += capacity[model.CPU].Float()
		for minute, load := range day.Total[model.CPU] {
			s.total[minute] += load.Float()
			s.online[minute] += day.Online[model.CPU][minute/p.SlotMinutes].Float()
		}
	}
	s.Used = len(s.order)
	slices.SortStableFunc(s.order, func(a, b model.MachineID) int { return cmp.Compare(s.machines[b].meanCPU, s.machines[a].meanCPU) })
	return s
}

func newMachineDay(day *score.Day, capacity []model.Amount, hasJobs bool, columns columns) machineDay {
	d := machineDay{cost: day.Cost.Total(), cpu: columns.shares(day.Total[model.CPU], capacity[model.CPU])}
	for _, use := range d.cpu {
		d.meanCPU += float64(use) / float64(len(d.cpu))
	}
	for r := range capacity {
		d.peaks = append(d.peaks, float64(slices.Max(day.Load(model.Resource(r))))/float64(max(capacity[r], 1)))
	}
	for r := 0; r < len(d.jobs) && hasJobs; r++ {
		jobs := columns.shares(day.Total[r], capacity[r])
		for k, online := range columns.shares(day.Online[r], capacity[r]) {
			jobs[k] -= online
		}
		d.jobs[r] = quantize(jobs, jobSteps)
	}
	return d
}

// peak is the fleet's highest CPU load, as a fraction of the capacity of the machines in use.
func (s *state) peak() float64 { return slices.Max(s.total) / max(s.cpu, 1e-9) }

// MeanUse is the fleet's mean CPU load, as a fraction of the capacity of the machines in use.
func (s *state) MeanUse() (mean float64) {
	for _, load := range s.total {
		mean += load / max(s.cpu, 1e-9) / float64(len(s.total))
	}
	return mean
}

// columns divides the day into n intervals for the curves of single machines and apps, so that a page's size does not grow
// with the slots.
type columns struct{ n, minutes int }

func newColumns(p *model.Problem) columns {
	const usual = 96
	if p.Slots >= usual/2 && p.Slots <= usual*5/4 {
		return columns{p.Slots, p.Minutes()}
	}
	return columns{min(usual, p.Minutes()), p.Minutes()}
}

// shares resamples a load, given by slot or by minute, to its mean in each column, as a fraction of whole.
func (c columns) shares(load []model.Amount, whole model.Amount) []float32 {
	shares, hold := make([]float32, c.n), c.minutes/len(load)
	for k := range shares {
		from, to, sum := k*c.minutes/c.n, (k+1)*c.minutes/c.n, 0.0
		for point := from / hold; point*hold < to; point++ {
			sum += float64(load[point]) * float64(min(to, (point+1)*hold)-max(from, point*hold))
		}
		shares[k] = float32(sum / float64(to-from) / float64(max(whole, 1)))
	}
	return shares
}

// quantize rounds each share × steps to a byte. A flat curve becomes a single byte.
func quantize(shares []float32, steps float32) []uint8 {
	curve := make([]uint8, len(shares))
	for k, share := range shares {
		curve[k] = uint8(min(max(share*steps+0.5, 0), 255))
	}
	if slices.Min(curve) == slices.Max(curve) {
		return curve[:1]
	}
	return curve
}
