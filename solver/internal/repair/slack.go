package repair

import (
	"slices"

	"place/model"
)

// capacity is what m offers of resource k, in lane units. One more than the last resource stands for the CPU under the target.
func (c *closer) capacity(m model.MachineID, k int) float64 {
	p := c.l.Problem
	if r := model.Resource(k); r < p.Resources() {
		return float64(c.l.Table.Have(r, p.Usable(m, r)))
	}
	return c.Objective.TargetCPU * float64(c.l.Table.Capacity(m, model.CPU))
}

// measureSlack takes each resource at its fullest point, and the CPU under the target as a mean over the day, less the jobs'.
func (c *closer) measureSlack() {
	p, table := c.l.Problem, c.l.Table
	free, aboveTarget := make([]float64, table.Width), 0.0
	underTarget := 0.0
	for _, m := range c.partners {
		for lane, room := range c.l.RoomIn(m, c.l.Rounds()) {
			free[lane] += float64(room)
		}
		for _, room := range c.l.Room(m)[:p.Slots] {
			underTarget += float64(room) / float64(p.Slots)
		}
		aboveTarget += (1 - c.Objective.TargetCPU) * float64(table.Capacity(m, model.CPU))
	}
	c.slack = c.slack[:0]
	for r := range p.Resources() {
		c.slack = append(c.slack, slices.Min(free[table.First(r):][:p.Points(r)]))
	}
	if !c.required && (aboveTarget > 0 || c.jobCPU > 0) {
		c.slack = append(c.slack, underTarget-aboveTarget-c.jobCPU)
	}
	c.fullness = c.fullness[:0]
	for k, slack := range c.slack {
		total := 0.0
		for _, m := range c.partners {
			total += c.capacity(m, k)
		}
		c.fullness = append(c.fullness, 1-slack/max(total, 1))
	}
}
