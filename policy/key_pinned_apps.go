package policy

import "place/model"

var pinnedApps = define(Key[List]{
	name: "pinned-apps", order: 13,
	usage: "move no instance of these `apps`",
	compile: func(c *compiler, apps List) error {
		c.restrict(model.Eligibility{Apps: c.apps(apps), MayStay: true, MayStart: true})
		return nil
	},
})
