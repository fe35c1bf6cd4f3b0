package policy

import "place/model"

var pinnedInstances = define(Key[List]{
	name: "pinned-instances", order: 14,
	usage: "do not move these `instances`",
	compile: func(c *compiler, instances List) error {
		c.restrict(model.Eligibility{Instances: c.instances(instances), MayStay: true, MayStart: true})
		return nil
	},
})
