package policy

import "place/model"

// Drain names the machines that must end empty.
var Drain = define(Key[List]{
	name: "drain", order: 10,
	usage: "empty these `machines`, of jobs too: ids or patterns, with commas",
	compile: func(c *compiler, machines List) error {
		c.restrict(model.Eligibility{Everything: true, Machines: c.machines(machines)})
		return nil
	},
})
