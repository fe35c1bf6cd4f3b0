package bound

import (
	"cmp"
	"context"
	"slices"

	"place/internal/objective"
	"place/internal/params"
	"place/model"
)

// WholeMachines is a sum of prices, in the fleet's unit, that the machines in use of no valid plan go below.
//
// It solves a knapsack with a few constraints, each of which every plan keeps. The machines in use must
//
//   - hold the peak of each resource, under its ceiling, and the mean of the jobs;
//   - do so for each group of instances that labels or their size confine to some machines;
//   - be enough for an app's rule against itself, and for its spread;
//   - keep all but max-moves of the instances at home;
//   - include those with an instance that can go nowhere else, and be at most max-machines.
//
// When ctx ends, it does without the groups that it has not reached.
func WholeMachines(ctx context.Context, p *model.Problem, o *objective.Objective, tunables *params.Bound) float64 {
	if len(p.Instances) == 0 && (!o.Jobs || len(p.Tasks) == 0) {
		return 0
	}
	w := &whole{p: p, destinations: newDestinations(p, o, tunables), room: roomUnderCeilings(p)}
	requirements := w.ofResources(w.open)
	if o.Jobs {
		requirements = append(requirements, w.ofJobs()...)
	}
	if p.Policy.MaxMoves.Set {
		requirements = append(requirements, requirement{mostKept(p, w.eligible, w.room), int64(len(p.Instances) - p.Policy.MaxMoves.Most)})
	}
	requirements = append(requirements, requirement{slices.Repeat([]int64{1}, len(p.Machines)), int64(min(1, len(p.Instances)))})

	most := tunables.WholeMachines.MaxRequirements
	others := w.ofCounts(tunables.WholeMachines.MaxCountLimits)
	for _, set := range w.mostNeeded(tunables.WholeMachines.MaxSets) {
		if ctx.Err() == nil {
			others = tightest(append(others, w.ofResources(set)...), most)
		}
	}
	requirements = slices.DeleteFunc(append(requirements, others...), func(q requirement) bool { return q.need <= 0 })
	for _, q := range requirements {
		requirements = withoutRepeat(requirements, q.inWholeMachines())
	}
	if limit := p.Policy.MaxMachines; limit.Set {
		requirements = append(requirements, requirement{slices.Repeat([]int64{-1}, len(p.Machines)), -int64(limit.Most)})
	}
	return newCover(p, requirements, w.alwaysUsed()).leastPrice(ctx, &tunables.WholeMachines)
}

// whole derives the requirements on the machines in use.
type whole struct {
	p *model.Problem
	*destinations
	room [][]model.Amount // by resource, and then by machine
}

func tightest(requirements []requirement, n int) []requirement {
	type ranked struct {
		requirement
		tightness float64
	}
	var all []ranked
	for _, q := range requirements {
		all = append(all, ranked{q, q.tightness()})
	}
	slices.SortStableFunc(all, func(a, b ranked) int { return cmp.Compare(b.tightness, a.tightness) })
	kept := make([]requirement, min(n, len(all)))
	for k := range kept {
		kept[k] = all[k].requirement
	}
	return kept
}

// withoutRepeat adds a requirement, or raises the need of one with the same offers.
func withoutRepeat(requirements []requirement, q requirement) []requirement {
	for k, other := range requirements {
		if slices.Equal(other.offers, q.offers) {
			requirements[k].need = max(other.need, q.need)
			return requirements
		}
	}
	return append(requirements, q)
}

// confined is the requirement of some instances that may arrive only on a set of machines. Those offer their room.
// Any other machine offers what it may keep of the instances that start there.
func (w *whole) confined(instances []model.InstanceID, set machineSet, size func(model.AppID) int64, room func(model.MachineID) int64) requirement {
	q := requirement{offers: make([]int64, len(w.p.Machines))}
	for _, i := range instances {
		inst := &w.p.Instances[i]
		q.need += size(inst.App)
		if w.mayStay[i] {
			q.offers[inst.Home] += size(inst.App)
		}
	}
	for k := range q.offers {
		m := model.MachineID(k)
		if w.has(set, m) {
			q.offers[m] = room(m)
		}
		q.offers[m] = min(q.offers[m], room(m))
	}
	return q
}

