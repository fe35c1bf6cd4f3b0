package policy

// MoveCost is what each move that is not required must save.
var MoveCost = define(Key[Cost]{
	name: "move-cost", order: 2,
	usage: "the `cost` that a move must save: in the unit of the prices, or a percentage of the median price",
	compile: func(c *compiler, cost Cost) error {
		c.p.Policy.MoveCost = cost.In(c.p)
		return nil
	},
})
