package solver

import (
	"fmt"
	"slices"
	"strings"

	"place/model"
)

// Precheck returns a *NoPlanError if p plainly has no valid plan. Solve starts with it.
func Precheck(p *model.Problem, rules model.RuleSet) error {
	if reasons := requiredMoves(p, rules); len(reasons) > 0 {
		return proven(reasons)
	}
	if len(p.InService()) == 0 {
		return proven([]string{"every machine is drained or lost"})
	}
	cut := p.Policy.HasCeiling() || len(p.InService()) < len(p.Machines)
	p = usable(p)
	shapes := distinctShapes(p)
	reasons := slices.Concat(oversizedApps(p, shapes), crowdedApps(p), shortages(p, rules), tooFewMachines(p))
	if rules.Jobs {
		reasons = slices.Concat(reasons, oversizedTasks(p, shapes), longChain(p))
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
	left := *underCeiling(underCeiling(p, model.CPU, atHome(p)), model.Memory, atHome(p))
	left.Machines = slices.DeleteFunc(slices.Clone(left.Machines), func(m model.Machine) bool { return m.Status > model.Cordoned })
	return &left
}

// sumRounding allows for sums in floats: an exact fit is no shortage.
const sumRounding = 1 + 1e-9

func distinctShapes(p *model.Problem) []model.Machine {
	var shapes []model.Machine
	seen := map[[model.Resources]model.Amount]bool{}
	for _, m := range p.Machines {
		if !seen[m.Capacity] {
			seen[m.Capacity], shapes = true, append(shapes, m)
		}
	}
	return shapes
}

func oversizedApps(p *model.Problem, shapes []model.Machine) (reasons []string) {
	seen := make([]bool, len(p.Apps))
	for _, inst := range p.Instances {
		app := &p.Apps[inst.App]
		if !seen[inst.App] && !slices.ContainsFunc(shapes, func(m model.Machine) bool { return m.CanHold(app) }) {
			var needs [model.Resources]model.Amount
			for r, demand := range app.Demand {
				needs[r] = slices.Max(demand)
			}
			reasons = append(reasons, fmt.Sprintf("instance %s of %s fits no machine: %s", inst.Name, app.Name, tooLarge(needs, shapes)))
		}
		seen[inst.App] = true
	}
	return reasons
}

func oversizedTasks(p *model.Problem, shapes []model.Machine) (reasons []string) {
	for _, task := range p.Tasks {
		if !slices.ContainsFunc(shapes, func(m model.Machine) bool { return m.CanRun(&task) }) {
			needs := [model.Resources]model.Amount{model.CPU: task.CPU, model.Memory: task.Memory}
			reasons = append(reasons, fmt.Sprintf("task %s fits no machine: %s", task.Name, tooLarge(needs, shapes)))
		}
	}
	return reasons
}

func tooLarge(needs [model.Resources]model.Amount, shapes []model.Machine) string {
	var all []string
	for r := range model.Resources {
		var most model.Amount
		for _, m := range shapes {
			most = max(most, m.Capacity[r])
		}
		if needs[r] > most {
			return fmt.Sprintf("it needs %v %v, and the largest has %v", needs[r], r, most)
		}
		if needs[r] > 0 {
			all = append(all, fmt.Sprintf("%v %v", needs[r], r))
		}
	}
	return "none has all of " + strings.Join(all, ", ")
}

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
	var jobs [model.Resources]float64
	if rules.Jobs {
		jobs[model.CPU], jobs[model.Memory] = p.JobLoad()
	}
	for r := range model.Resources {
		demand, capacity := p.TotalDemand(r), p.TotalCapacity(r)
		mean := jobs[r]
		for _, amount := range demand {
			mean += amount / float64(len(demand))
		}
		if peak := slices.Max(demand); peak > capacity*sumRounding {
			reasons = append(reasons, fmt.Sprintf("the instances need %.10g %v at their peak, and all machines together have %.10g", peak, r, capacity))
		} else if mean > capacity*sumRounding {
			reasons = append(reasons, fmt.Sprintf("instances and jobs need %.10g %v on average, and all machines together have %.10g", mean, r, capacity))
		}
	}
	return reasons
}

func longChain(p *model.Problem) []string {
	ends := make([]int, len(p.Tasks))
	for _, id := range p.TaskOrder() {
		task := &p.Tasks[id]
		for _, before := range task.After {
			ends[id] = max(ends[id], ends[before])
		}
		if ends[id] += task.Minutes; ends[id] > p.Minutes() {
			return []string{fmt.Sprintf("task %s and the chain that it waits for take %d minutes, and the day has %d", task.Name, ends[id], p.Minutes())}
		}
	}
	return nil
}