// ofResources has a requirement for each resource, at the peak of the instances that are confined to a set.
func (w *whole) ofResources(set machineSet) (requirements []requirement) {
	p, instances := w.p, w.confinedTo(set)
	population := make([]model.Amount, len(p.Apps))
	for _, i := range instances {
		population[p.Instances[i].App]++
	}
	for r := range p.Resources() {
		total := make([]model.Amount, p.Points(r))
		for app, n := range population {
			for point := 0; n > 0 && point < len(total); point++ {
				total[point] += n * p.Apps[app].Demand[r][point]
			}
		}
		peak := slices.Index(total, slices.Max(total))
		if total[peak] > 0 {
			requirements = append(requirements, w.confined(instances, set,
				func(app model.AppID) int64 { return int64(p.Apps[app].Demand[r][peak]) },
				func(m model.MachineID) int64 { return int64(min(w.room[r][m], total[peak])) }))
		}
	}
	return requirements
}

// ofJobs asks for the mean CPU and memory of the instances and the jobs together.
func (w *whole) ofJobs() (requirements []requirement) {
	p := w.p
	cpu, memory := p.JobLoad()
	for r, load := range []float64{model.CPU: cpu, model.Memory: memory} {
		if load == 0 {
			continue
		}
		q := requirement{offers: make([]int64, len(p.Machines))}
		for m, room := range w.room[r] {
			q.offers[m] = int64(room)
		}
		for _, total := range p.TotalDemand(model.Resource(r)) {
			load += total / float64(p.Slots)
		}
		// More than all machines offer would overflow, and no plan exists then.
		q.need = int64(min(load*(1-1e-9)*float64(model.One), 1<<62))
		requirements = append(requirements, q)
	}
	return requirements
}

// countLimit is the most instances of some apps that one machine may hold.
type countLimit struct {
	apps   []model.AppID
	usual  int
	spread *model.CountLimit // nil for an app's rule against itself
}

// ofCounts has a requirement for each of the n rules and spreads that need the most machines.
func (w *whole) ofCounts(n int) (requirements []requirement) {
	p := w.p
	var limits []countLimit
	for _, rule := range p.Rules {
		if rule.A == rule.B {
			limits = append(limits, countLimit{apps: []model.AppID{rule.A}, usual: rule.Allowed()})
		}
	}
	for k := range p.Policy.Limits {
		if limit := &p.Policy.Limits[k]; limit.Counts == model.Residents {
			limits = append(limits, countLimit{limit.Apps, limit.Most, limit})
		}
	}
	population := p.Population()
	machines := func(limit countLimit) (n float64) {
		for _, app := range limit.apps {
			n += float64(population[app]) / float64(max(limit.usual, 1))
		}
		return n
	}
	slices.SortStableFunc(limits, func(a, b countLimit) int { return cmp.Compare(machines(b), machines(a)) })
	for _, limit := range limits[:min(n, len(limits))] {
		requirements = append(requirements, w.ofCount(limit))
	}
	return requirements
}

func (w *whole) ofCount(limit countLimit) requirement {
	counted := make([]bool, len(w.p.Apps))
	for _, app := range limit.apps {
		counted[app] = true
	}
	var instances []model.InstanceID
	atStart := map[int]int{} // by cell of the spread
	for i, inst := range w.p.Instances {
		if !counted[inst.App] {
			continue
		}
		instances = append(instances, model.InstanceID(i))
		if limit.spread != nil && inst.Home != model.NoMachine {
			atStart[limit.spread.Cell(inst.Home)]++
		}
	}
	return w.confined(instances, w.union(instances), func(model.AppID) int64 { return 1 }, func(m model.MachineID) int64 {
		if limit.spread == nil {
			return int64(limit.usual)
		}
		cell := limit.spread.Cell(m)
		return int64(max(limit.spread.In(cell), atStart[cell])) // a breach may stay
	})
}

// alwaysUsed marks the machines with an instance that may arrive nowhere.
func (w *whole) alwaysUsed() []bool {
	used := make([]bool, len(w.p.Machines))
	for i, inst := range w.p.Instances {
		if w.mayStay[i] && w.isStuck(model.InstanceID(i)) {
			used[inst.Home] = true
		}
	}
	return used
}
