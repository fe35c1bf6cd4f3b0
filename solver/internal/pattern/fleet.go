package pattern

import (
	"cmp"
	"encoding/binary"
	"slices"

	"place/internal/lanes"
	"place/internal/params"
	"place/model"
)

// fleet is a problem reduced to vector bin packing.
type fleet struct {
	sizes  []size
	types  []machineType
	sizeOf []int // by instance
	typeOf []int // by machine, or noType if it is out of service
	lanes  int

	unit    model.Amount // the greatest common divisor of the prices
	dearest model.Amount // the highest price, which is 1 in the linear program
}

const (
	noType   = -1
	maxTypes = 64 // the bits of size.allowed
)

// size is the instances of equal demand that are allowed on the same types.
type size struct {
	instances []model.InstanceID // app by app
	app       *model.App         // any of theirs
	allowed   uint64             // a bit for each type
	most      int                // on one machine, by their apps' rules against themselves
	demand    []int64            // by lane
	packed    vector
}

func (s *size) allows(t int) bool { return s.allowed>>t&1 == 1 }

// machineType is the machines of equal capacity and price under the same eligibility rules.
type machineType struct {
	machines []model.MachineID
	price    model.Amount
	capacity []int64 // by lane
	packed   vector
}

// reduce returns nil if there are too many types, sizes or lanes, or nothing to decide.
func reduce(p *model.Problem, limits *params.Pattern) *fleet {
	f, eligible := &fleet{}, p.Eligible()
	f.findTypes(p, eligible)
	if f.unit == 0 || len(f.types) > maxTypes || len(p.Instances) == 0 {
		return nil
	}
	f.findSizes(p, eligible, limits.MaxSizes)
	if len(f.sizes) > limits.MaxSizes {
		return nil
	}
	for r := range p.Resources() {
		f.addLanes(p, r, limits.MaxLanes)
	}
	if f.lanes > limits.MaxLanes {
		return nil
	}
	f.limitCopies(p)
	return f
}

func (f *fleet) findTypes(p *model.Problem, eligible *model.Eligible) {
	f.typeOf = slices.Repeat([]int{noType}, len(p.Machines))
	classes := eligible.MachineClasses()
	for _, shape := range p.Shapes() {
		index := map[int]int{} // by class
		for _, m := range shape {
			if eligible.Statuses[m] > model.Cordoned {
				continue
			}
			t, seen := index[classes[m]]
			if !seen {
				price := p.Machines[m].Price
				t, index[classes[m]] = len(f.types), len(f.types)
				f.types = append(f.types, machineType{price: price})
				f.unit, f.dearest = lanes.GCD(f.unit, price), max(f.dearest, price)
			}
			f.typeOf[m], f.types[t].machines = t, append(f.types[t].machines, m)
		}
	}
}

// findSizes stops once there are more than limit.
func (f *fleet) findSizes(p *model.Problem, eligible *model.Eligible, limit int) {
	type group struct { // instances that are sure to be of one size
		app    model.AppID
		class  model.Class
		placed bool
		stays  int // the type of their homes, if they may stay there
	}
	byGroup, byKey, key := map[group]int{}, map[string]int{}, []byte(nil)
	f.sizeOf = make([]int, len(p.Instances))
	for i := model.InstanceID(0); int(i) < len(p.Instances) && len(f.sizes) <= limit; i++ {
		inst := &p.Instances[i]
		g := group{inst.App, eligible.Class(i), inst.Home != model.NoMachine, noType}
		if eligible.MayStay(i) {
			g.stays = f.typeOf[inst.Home]
		}
		s, seen := byGroup[g]
		if !seen {
			app, allowed := &p.Apps[inst.App], f.allowedTypes(p, eligible, i, g.stays)
			key = binary.AppendUvarint(key[:0], allowed)
			for _, demand := range app.Demand {
				for _, amount := range demand {
					key = binary.LittleEndian.AppendUint64(key, uint64(amount))
				}
			}
			s, seen = byKey[string(key)]
			if !seen {
				s, byKey[string(key)] = len(f.sizes), len(f.sizes)
				f.sizes = append(f.sizes, size{app: app, allowed: allowed})
			}
			byGroup[g] = s
		}
		f.sizeOf[i], f.sizes[s].instances = s, append(f.sizes[s].instances, i)
	}
}

