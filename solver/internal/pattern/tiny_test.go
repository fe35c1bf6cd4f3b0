package pattern

import (
	"math/rand/v2"
	"slices"

	"pgregory.net/rapid"

	"place/model"
)

// tinyFleet draws a fleet whose packings can be enumerated, with a few types of machine and no policy. Its start may be overloaded.
func tinyFleet(t *rapid.T) (*model.Problem, *rand.Rand) {
	r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "fleet"), 0))
	// The larger units come with odd millionths, so that their lanes are wide and take several words.
	unit := []model.Amount{1, 1, model.One, model.MaxAmount / 32}[r.IntN(4)]
	amount := func(least, most int) model.Amount {
		n := model.Amount(least + r.IntN(most-least+1))
		return n*unit + min(n, unit/model.One, model.Amount(r.IntN(2)))
	}
	p := &model.Problem{Slots: 1 + r.IntN(3)}
	p.Dimensions = []model.Dimension{{Name: "cpu", Points: p.Slots}, {Name: "memory", Points: p.Slots}, {Name: "gpu", Points: 1}}
	most := []int{r.IntN(3) * 5, r.IntN(3) * 4, r.IntN(3)} // some resources do not bind
	types := make([]model.Machine, 1+r.IntN(4))
	for k, scheme := 0, r.IntN(4); k < len(types); k++ {
		prices := []model.Amount{model.One, model.Amount(r.IntN(5)) * model.One / 4, 1 + model.Amount(r.IntN(3e6)), 1 << r.IntN(50)}
		types[k] = model.Machine{Capacity: []model.Amount{amount(8, 20), amount(8, 20), amount(0, 1) * model.Amount(2+r.IntN(4))}, Price: prices[scheme]}
	}
	for range 2 + r.IntN(5) {
		p.Machines = append(p.Machines, types[r.IntN(len(types))])
	}
	for range 1 + r.IntN(6) {
		app := model.App{Demand: make([][]model.Amount, len(most))}
		for resource := range p.Resources() {
			for range p.Points(resource) {
				app.Demand[resource] = append(app.Demand[resource], amount(0, most[resource]))
			}
		}
		p.Apps = append(p.Apps, app)
	}
	for range 1 + r.IntN(9) {
		p.Instances = append(p.Instances, model.Instance{App: model.AppID(r.IntN(len(p.Apps))), Home: model.MachineID(r.IntN(len(p.Machines)+1) - 1)})
	}
	return p, r
}

// addSelfRules limits the copies of some apps on one machine.
func addSelfRules(p *model.Problem, r *rand.Rand) {
	for range r.IntN(len(p.Apps) + 1) {
		app := model.AppID(r.IntN(len(p.Apps)))
		p.Rules = append(p.Rules, model.Rule{A: app, B: app, K: r.IntN(3)})
	}
}

// addEligibility draws pins, cordons, drains and labels.
func addEligibility(p *model.Problem, r *rand.Rand) {
	for range r.IntN(4) {
		machines := make([]bool, len(p.Machines))
		for m := range machines {
			machines[m] = r.IntN(3) == 0
		}
		app, instance := []model.AppID{model.AppID(r.IntN(len(p.Apps)))}, []model.InstanceID{model.InstanceID(r.IntN(len(p.Instances)))}
		p.Policy.Eligibility = append(p.Policy.Eligibility, []model.Eligibility{
			{Apps: app, MayStay: true, MayStart: true},
			{Instances: instance, MayStay: true, MayStart: true},
			{Everything: true, Machines: machines, MayStay: r.IntN(3) > 0},
			{Apps: app, Machines: machines, MayStay: r.IntN(2) == 0, MayStart: r.IntN(2) == 0},
			{Instances: instance, Machines: machines, MayStay: r.IntN(2) == 0},
		}[r.IntN(5)])
	}
}

// fits reports whether a machine has the capacity for an instance of each of the apps.
func fits(p *model.Problem, m model.MachineID, apps []model.AppID) bool {
	for r := range p.Resources() {
		for point := range p.Points(r) {
			var load model.Amount
			for _, app := range apps {
				load += p.Apps[app].Demand[r][point]
			}
			if load > p.Machines[m].Capacity[r] {
				return false
			}
		}
	}
	return true
}

func keepsSelfRules(p *model.Problem, apps []model.AppID) bool {
	return !slices.ContainsFunc(p.Rules, func(rule model.Rule) bool {
		return len(slices.DeleteFunc(slices.Clone(apps), func(app model.AppID) bool { return app != rule.A })) > rule.Allowed()
	})
}

// cheapest tries every end state. Its packing is nil if none is valid.
func cheapest(p *model.Problem) (best []model.MachineID, least model.Amount) {
	eligible, held, where := p.Eligible(), make([][]model.AppID, len(p.Machines)), make([]model.MachineID, len(p.Instances))
	var place func(i model.InstanceID, cost model.Amount)
	place = func(i model.InstanceID, cost model.Amount) {
		if best != nil && cost >= least {
			return
		}
		if int(i) == len(where) {
			best, least = slices.Clone(where), cost
			return
		}
		for _, m := range p.MachineIDs() {
			before, price := held[m], p.Machines[m].Price
			if len(before) > 0 {
				price = 0
			}
			held[m], where[i] = append(before, p.Instances[i].App), m
			if eligible.Against(eligible.Class(i), p.Instances[i].Home, m) == nil && fits(p, m, held[m]) && keepsSelfRules(p, held[m]) {
				place(i+1, cost+price)
			}
			held[m] = before
		}
	}
	place(0, 0)
	return best, least
}
