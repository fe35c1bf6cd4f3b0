// Package lanes lays a problem's amounts out as int32 vectors for the kernels.
//
// A vector holds the CPU curve, padded to whole registers, and then the points
// of every other resource, padded again. Demand is rounded up and
// capacity down, so what fits in lanes also fits in exact amounts.
package lanes

import (
	"slices"

	"place/internal/kernel"
	"place/model"
)

// Largest keeps the kernels' sums, of up to three such numbers, inside an int32.
const Largest = 1 << 29

// Table holds every app's demand. It is read-only.
type Table struct {
	Width    int // lanes in a vector
	CPUWidth int // lanes before the other resources

	// Demands has a vector of zeros, at Nothing, and then one for each app.
	Demands []int32
	// Exact says that no demand was rounded, so what does not fit in lanes does not fit in exact amounts either.
	Exact bool
	// Scarce is the lane, other than CPU, that is likeliest to be full: a cheap first test.
	Scarce int

	p      *model.Problem
	first  []int          // by resource
	unit   []model.Amount // by resource
	shares []float32      // by machine
}

// Nothing is the row of Table.Demands that is all zeros.
const Nothing = 0

// New scales a problem.
func New(p *model.Problem) *Table {
	t := &Table{p: p, CPUWidth: kernel.Pad(p.Slots), Exact: true}
	t.first, t.unit = make([]int, p.Resources()), make([]model.Amount, p.Resources())
	lanes := t.CPUWidth
	for r := model.Memory; r < p.Resources(); r++ {
		t.first[r] = lanes
		lanes += p.Points(r)
	}
	t.Width = kernel.Pad(lanes)
	t.Demands = kernel.NewVector((1 + len(p.Apps)) * t.Width)
	population := p.Population()
	tightest := -1.0
	for r := range p.Resources() {
		t.unit[r] = unitOf(p, r, population)
		for app, n := range population {
			if n > 0 {
				t.scaleDemand(model.AppID(app), r)
			}
		}
		total := p.TotalDemand(r)
		most := slices.Max(total)
		if use := most / max(p.TotalCapacity(r), 1e-9); r != model.CPU && use > tightest {
			tightest, t.Scarce = use, t.First(r)+slices.Index(total, most)
		}
	}
	for m := range p.Machines {
		t.shares = append(t.shares, float32(float64(t.unit[model.CPU])/float64(p.Machines[m].Capacity[model.CPU])))
	}
	return t
}

// unitOf is a fine unit in which r fits a lane, and if there is one, in which every demand is whole. The search then finds exact fits.
func unitOf(p *model.Problem, r model.Resource, population []int) model.Amount {
	peak, decimal := peakAmount(p, r), model.Amount(1)
	for peak/decimal >= Largest {
		decimal *= 10
	}
	var common model.Amount
	for app, n := range population {
		for k := 0; n > 0 && k < p.Points(r); k++ {
			common = GCD(common, p.Apps[app].Demand[r][k])
		}
	}
	for k := 0; r == model.CPU && k < len(p.Tasks); k++ { // the jobs count CPU in this unit too
		common = GCD(common, p.Tasks[k].CPU)
	}
	for m := 0; r == model.CPU && m < len(p.Machines); m++ { // the cost takes the use from the room, so a coarse unit must not round that
		common = GCD(common, p.Machines[m].Capacity[r])
	}
	if common%decimal == 0 || peak/common >= Largest {
		return decimal
	}
	for _, factor := range []model.Amount{5, 2} { // as with sizes in Gi, which no large power of ten divides
		for common%factor == 0 && peak/(common/factor) < Largest {
			common /= factor
		}
	}
	return common
}

// peakAmount bounds every capacity, demand and load: a start may overload its machines.
func peakAmount(p *model.Problem, r model.Resource) model.Amount {
	appPeak := make([]model.Amount, len(p.Apps))
	for app := range p.Apps {
		appPeak[app] = slices.Max(p.Apps[app].Demand[r])
	}
	var peak model.Amount
	load := make([]model.Amount, len(p.Machines))
	for _, inst := range p.Instances {
		peak = max(peak, appPeak[inst.App])
		if inst.Home != model.NoMachine {
			load[inst.Home] += appPeak[inst.App]
		}
	}
	for m := range p.Machines {
		peak = max(peak, load[m], p.Machines[m].Capacity[r])
	}
	return peak
}

func (t *Table) scaleDemand(app model.AppID, r model.Resource) {
	vector := t.Demand(app)[t.First(r):]
	for slot, amount := range t.p.Apps[app].Demand[r] {
		vector[slot] = t.Need(r, amount)
		t.Exact = t.Exact && amount%t.unit[r] == 0
	}
}

// First is the lane in which a resource starts.
func (t *Table) First(r model.Resource) int { return t.first[r] }

// Row is where an app's vector starts in Demands.
func (t *Table) Row(app model.AppID) int32 { return (int32(app) + 1) * int32(t.Width) }

// Demand is an app's vector.
func (t *Table) Demand(app model.AppID) []int32 { return t.Demands[t.Row(app):][:t.Width] }

// Need converts a demand to lane units, rounding up.
func (t *Table) Need(r model.Resource, amount model.Amount) int32 {
	return int32(min((amount+t.unit[r]-1)/t.unit[r], Largest+1))
}

// Capacity is a machine's capacity in lane units.
func (t *Table) Capacity(m model.MachineID, r model.Resource) int32 {
	return t.Have(r, t.p.Machines[m].Capacity[r])
}

// Have converts a capacity, or a part of one, to lane units, rounding down.
func (t *Table) Have(r model.Resource, amount model.Amount) int32 { return int32(amount / t.unit[r]) }

// PerUnit is how many lane units make one whole unit of a resource.
func (t *Table) PerUnit(r model.Resource) float64 { return 1 / t.unit[r].Float() }

// Share is the part of a machine's CPU that one unit of a lane stands for.
func (t *Table) Share(m model.MachineID) float32 {
	return t.shares[m]
}

// FillEmpty writes the room of an empty machine.
func (t *Table) FillEmpty(room []int32, m model.MachineID) {
	for lane := range room {
		room[lane] = Largest // padding is never short of room, nor above the CPU target
	}
	for r := range t.p.Resources() {
		first, capacity := t.First(r), t.Capacity(m, r)
		for slot := range t.p.Points(r) {
			room[first+slot] = capacity
		}
	}
}

// GCD is the greatest common divisor. That of 0 and b is b.
func GCD(a, b model.Amount) model.Amount {
	for a != 0 {
		a, b = b%a, a
	}
	return b
}
