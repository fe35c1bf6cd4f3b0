package anneal

import (
	"math"
	"slices"

	"place/internal/kernel"
	"place/migrate"
	"place/model"
)

// candidateList is the bundles that a block of machines may swap.
type candidateList struct {
	members []member
	rooms   []int32  // the members' free CPU, side by side
	bundles []bundle // from small to large

	// scratch
	unsorted  []bundle
	bins      []int32
	residents []migrate.Resident
}

// member is what a trial needs to know of a machine of the block.
type member struct {
	kernel.Partner
	machine                  model.MachineID
	scarce, class            int32
	weight, weightStep, cost float32
}

// bundle is up to two instances of one member.
type bundle struct {
	rows                  [2]int32
	member, count, scarce int32
	size, movePenalty     float32
	residents             [2]migrate.Resident
}

// peakSizes is each app's CPU when the fleet is busiest, in mean instances.
func peakSizes(p *model.Problem, focus float64) []float32 {
	weights := p.TotalDemand(model.CPU)
	peak := max(slices.Max(weights), 1e-9)
	for slot := range weights {
		weights[slot] = math.Pow(weights[slot]/peak, focus)
	}
	cores, mean := make([]float64, len(p.Apps)), 1e-12
	for app, n := range p.Population() {
		for slot, amount := range p.Apps[app].Demand[model.CPU] {
			cores[app] += amount.Float() * weights[slot]
		}
		mean += cores[app] * float64(n) / float64(max(len(p.Instances), 1))
	}
	sizes := make([]float32, len(cores))
	for app := range sizes {
		sizes[app] = float32(cores[app] / mean)
	}
	return sizes
}

// listCandidates draws, for each open machine, from the empty bundle, each instance, and each instance with a random other.
func (w *worker) listCandidates(block []model.MachineID) {
	c, l := &w.candidates, w.l
	if n := len(block) * l.Table.CPUWidth; len(c.rooms) < n {
		c.rooms = kernel.NewVector(n)
	}
	c.members, c.unsorted = c.members[:0], c.unsorted[:0]
	noise := w.params.Operators.SizeNoise * float32(2*w.random.Float())
	for _, m := range block {
		if !w.open[m] || w.paysFixedCosts && l.Count(m) == 0 {
			continue
		}
		c.members = append(c.members, member{machine: m, weightStep: w.weightStep(m)})
		w.refreshMember(int32(len(c.members) - 1))
		c.residents = l.Residents(c.residents[:0], m)
		w.drawBundle(noise)
		for a, resident := range c.residents {
			w.drawBundle(noise, resident)
			if n := len(c.residents); n > 1 {
				b := a + 1 + w.random.Below(n-1)
				if b >= n {
					b -= n
				}
				w.drawBundle(noise, resident, c.residents[b])
			}
		}
	}
	c.sort()
}

// drawBundle may list these instances of the last member as a bundle.
func (w *worker) drawBundle(noise float32, residents ...migrate.Resident) {
	c, table, tunables := &w.candidates, w.l.Table, &w.params.Operators
	x := bundle{member: int32(len(c.members) - 1), count: int32(len(residents)), size: noise * float32(w.random.Float())}
	for _, r := range residents {
		x.size += w.sizes[r.App]
	}
	if tunables.SmallSize*float32(w.random.Float()) > x.size+tunables.EmptySize {
		return
	}
	for k, r := range residents {
		x.residents[k], x.rows[k] = r, table.Row(r.App)
		x.scarce += table.Demands[int(x.rows[k])+table.Scarce]
		if w.restricted {
			if w.l.Fixed(r.Instance) {
				return
			}
			x.movePenalty += w.movePenalty * float32(1-w.l.MovesOf(r.Instance))
		}
	}
	c.unsorted = append(c.unsorted, x)
}

// sort is a counting sort into bins, which is near enough. The bins are narrowest among the small sizes, where most bundles are.
func (c *candidateList) sort() {
	n, largest := len(c.unsorted), float32(1e-9)
	for k := range c.unsorted {
		largest = max(largest, c.unsorted[k].size)
	}
	bin := func(k int) int { return int(float64(n) * math.Sqrt(float64(c.unsorted[k].size/largest))) }
	c.bins = append(c.bins[:0], make([]int32, n+2)...)
	for k := range n {
		c.bins[bin(k)+1]++
	}
	for k := range n {
		c.bins[k+1] += c.bins[k]
	}
	c.bundles = slices.Grow(c.bundles[:0], n)[:n]
	for k := range n {
		next := &c.bins[bin(k)]
		c.bundles[*next] = c.unsorted[k]
		*next++
	}
}

// refreshMember copies a member's state from the ledger.
func (w *worker) refreshMember(k int32) {
	c, l := &w.candidates, w.l
	m, width := &c.members[k], l.Table.CPUWidth
	m.Partner, m.class = w.partner(w.fragmentation, m.machine), w.classes.of[m.machine]
	m.Room = k * int32(width)
	copy(c.rooms[m.Room:][:width], l.Room(m.machine))
	m.scarce, m.weight = l.Room(m.machine)[l.Table.Scarce], w.weight(m.machine, l.Count(m.machine))
	twice := [...]kernel.Trial{{WeightA: m.weight, WeightB: m.weight}} // the kernel prices pairs
	w.price(w.fragmentation, m.machine, m.machine, twice[:])
	m.cost = twice[0].Cost / 2
}
