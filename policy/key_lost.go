package policy

import "place/model"

// Lost names the machines that are gone. Their instances count as unplaced.
var Lost = define(Key[List]{
	name: "lost", order: 12,
	usage: "take the instances on these `machines` as unplaced",
	compile: func(c *compiler, machines List) error {
		lost := c.machines(machines)
		c.restrict(model.Eligibility{Everything: true, Machines: lost, Lost: true})
		for i, inst := range c.p.Instances {
			if inst.Home != model.NoMachine && lost[inst.Home] {
				c.p.Instances[i].Home = model.NoMachine
			}
		}
		return nil
	},
})
