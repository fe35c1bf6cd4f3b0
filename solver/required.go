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
	eligible, restarts := p.Eligible(), make([][]string, len(p.Apps))
	type arrival struct {
		class   model.Class
		running bool
	}
	hasMachine := map[arrival]bool{}
	for k, inst := range p.Instances {
		i := model.InstanceID(k)
		if eligible.MayStay(i) {
			continue
		}
		must, kind := fmt.Sprintf("%s (%s)", inst.Name, whyMove(p, eligible, i)), arrival{eligible.Class(i), inst.Home != model.NoMachine}
		all = append(all, must)
		if kind.running {
			restarts[inst.App] = append(restarts[inst.App], must)
		}
		if _, known := hasMachine[kind]; !known {
			hasMachine[kind] = slices.ContainsFunc(p.MachineIDs(), func(m model.MachineID) bool { return eligible.Against(kind.class, inst.Home, m) == nil })
		}
		if kind.running && eligible.Pinned(i) {
			reasons = append(reasons, fmt.Sprintf("instance %s must move, but is pinned", must))
		} else if !hasMachine[kind] && kind.class != 0 { // class 0 is stuck only if no machine is open, which has a message of its own
			reasons = append(reasons, fmt.Sprintf("instance %s must move, but the policy rules out every available machine for it", must))
		}
	}
	for _, limit := range p.Policy.Limits {
		if limit.Counts != model.Restarts || rules.Sequential() {
			continue
		}
		var must []string
		for _, app := range limit.Apps {
			must = append(must, restarts[app]...)
		}
		if most := limit.OverRounds(rules.Rounds); len(must) > most {
			reasons = append(reasons, fmt.Sprintf("%d instances of %s must move, and %s allows %d over the whole migration: %s",
				len(must), p.NameApps(limit.Apps), limit.Origin.Name(), most, some(must)))
		}
	}
	if limit := p.Policy.MaxMoves; !limit.Allows(len(all)) {
		reasons = slices.Insert(reasons, 0, fmt.Sprintf("%s allows %d, and the instances that must move are %d: %s", limit.Origin.Name(), limit.Most, len(all), some(all)))
	}
	return reasons
}

// whyMove is why an instance cannot end where it starts.
func whyMove(p *model.Problem, eligible *model.Eligible, i model.InstanceID) string {
	home := p.Instances[i].Home
	if home == model.NoMachine {
		return "unplaced"
	}
	rule := eligible.Against(eligible.Class(i), home, home)
	if rule.Everything {
		return fmt.Sprintf("%s is %v", p.Machines[home].Name, rule.Status())
	}
	return fmt.Sprintf("%s rules out %s", rule.Origin.Name(), p.Machines[home].Name)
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
