package proptest

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"place/model"
)

// DrainPolicy is the line of a policy that drains the extra machines of a TightDrain.
const DrainPolicy = "drain = 'x*'\n"

// Packed draws machines of two sizes that are 96 to 99% full in each of three resources, with 3 to 7 instances each.
func Packed(r *rand.Rand, machines int) *model.Problem {
	p := &model.Problem{Slots: 1, SlotMinutes: 15}
	for _, name := range model.ContestResources()[:3] {
		p.Dimensions = append(p.Dimensions, model.Dimension{Name: name, Points: 1})
	}
	for m := range machines {
		size := 1 + r.IntN(2)
		home := addMachine(p, fmt.Sprint("m", m), size)
		apps := make([]model.App, 3+r.IntN(5))
		for range p.Dimensions {
			for k, part := range cut(r, size*(960+r.IntN(31)), len(apps)) {
				apps[k].Demand = append(apps[k].Demand, []model.Amount{model.Amount(part) * model.One})
			}
		}
		for _, app := range apps {
			app.Name = fmt.Sprint("a", len(p.Apps))
			p.Instances = append(p.Instances, model.Instance{Name: fmt.Sprint("i", len(p.Instances)), App: model.AppID(len(p.Apps)), Home: home})
			p.Apps = append(p.Apps, app)
		}
	}
	return p
}

// TightDrain lifts a quarter of a Packed fleet's instances onto extra machines, x0, x1, and so on.
// The plan that it returns brings them back in one round, so it is valid under DrainPolicy.
func TightDrain(r *rand.Rand, machines int) (*model.Problem, *model.Plan) {
	p, plan := Packed(r, machines), &model.Plan{}
	var room []model.Amount // on the last extra machine
	for _, i := range some[model.InstanceID](r, len(p.Instances), len(p.Instances)/4) {
		inst := &p.Instances[i]
		app := &p.Apps[inst.App]
		if room == nil || !(&model.Machine{Capacity: room}).CanHold(app) {
			room = slices.Clone(p.Machines[addMachine(p, fmt.Sprint("x", len(p.Machines)-machines), 2)].Capacity)
		}
		for resource, demand := range app.Demand {
			room[resource] -= demand[0]
		}
		plan.Moves = append(plan.Moves, model.Move{Round: 1, Instance: i, To: inst.Home})
		inst.Home = model.MachineID(len(p.Machines) - 1)
	}
	return p, plan
}

// addMachine adds one with size · 1000 of each resource.
func addMachine(p *model.Problem, name string, size int) model.MachineID {
	capacity := slices.Repeat([]model.Amount{model.Amount(size) * 1000 * model.One}, len(p.Dimensions))
	p.Machines = append(p.Machines, model.Machine{Name: name, Capacity: capacity, Price: model.One})
	return model.MachineID(len(p.Machines) - 1)
}

// cut divides a total into n positive parts, at random points.
func cut(r *rand.Rand, total, n int) []int {
	ends := slices.Concat(r.Perm(total - 1)[:n-1], []int{total - 1})
	slices.Sort(ends)
	parts, last := make([]int, n), -1
	for k, end := range ends {
		parts[k], last = end-last, end
	}
	return parts
}
