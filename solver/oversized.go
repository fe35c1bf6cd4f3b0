package solver

import (
	"fmt"
	"slices"
	"strings"

	"place/model"
)

type vector = []model.Amount

// sizes are the capacities that the machines have.
type sizes struct {
	p       *model.Problem
	shapes  []vector
	largest vector
}

func newSizes(p *model.Problem) *sizes {
	s := &sizes{p: p, largest: make(vector, p.Resources())}
	for _, machines := range p.Shapes() {
		s.shapes = append(s.shapes, p.Machines[machines[0]].Capacity)
	}
	for r := range p.Resources() {
		s.largest[r] = p.Largest(r)
	}
	// Large ones first, so that a fleet in which every machine differs finds a fit soon.
	slices.SortFunc(s.shapes, func(a, b vector) int { return slices.Compare(b, a) })
	return s
}

// whyNot is why no empty machine has room for the needs, which may leave out the last resources, or empty if one has.
func (s *sizes) whyNot(needs vector) string {
	for r, need := range needs {
		if need > s.largest[r] {
			return fmt.Sprintf("it needs %s, and the largest has %s", s.p.Describe(model.Resource(r), need), s.p.Dimensions[r].Unit.Format(s.largest[r]))
		}
	}
	if slices.ContainsFunc(s.shapes, func(shape vector) bool { return within(needs, shape) }) {
		return ""
	}
	var all []string
	for r, need := range needs {
		if need > 0 {
			all = append(all, s.p.Describe(model.Resource(r), need))
		}
	}
	return "none has all of " + strings.Join(all, ", ")
}

func within(needs, shape vector) bool {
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
			needs := make(vector, len(app.Demand))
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
