package solver

import (
	"fmt"
	"slices"

	"place/model"
	"place/solver/internal/bound"
)

// Precheck returns what is wrong with p, or a *NoPlanError if it plainly has no valid plan. Solve starts with the same.
func Precheck(p *model.Problem, rules model.RuleSet) error {
	p, err := p.Validated(rules)
	if err != nil {
		return err
	}
	return precheck(p, rules)
}

func precheck(p *model.Problem, rules model.RuleSet) error {
	if reasons := requiredMoves(p, rules); len(reasons) > 0 {
		return proven(reasons)
	}
	if len(p.InService()) == 0 {
		return proven([]string{"every machine is drained or lost"})
	}
	cut := p.HasCeiling() || len(p.InService()) < len(p.Machines)
	whole, p := p, usable(p)
	shapes := newSizes(p)
	reasons := slices.Concat(oversizedApps(p, shapes), crowdedApps(p), shortages(p, rules), tooFewMachines(p))
	if rules.Jobs {
		reasons = slices.Concat(reasons, oversizedTasks(p, shapes), longChain(p))
	}
	if rules.Jobs && len(reasons) == 0 {
		reasons = noRoomForJobs(whole)
	}
	if len(reasons) == 0 {
		return nil
	}
	if cut {
		reasons = append(reasons, "machines count only up to the policy's ceilings, and not at all if they are drained or lost")
	}
	return proven(reasons)
}

func proven(reasons []string) error {
	shown := min(len(reasons), maxReasons)
	return &NoPlanError{Proven: true, Reasons: reasons[:shown], More: len(reasons) - shown}
}

// usable is p with what the policy leaves of its machines. Their ids no longer hold.
func usable(p *model.Problem) *model.Problem {
	left := *underCeilings(p, model.CPU, bound.AtHome(p))
	machines := left.Machines
	left.Machines, left.Policy.Eligibility, left.Policy.Limits = nil, nil, nil
	for _, m := range p.InService() {
		left.Machines = append(left.Machines, machines[m])
	}
	return &left
}

// sumRounding allows for sums in floats: an exact fit is no shortage.
const sumRounding = 1 + 1e-9

func crowdedApps(p *model.Problem) (reasons []string) {
	population := p.Population()
	for _, rule := range p.Rules {
		if room := rule.Allowed() * p.Policy.MaxMachines.Cap(len(p.Machines)); rule.A == rule.B && population[rule.A] > room {
			name := p.Apps[rule.A].Name
			reasons = append(reasons, fmt.Sprintf("%s has %d instances, but its interference rule %s,%s,%d allows %d on all usable machines together",
				name, population[rule.A], name, name, rule.K, room))
		}
	}
	return reasons
}

func shortages(p *model.Problem, rules model.RuleSet) (reasons []string) {
	for _, u := range p.Uses(rules) {
		if u.Peak > u.Capacity*sumRounding {
			reasons = append(reasons, fmt.Sprintf("the instances need %s %s at their peak, and all machines together have %s", u.Unit.FormatFloat(u.Peak), u.Name, u.Unit.FormatFloat(u.Capacity)))
		} else if mean := u.Mean + u.Jobs; mean > u.Capacity*sumRounding {
			reasons = append(reasons, fmt.Sprintf("instances and jobs need %s %s on average, and all machines together have %s", u.Unit.FormatFloat(mean), u.Name, u.Unit.FormatFloat(u.Capacity)))
		}
	}
	return reasons
}

func longChain(p *model.Problem) []string {
	before, _ := p.Chains()
	for _, id := range p.TaskOrder() {
		task := &p.Tasks[id]
		if end := before[id] + task.Minutes; end > p.Minutes() {
			return []string{fmt.Sprintf("task %s and the chain that it waits for take %d minutes, and the day has %d", task.Name, end, p.Minutes())}
		}
	}
	return nil
}
