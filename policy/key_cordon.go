package policy

import "place/model"

var cordon = define(Key[List]{
	name: "cordon", order: 11,
	usage: "let nothing new arrive on these `machines`",
	compile: func(c *compiler, machines List) error {
		c.restrict(model.Eligibility{Everything: true, Machines: c.machines(machines), MayStay: true})
		return nil
	},
})
