package policy

// MaxMachines limits the machines that are in use at the end.
var MaxMachines = define(Key[Quota]{
	name: "max-machines", order: 9, shared: true,
	usage: "the most machines in use: a `number` or a percentage",
	compile: func(c *compiler, most Quota) error {
		c.p.Policy.MaxMachines.Lower(most.Of(len(c.p.Machines)), c.origin)
		return nil
	},
})
