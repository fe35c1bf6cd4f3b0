package policy

// MaxMoves limits the moves in the whole plan.
var MaxMoves = define(Key[Count]{
	name: "max-moves", order: 1, shared: true,
	usage: "the most moves in the plan: a `number`, or a percentage of the instances",
	compile: func(c *compiler, most Count) error {
		c.p.Policy.MaxMoves.Lower(most.Of(len(c.p.Instances)), c.origin)
		return nil
	},
})
