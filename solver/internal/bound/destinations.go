package bound

import (
	"cmp"
	"math/big"
	"slices"

	"place/internal/objective"
	"place/internal/params"
	"place/model"
)

// machineSet has a bit for each kind of machine. A kind is the machines of one Shape that are under the same eligibility rules.
type machineSet = *big.Int

// destinations says on which machines each instance may arrive, going by the eligibility rules and by its size. It may overstate that.
type destinations struct {
	eligible *model.Eligible
	mayStay  []bool       // by instance
	kindOf   []int        // by machine
	open     machineSet   // those on which anything may arrive
	sets     []machineSet // each differs from the others
	setOf    []int        // by instance
	sizes    []float64    // by set: what its instances take together, in average machines
}

func newDestinations(p *model.Problem, o *objective.Objective, tunables *params.Bound) *destinations {
	d := &destinations{eligible: p.Eligible(), mayStay: make([]bool, len(p.Instances)), setOf: make([]int, len(p.Instances)), open: new(big.Int)}
	fine := *tunables
	fine.MinSplitGain = 0 // a shape costs little here
	shapes := groupShapes(p, o, &fine)
	examples, ofShape := d.findKinds(p, shapes)

	type arrival struct {
		class   model.Class
		running bool
	}
	allowed, work := map[arrival]machineSet{}, tunables.WholeMachines.EligibilityWork
	setOfApp, setNamed, shares := make([]map[arrival]int, len(p.Apps)), map[string]int{}, p.AppShares()
	for k, inst := range p.Instances {
		i := model.InstanceID(k)
		a := arrival{d.eligible.Class(i), inst.Home != model.NoMachine}
		if allowed[a] == nil {
			allowed[a] = d.allowedFor(i, a.running, examples, &work)
		}
		if setOfApp[inst.App] == nil {
			setOfApp[inst.App] = map[arrival]int{}
		}
		index, known := setOfApp[inst.App][a]
		if !known {
			set := fitting(&p.Apps[inst.App], shapes, ofShape)
			index = d.intern(set.And(set, allowed[a]), setNamed)
			setOfApp[inst.App][a] = index
		}
		d.setOf[i], d.mayStay[i] = index, d.eligible.MayStay(i)
		d.sizes[index] += shares[inst.App]
	}
	return d
}

// findKinds sets kindOf and open, and returns a machine of each kind, and the kinds of each shape. Kind 0 is the machines out of service.
func (d *destinations) findKinds(p *model.Problem, shapes []Shape) (examples []model.MachineID, ofShape []machineSet) {
	classes := d.eligible.MachineClasses()
	d.kindOf, examples = make([]int, len(p.Machines)), []model.MachineID{model.NoMachine}
	for _, shape := range shapes {
		kinds, set := map[int]int{}, new(big.Int)
		for _, m := range shape.Machines {
			if kinds[classes[m]] == 0 {
				kinds[classes[m]], examples = len(examples), append(examples, m)
			}
			d.kindOf[m] = kinds[classes[m]]
			if d.eligible.Open(m) {
				set.SetBit(set, d.kindOf[m], 1)
			}
		}
		ofShape = append(ofShape, set)
		d.open.Or(d.open, set)
	}
	return examples, ofShape
}

// allowedFor is where the rules let an instance arrive. Once the work is spent, it heeds only pins.
func (d *destinations) allowedFor(i model.InstanceID, running bool, examples []model.MachineID, work *int) machineSet {
	set, rules := new(big.Int), d.eligible.Rules(d.eligible.Class(i))
	if running && d.eligible.Pinned(i) {
		return set
	}
	set.Set(d.open)
	for kind := 1; kind < len(examples) && *work > 0; kind++ {
		*work -= len(rules)
		if slices.ContainsFunc(rules, func(rule *model.Eligibility) bool { return rule.Covers(examples[kind]) && (running || !rule.MayStart) }) {
			set.SetBit(set, kind, 0)
		}
	}
	return set
}

// fitting is the machines that are large enough for an app.
func fitting(app *model.App, shapes []Shape, ofShape []machineSet) machineSet {
	peaks, set := model.App{Demand: make([][]model.Amount, len(app.Demand))}, new(big.Int)
	for r, demand := range app.Demand {
		peak := slices.Index(demand, slices.Max(demand))
		peaks.Demand[r] = demand[peak : peak+1]
	}
	for s := range shapes {
		if shapes[s].CanHold(&peaks) {
			set.Or(set, ofShape[s])
		}
	}
	return set
}

func (d *destinations) intern(set machineSet, named map[string]int) int {
	name := string(set.Bytes())
	if _, known := named[name]; !known {
		named[name], d.sets, d.sizes = len(d.sets), append(d.sets, set), append(d.sizes, 0)
	}
	return named[name]
}

func (d *destinations) has(set machineSet, m model.MachineID) bool { return set.Bit(d.kindOf[m]) == 1 }

func (d *destinations) isStuck(i model.InstanceID) bool { return d.sets[d.setOf[i]].Sign() == 0 }

// confinedTo lists the instances that may arrive only within a set.
func (d *destinations) confinedTo(set machineSet) (instances []model.InstanceID) {
	within, outside := make([]bool, len(d.sets)), new(big.Int)
	for k, own := range d.sets {
		within[k] = outside.AndNot(own, set).Sign() == 0
	}
	for i, k := range d.setOf {
		if within[k] {
			instances = append(instances, model.InstanceID(i))
		}
	}
	return instances
}

// union is where any of the instances may arrive.
func (d *destinations) union(instances []model.InstanceID) machineSet {
	set := new(big.Int)
	for _, i := range instances {
		set.Or(set, d.sets[d.setOf[i]])
	}
	return set
}

// mostNeeded is up to n of the sets that leave out some open machine, those with the largest instances in all first.
func (d *destinations) mostNeeded(n int) (sets []machineSet) {
	var order []int
	for k, set := range d.sets {
		if set.Sign() != 0 && set.Cmp(d.open) != 0 {
			order = append(order, k)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(d.sizes[b], d.sizes[a]) })
	for _, k := range order[:min(n, len(order))] {
		sets = append(sets, d.sets[k])
	}
	return sets
}
