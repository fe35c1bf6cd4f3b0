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

// tooFewMachines holds the peak of each resource against the largest machines that max-machines allows.
func tooFewMachines(p *model.Problem) (reasons []string) {
	most := p.Policy.MaxMachines.Cap(len(p.Machines))
	for r := model.CPU; r < p.Resources() && most < len(p.Machines); r++ {
		d, sizes, room := p.Dimensions[r], p.Sizes(r), 0.0
		for _, size := range sizes[len(sizes)-most:] {
			room += size.Float()
		}
		if peak := slices.Max(p.TotalDemand(r)); peak > room*sumRounding {
			reasons = append(reasons, fmt.Sprintf("the instances need %s %s at their peak, and the %d machines that max-machines allows have at most %s",
				d.Unit.FormatFloat(peak), d.Name, most, d.Unit.FormatFloat(room)))
		}
	}
	return reasons
}
