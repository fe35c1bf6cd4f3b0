package proptest

import (
	"fmt"
	"math/rand/v2"

	"pgregory.net/rapid"

	"place/model"
)

// RuleSet draws either rule set, and sometimes fewer rounds or another CPU target.
func RuleSet(t *rapid.T) model.RuleSet {
	rules := rapid.SampledFrom([]model.RuleSet{model.Semifinal(), model.Preliminary()}).Draw(t, "rules")
	if !rules.Sequential() {
		rules.Rounds = rapid.SampledFrom([]int{3, 3, 2, 1}).Draw(t, "rounds")
	}
	rules.TargetCPU = rapid.SampledFrom([]float64{0.5, 0.5, 0.7}).Draw(t, "target CPU")
	return rules
}

// Fleet draws a small problem. Its start may break any rule and leave any
// instances unplaced, and it may have no valid plan.
func Fleet(t *rapid.T) *model.Problem {
	r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "fleet"), 0))
	// The last unit is too fine for the kernels' int32 lanes, so it tests rounding where an instance fits exactly.
	unit := rapid.SampledFrom([]model.Amount{model.One, 1, 1000*model.One + 7}).Draw(t, "unit")
	amount := func(least, most int) model.Amount { return model.Amount(least+r.IntN(most-least+1)) * unit }
	p := &model.Problem{Slots: rapid.SampledFrom([]int{1, 4, 16, 17, 98}).Draw(t, "slots"), SlotMinutes: 1 + r.IntN(15)}
	p.Dimensions = dimensions(t, r, p.Slots)

	for m := range rapid.IntRange(1, 40).Draw(t, "machines") {
		machine := model.Machine{Name: fmt.Sprint("m", m), Price: model.One}
		for resource := range p.Resources() {
			if resource < firstScarce {
				machine.Capacity = append(machine.Capacity, amount(8, 24))
			} else {
				machine.Capacity = append(machine.Capacity, amount(min(r.IntN(8), 2), 4))
			}
		}
		p.Machines = append(p.Machines, machine)
	}
	for a := range 1 + r.IntN(12) {
		app := model.App{Name: fmt.Sprint("a", a), Demand: make([][]model.Amount, p.Resources())}
		for resource := range p.Resources() {
			most := r.IntN(8)
			if resource >= firstScarce {
				most /= 6
			}
			if resource >= firstRare && r.IntN(8) > 0 {
				most = 0
			}
			for range p.Points(resource) {
				app.Demand[resource] = append(app.Demand[resource], amount(most/2, most))
			}
		}
		p.Apps = append(p.Apps, app)
	}
	for a := range p.Apps {
		for b := range p.Apps {
			if r.IntN(8) == 0 {
				p.Rules = append(p.Rules, model.Rule{A: model.AppID(a), B: model.AppID(b), K: r.IntN(3)})
			}
		}
	}
	unplaced, homes := rapid.SampledFrom([]float64{0, 0.5, 1}).Draw(t, "unplaced"), len(p.Machines)-r.IntN(len(p.Machines))/2
	for i := range r.IntN(3*len(p.Machines) + 1) {
		inst := model.Instance{Name: fmt.Sprint("i", i), App: model.AppID(r.IntN(len(p.Apps))), Home: model.NoMachine}
		if r.Float64() >= unplaced {
			inst.Home = model.MachineID(r.IntN(homes))
		}
		p.Instances = append(p.Instances, inst)
	}
	for k := range rapid.IntRange(0, 8).Draw(t, "tasks") {
		task := model.Task{
			Name: fmt.Sprint("1-", k), CPU: amount(0, 6), Memory: amount(0, 4),
			Count: 1 + r.IntN(2*len(p.Machines)), Minutes: 1 + r.IntN(1+p.Minutes()/5),
		}
		for before := range k {
			if r.IntN(4) == 0 && p.Minutes() > 10 {
				task.After = append(task.After, model.TaskID(before))
			}
		}
		p.Tasks = append(p.Tasks, task)
	}
	return p
}

const (
	firstScarce = 3 // from this resource on, a machine has a few units, as with GPUs
	firstRare   = 6 // and from this one on, few apps need any
)

// dimensions draws the contest's resources, fewer or many more. Some beyond memory are curves.
func dimensions(t *rapid.T, r *rand.Rand, slots int) []model.Dimension {
	all := make([]model.Dimension, rapid.SampledFrom([]int{6, 6, 2, 3, 9, 35}).Draw(t, "resources"))
	for k, names := 0, model.ContestResources(); k < len(all); k++ {
		all[k] = model.Dimension{Name: fmt.Sprint("example.com/r", k), Points: 1}
		if k < len(names) {
			all[k].Name = names[k]
		}
		if model.Resource(k) <= model.Memory || r.IntN(6) == 0 {
			all[k].Points = slots
		}
	}
	return all
}
