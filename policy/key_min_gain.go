package policy

// MinGain is what the moves that are not required must save together.
var MinGain = define(Key[Cost]{
	name: "min-gain", order: 3, shared: true,
	usage: "make only required moves, unless the others save this `cost` in all",
	compile: func(c *compiler, gain Cost) error {
		c.p.Policy.MinGain = gain.In(c.p)
		return nil
	},
})
