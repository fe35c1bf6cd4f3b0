package bound

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"place/model"
)

// host is a machine in the relaxation of FromStart.
type host struct {
	copies     float64 // empty machines that are alike share a host
	price, cpu float64
	open       bool      // instances and jobs may arrive
	room       []float64 // by row, in the units of needs
	// The highest CPU use that the ceiling or its breach allows, and the Excess there.
	mostUse, mostExcess float64

	load      []float64   // by row: the needs of the instances that may stay
	instances int         // how many those are
	movable   [][]float64 // the needs of each that may also leave
	leastShed int         // how many of them must, to end an overload

	choices []choice // the best found so far
	lasting int      // the first so many are never replaced
}

// mode is what a machine does with the room that it has left.
type mode uint8

const (
	unused   mode = iota
	cordoned      // it is in use, and sells no room
	runsJobs      // it sells room to the jobs, if there are any
	receives      // it sells room to instances that move, and to the jobs
	modes
)

// choice is what a host does.
type choice struct {
	mode   mode
	shed   int       // of its movable instances
	kept   []float64 // by row: the needs of the others
	excess []float64 // by CPU row: the Excess of those alone
	value  float64   // at the last prices that it was searched under
}

func (x *startRelaxation) addHosts() {
	p, eligible := x.p, x.p.Eligible()
	needs := make([][]float64, len(p.Apps))
	x.requiredNeeds = make([]float64, len(x.rows))
	for i, inst := range p.Instances {
		if needs[inst.App] == nil {
			needs[inst.App] = needsByRow(p, x.rows, inst.App)
		}
		if !eligible.MayStay(model.InstanceID(i)) {
			x.required++
			floats.Add(x.requiredNeeds, needs[inst.App])
		}
	}
	room, on := roomUnderCeilings(p), residents(p)
	kept, empty := mostKept(p, eligible, room), map[string]int{}
	for _, m := range p.InService() {
		h := x.newHost(m, room)
		h.open = eligible.Open(m)
		for _, i := range on[m] {
			if own := needs[p.Instances[i].App]; eligible.MayStay(i) {
				h.instances++
				floats.Add(h.load, own)
				if !eligible.Pinned(i) {
					h.movable = append(h.movable, own)
				}
			}
		}
		h.leastShed = min(h.instances-int(kept[m]), len(h.movable))
		if h.instances == 0 {
			key := fmt.Sprint(h.price, h.cpu, h.open, h.room[x.cpuRows-1:])
			if k, seen := empty[key]; seen {
				x.hosts[k].copies++
				continue
			}
			empty[key] = len(x.hosts)
		}
		h.addLastingChoices(x)
		x.hosts = append(x.hosts, h)
	}
}

func (x *startRelaxation) newHost(m model.MachineID, room [][]model.Amount) host {
	h := host{copies: 1, price: x.objective.Price(m), cpu: x.p.Machines[m].Capacity[model.CPU].Float()}
	h.load, h.room = make([]float64, len(x.rows)), make([]float64, len(x.rows))
	for j, row := range x.rows {
		h.room[j] = row.part * room[row.resource][m].Float()
	}
	h.mostUse = room[model.CPU][m].Float() / h.cpu
	h.mostExcess = x.objective.Excess(h.mostUse)
	return h
}

// modes lists those in which the host can be in use.
func (h *host) modes() []mode {
	if h.open {
		return []mode{runsJobs, receives}
	}
	return []mode{cordoned}
}

func (h *host) setExcess(x *startRelaxation, c *choice) {
	for j := range c.excess {
		c.excess[j] = x.objective.Excess(c.kept[j] / (x.rows[j].part * h.cpu))
	}
}

// addLastingChoices are to keep all that the host may, in each mode, and to be unused. With these the fit always has a solution.
func (h *host) addLastingChoices(x *startRelaxation) {
	kept := slices.Clone(h.load)
	for _, needs := range h.movable[:h.leastShed] {
		floats.Sub(kept, needs)
	}
	c := choice{shed: h.leastShed, kept: kept, excess: make([]float64, x.cpuRows)}
	h.setExcess(x, &c)
	for _, c.mode = range h.modes() {
		h.choices = append(h.choices, c)
	}
	if len(h.movable) == h.instances {
		h.choices = append(h.choices, choice{mode: unused, shed: h.instances, kept: make([]float64, len(h.load))})
	}
	h.lasting = len(h.choices)
}

// startCost is about what the host costs at the start.
func (h *host) startCost(x *startRelaxation) float64 {
	if h.instances == 0 {
		return 0
	}
	return h.price + x.objective.Weight(h.price, h.instances)*floats.Sum(h.choices[0].excess)/float64(x.cpuRows)
}

// magnitude bounds the terms that make up the value of a good choice.
func (h *host) magnitude(x *startRelaxation, p *startPrices) float64 {
	unit := p.room[receives].unit
	return h.price + x.objective.Weight(h.price, h.instances+1) + floats.Dot(unit, h.room) + floats.Dot(unit, h.load)
}

// value is the host's term of L if it makes a choice. It writes by row the room that the host then sells.
func (h *host) value(x *startRelaxation, p *startPrices, c *choice, sold []float64) float64 {
	moved := p.room[receives].unit
	value := p.shedding(c.shed, h.load, moved) - floats.Dot(moved, c.kept)
	if c.mode == unused {
		clear(sold)
		return value
	}
	return value + h.running(x, &p.room[c.mode], c, sold)
}

// running is what the host costs in use, less what it earns for the room that it sells, which it writes by row.
func (h *host) running(x *startRelaxation, prices *roomPrices, c *choice, sold []float64) float64 {
	instances := h.instances - c.shed
	if c.mode == receives {
		instances++
	}
	floats.SubTo(sold[x.cpuRows:], h.room[x.cpuRows:], c.kept[x.cpuRows:])

	// The host fills its CPU up to the use at which one more core adds as much excess cost as it earns.
	// That is Objective.BestUse, under the ceiling and without a logarithm for each row.
	weight, target := x.objective.Weight(h.price, instances), min(x.objective.TargetCPU, h.mostUse)
	firstSlope, meanExcess := weight/h.cpu, 0.0
	lastSlope, perSlope, shift := firstSlope*(1+h.mostExcess), inverse(firstSlope), target-math.Log(firstSlope)
	for j, price := range prices.unit[:x.cpuRows] {
		use, excess := target, 0.0
		if price >= lastSlope {
			use, excess = h.mostUse, h.mostExcess
		} else if price > firstSlope {
			use, excess = shift+prices.log[j], price*perSlope-1
		}
		part := x.rows[j].part
		sold[j] = max(0, use*part*h.cpu-c.kept[j])
		meanExcess += part * max(excess, c.excess[j])
	}
	return h.price + weight*meanExcess - floats.Dot(prices.unit, sold)
}

// keep adds a choice, unless the host has it already.
func (h *host) keep(c *choice) {
	same := func(other choice) bool {
		return other.mode == c.mode && other.shed == c.shed && math.Abs(other.value-c.value) < 1e-9
	}
	if !slices.ContainsFunc(h.choices, same) {
		h.choices = append(h.choices, choice{c.mode, c.shed, slices.Clone(c.kept), slices.Clone(c.excess), c.value})
	}
}
