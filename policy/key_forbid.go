package policy

import "place/model"

var forbid = defineForApps(appKey[ByLabel[List]]{
	name: "forbid", order: 3,
	compile: func(c *compiler, apps []model.AppID, values ByLabel[List]) error {
		for _, label := range keys(values) {
			machines, err := c.labelled(label, values[label])
			if err != nil {
				return err
			}
			c.restrict(model.Eligibility{Apps: apps, Machines: machines})
		}
		return nil
	},
})