// allowedTypes has a bit for each type that can hold an instance, and that it may move to or stay on.
func (f *fleet) allowedTypes(p *model.Problem, eligible *model.Eligible, i model.InstanceID, stays int) (allowed uint64) {
	inst := &p.Instances[i]
	for t := range f.types {
		m := f.types[t].machines[0]
		if (t == stays || eligible.Against(eligible.Class(i), inst.Home, m) == nil) && p.Machines[m].CanHold(&p.Apps[inst.App]) {
			allowed |= 1 << t
		}
	}
	return allowed
}

// addLanes makes a lane of each point of a resource, unless every size needs as much at another point, or all
// instances together fit the smallest machine. It stops once there are more than limit.
func (f *fleet) addLanes(p *model.Problem, r model.Resource, limit int) {
	capacity := func(t *machineType) model.Amount { return p.Machines[t.machines[0]].Capacity[r] }
	smallest, totals, points := model.MaxAmount, make([]float64, p.Points(r)), make([]int, p.Points(r))
	for t := range f.types {
		smallest = min(smallest, capacity(&f.types[t]))
	}
	for point := range points {
		points[point] = point
		for _, s := range f.sizes {
			totals[point] += float64(len(s.instances)) * float64(s.app.Demand[r][point])
		}
	}
	slices.SortStableFunc(points, func(a, b int) int { return cmp.Compare(totals[b], totals[a]) })
	var kept []int
	for _, point := range points {
		dominates := func(other int) bool {
			return !slices.ContainsFunc(f.sizes, func(s size) bool { return s.app.Demand[r][point] > s.app.Demand[r][other] })
		}
		if f.lanes > limit || totals[point]*(1+roundingMargin) <= float64(smallest) || slices.ContainsFunc(kept, dominates) {
			continue
		}
		kept, f.lanes = append(kept, point), f.lanes+1
		var divisor model.Amount // small numbers pack into fewer words, and make the knapsack's table exact
		for _, s := range f.sizes {
			divisor = lanes.GCD(divisor, s.app.Demand[r][point])
		}
		for s := range f.sizes {
			f.sizes[s].demand = append(f.sizes[s].demand, int64(f.sizes[s].app.Demand[r][point]/divisor))
		}
		for t := range f.types {
			f.types[t].capacity = append(f.types[t].capacity, int64(capacity(&f.types[t])/divisor))
		}
	}
}

// limitCopies lets a machine hold as many of a size as its apps allow in all.
func (f *fleet) limitCopies(p *model.Problem) {
	allowed := slices.Repeat([]int{len(p.Instances)}, len(p.Apps))
	for _, rule := range p.Rules {
		if rule.A == rule.B {
			allowed[rule.A] = min(allowed[rule.A], rule.Allowed())
		}
	}
	for k := range f.sizes {
		s, copies := &f.sizes[k], map[model.AppID]int{}
		slices.SortStableFunc(s.instances, func(a, b model.InstanceID) int { return cmp.Compare(p.Instances[a].App, p.Instances[b].App) })
		for _, i := range s.instances {
			app := p.Instances[i].App
			copies[app]++
			if copies[app] <= allowed[app] {
				s.most++
			}
		}
	}
}

// cost is a price in the linear program.
func (f *fleet) cost(price model.Amount) float64 { return float64(price) / float64(f.dearest) }

// copies is the most instances of a size that a machine of a type can hold.
func (f *fleet) copies(s, t int) int {
	if !f.sizes[s].allows(t) {
		return 0
	}
	most := int64(f.sizes[s].most)
	for lane, demand := range f.sizes[s].demand {
		if demand > 0 {
			most = min(most, f.types[t].capacity[lane]/demand)
		}
	}
	return int(most)
}
