package solver

import (
	"fmt"
	"slices"
	"strings"

	"place/model"
)

type vector = [model.Resources]model.Amount

// sizes are the capacities that the machines have.
type sizes struct {
	shapes  []vector
	largest vector
}

func newSizes(p *model.Problem) *sizes {
	s := &sizes{shapes: p.Shapes()}
	for r := range model.Resources {
		s.largest[r] = p.Largest(r)
	}
	// Large ones first, so that a fleet in which every machine differs finds a fit soon.
	slices.SortFunc(s.shapes, func(a, b vector) int { return slices.Compare(b[:], a[:]) })
	return s
}

// whyNot is why no empty machine has so much, or empty if one has.
func (s *sizes) whyNot(needs vector) string {
	for r := range model.Resources {
		if needs[r] > s.largest[r] {
			return fmt.Sprintf("it needs %v %v, and the largest has %v", needs[r], r, s.largest[r])
		}
	}
	if slices.ContainsFunc(s.shapes, func(shape vector) bool { return within(&needs, &shape) }) {
		return ""
	}
	var all []string
	for r := range model.Resources {
		if needs[r] > 0 {
			all = append(all, fmt.Sprintf("%v %v", needs[r], r))
		}
	}
	return "none has all of " + strings.Join(all, ", ")
}

func within(needs, shape *vector) bool {
	for r, need := range needs {
		if need > shape[r] {
			return false
		}
	}
	return true
}

// mostOversized ends a search that would otherwise hold every app against every shape.
const mostOversized = 1000

func oversizedApps(p *model.Problem, s *sizes) (reasons []string) {
	seen := make([]bool, len(p.Apps))
	for _, inst := range p.Instances {
		if app := &p.Apps[inst.App]; !seen[inst.App] && len(reasons) < mostOversized {
			var needs vector
			for r, demand := range app.Demand {
				needs[r] = slices.Max(demand)
			}
			if why := s.whyNot(needs); why != "" {
				reasons = append(reasons, fmt.Sprintf("instance %s of %s fits no machine: %s", inst.Name, app.Name, why))
			}
		}
		seen[inst.App] = true
	}
	return reasons
}

func oversizedTasks(p *model.Problem, s *sizes) (reasons []string) {
	for _, task := range p.Tasks {
		if len(reasons) == mostOversized {
			break
		}
		if why := s.whyNot(vector{model.CPU: task.CPU, model.Memory: task.Memory}); why != "" {
			reasons = append(reasons, fmt.Sprintf("task %s fits no machine: %s", task.Name, why))
		}
	}
	return reasons
}
