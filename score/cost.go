package score

import (
	"math"

	"place/model"
)

// Cost is a plan's cost in its parts. A machine in use costs
//
//	price · (1 + (Penalty + PerInstance · instances) · mean over the day of (exp(max(0, CPU use − TargetCPU)) − 1))
//
// This file is the checker's only definition of that. The search has its own, so that each can catch a mistake in the other.
type Cost struct {
	Machines     int          // in use
	Prices       model.Amount // the sum of theirs
	OnlineExcess float64      // for the instances' CPU use above the CPU target
	JobExcess    float64      // what the jobs add to that
}

// Total is what the search minimizes. Without prices it is the contest's score.
func (c Cost) Total() float64 { return c.Prices.Float() + c.OnlineExcess + c.JobExcess }

func (c *Cost) add(other Cost) {
	c.Machines += other.Machines
	c.Prices += other.Prices
	c.OnlineExcess += other.OnlineExcess
	c.JobExcess += other.JobExcess
}

// ExcessCost is what a machine with this many instances costs beyond its price, over a day of CPU loads that last equally long.
func ExcessCost(rules model.RuleSet, machine *model.Machine, instances int, loads ...model.Amount) float64 {
	sum, excess, last := 0.0, 0.0, model.Amount(0)
	for _, load := range loads {
		if load != last { // most minutes repeat the one before
			use := float64(load) / float64(machine.Capacity[model.CPU])
			excess, last = math.Expm1(max(0, use-rules.TargetCPU)), load
		}
		sum += excess
	}
	return machine.Price.Float() * (rules.Penalty + rules.PerInstance*float64(instances)) * sum / float64(len(loads))
}
