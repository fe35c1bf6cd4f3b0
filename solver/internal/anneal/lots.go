package anneal

import (
	"math"
	"slices"

	"place/internal/kernel"
	"place/migrate"
	"place/model"
)

// Sizes are in mean instances.
const (
	// blur is about how far chance moves a lot's size. More tries less equal trades.
	blur = 0.2
	// Lots below this size are offered only now and then: they are many, and change little.
	smallLot = 2
	// emptyLot is the size that counts for offering nothing.
	emptyLot = 0.02
	// peakFocus is how much more the fleet's busy slots count in a size. Those are where excess is paid.
	peakFocus = 8
)

// fair is a block of machines with lots on offer.
type fair struct {
	members []member
	rooms   []int32 // the members' free CPU, side by side
	lots    []lot   // from small to large

	unsorted  []lot
	bins      []int32
	residents []migrate.Resident
}

// member is what a trial needs to know of a machine.
type member struct {
	kernel.Partner
	machine       model.MachineID
	scarce, class int32
	weight, cost  float32
}

// lot is up to two instances of one member.
type lot struct {
	rows                  [2]int32
	member, count, scarce int32
	size, fare            float32
	residents             [2]migrate.Resident
}

// peakSizes is each app's CPU when the fleet is busiest.
func peakSizes(p *model.Problem) []float32 {
	weights := p.TotalDemand(model.CPU)
	peak := max(slices.Max(weights), 1e-9)
	for slot := range weights {
		weights[slot] = math.Pow(weights[slot]/peak, peakFocus)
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

// gather offers, of each open machine, nothing, each instance, and as many pairs of them.
func (w *worker) gather(block []model.MachineID) {
	f, l := &w.fair, w.l
	if n := len(block) * l.Table.CPUWidth; len(f.rooms) < n {
		f.rooms = kernel.NewVector(n)
	}
	f.members, f.unsorted = f.members[:0], f.unsorted[:0]
	spread := blur * float32(2*w.random.Float())
	for _, m := range block {
		if !w.open[m] || w.trueRent && l.Count(m) == 0 {
			continue
		}
		f.members = append(f.members, member{machine: m})
		w.refresh(int32(len(f.members) - 1))
		f.residents = l.Residents(f.residents[:0], m)
		w.offer(spread)
		for a, resident := range f.residents {
			w.offer(spread, resident)
			if n := len(f.residents); n > 1 {
				b := a + 1 + w.random.Below(n-1)
				if b >= n {
					b -= n
				}
				w.offer(spread, resident, f.residents[b])
			}
		}
	}
	f.sort()
}

// offer may add a lot of the last member's.
func (w *worker) offer(spread float32, residents ...migrate.Resident) {
	f, table := &w.fair, w.l.Table
	x := lot{member: int32(len(f.members) - 1), count: int32(len(residents)), size: spread * float32(w.random.Float())}
	for _, r := range residents {
		x.size += w.sizes[r.App]
	}
	if smallLot*float32(w.random.Float()) > x.size+emptyLot {
		return
	}
	for k, r := range residents {
		x.residents[k], x.rows[k] = r, table.Row(r.App)
		x.scarce += table.Demands[int(x.rows[k])+table.Scarce]
		if w.tolled {
			if w.l.Fixed(r.Instance) {
				return
			}
			x.fare += w.fare * float32(1-w.l.MovesOf(r.Instance))
		}
	}
	f.unsorted = append(f.unsorted, x)
}

// sort counts the lots into bins, which is near enough. They are narrowest among the small sizes, where most lots are.
func (f *fair) sort() {
	n, largest := len(f.unsorted), float32(1e-9)
	for k := range f.unsorted {
		largest = max(largest, f.unsorted[k].size)
	}
	bin := func(k int) int { return int(float64(n) * math.Sqrt(float64(f.unsorted[k].size/largest))) }
	f.bins = append(f.bins[:0], make([]int32, n+2)...)
	for k := range n {
		f.bins[bin(k)+1]++
	}
	for k := range n {
		f.bins[k+1] += f.bins[k]
	}
	f.lots = slices.Grow(f.lots[:0], n)[:n]
	for k := range n {
		next := &f.bins[bin(k)]
		f.lots[*next] = f.unsorted[k]
		*next++
	}
}

// refresh copies a member's state from the ledger.
func (w *worker) refresh(k int32) {
	f, l := &w.fair, w.l
	m, width := &f.members[k], l.Table.CPUWidth
	m.Partner, m.class = partner(l, w.rules, w.shallows, m.machine), w.classes.of[m.machine]
	m.Room = k * int32(width)
	copy(f.rooms[m.Room:][:width], l.Room(m.machine))
	m.scarce, m.weight = l.Room(m.machine)[l.Table.Scarce], slotWeight(l, w.rules, l.Count(m.machine))
	twice := [...]kernel.Trial{{WeightA: m.weight, WeightB: m.weight}}
	price(l, w.rules, w.shallows, m.machine, m.machine, twice[:])
	m.cost = twice[0].Cost / 2
}
