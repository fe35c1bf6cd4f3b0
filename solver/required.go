package solver

import (
	"fmt"
	"slices"
	"strings"

	"place/model"
)

// requiredMoves finds the instances that must move, and says where the policy plainly keeps them from it.
func requiredMoves(p *model.Problem, rules model.RuleSet) (reasons []string) {
	var all []string
	restarts := make([][]string, len(p.Apps))
	welcome := map[*bool]bool{} // by list of allowed machines
	for i := range p.Instances {
		inst := &p.Instances[i]
		if p.MayStay(inst) {
			continue
		}
		app, must := &p.Apps[inst.App], fmt.Sprintf("%s (%s)", inst.Name, whyMove(p, inst))
		all = append(all, must)
		if inst.Home != model.NoMachine {
			restarts[inst.App] = append(restarts[inst.App], must)
		}
		if inst.Pinned && inst.Home != model.NoMachine {
			reasons = append(reasons, fmt.Sprintf("instance %s must move, but is pinned", must))
		}
		if app.Allowed == nil {
			continue
		}
		if _, known := welcome[&app.Allowed[0]]; !known {
			welcome[&app.Allowed[0]] = slices.ContainsFunc(p.MachineIDs(), func(m model.MachineID) bool {
				return app.Suits(m) && p.Machines[m].Status == model.Available
			})
		}
		if !welcome[&app.Allowed[0]] {
			reasons = append(reasons, fmt.Sprintf("instance %s must move, but no available machine has labels that suit %s", must, app.Name))
		}
	}
	for id, must := range restarts {
		if limit := p.Apps[id].InRounds(rules.Rounds); !rules.Sequential() && !limit.Allows(len(must)) {
			reasons = append(reasons, fmt.Sprintf("%d instances of %s must move, and max-per-round allows %d over the whole migration: %s",
				len(must), p.Apps[id].Name, limit.Most, some(must)))
		}
	}
	if limit := p.Policy.MaxMoves; !limit.Allows(len(all)) {
		reasons = slices.Insert(reasons, 0, fmt.Sprintf("max-moves allows %d, and the instances that must move are %d: %s", limit.Most, len(all), some(all)))
	}
	return reasons
}

// whyMove is why an instance cannot end where it starts.
func whyMove(p *model.Problem, inst *model.Instance) string {
	if inst.Home == model.NoMachine {
		return "unplaced"
	}
	home := &p.Machines[inst.Home]
	if home.Status > model.Cordoned {
		return fmt.Sprintf("%s is %v", home.Name, home.Status)
	}
	return "the labels of " + home.Name + " do not suit it"
}

func some(names []string) string {
	const shown = 10
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}

// underCeiling is p with each machine's r cut to its ceiling, or to the highest peak on a machine of its
// size if that is more, with the instances where they are. Equal machines stay equal, which keeps the bound quick.
func underCeiling(p *model.Problem, r model.Resource, where func(model.InstanceID) model.MachineID) *model.Problem {
	if p.Policy.Ceiling[r] == 0 {
		return p
	}
	loads := make([]model.Amount, len(p.Machines)*p.Slots)
	for i, inst := range p.Instances {
		if m := where(model.InstanceID(i)); m != model.NoMachine {
			for slot, amount := range p.Apps[inst.App].Demand[r] {
				loads[int(m)*p.Slots+slot] += amount
			}
		}
	}
	most := map[model.Amount]model.Amount{} // by capacity
	for m, machine := range p.Machines {
		size := machine.Capacity[r]
		most[size] = min(size, max(most[size], p.Usable(model.MachineID(m), r), slices.Max(loads[m*p.Slots:][:p.Slots])))
	}
	cut := *p
	cut.Machines = slices.Clone(p.Machines)
	for m := range cut.Machines {
		cut.Machines[m].Capacity[r] = most[cut.Machines[m].Capacity[r]]
	}
	return &cut
}

func atHome(p *model.Problem) func(model.InstanceID) model.MachineID {
	return func(i model.InstanceID) model.MachineID { return p.Instances[i].Home }
}

// tooFewMachines holds the peak of each resource against the largest machines that max-machines allows.
func tooFewMachines(p *model.Problem) (reasons []string) {
	most := p.Policy.MaxMachines.Cap(len(p.Machines))
	for r := model.CPU; r < model.Resources && most < len(p.Machines); r++ {
		sizes, room := p.Sizes(r), 0.0
		for _, size := range sizes[len(sizes)-most:] {
			room += size.Float()
		}
		if peak := slices.Max(p.TotalDemand(r)); peak > room*sumRounding {
			reasons = append(reasons, fmt.Sprintf("the instances need %.10g %v at their peak, and the %d machines that max-machines allows have at most %.10g", peak, r, most, room))
		}
	}
	return reasons
}
