package policy

import "place/model"

var require = defineForApps(appKey[ByLabel[List]]{
	name: "require", order: 2,
	compile: func(c *compiler, apps []model.AppID, values ByLabel[List]) error {
		for _, label := range keys(values) {
			machines, err := c.labelled(label, values[label])
			if err != nil {
				return err
			}
			for m, suits := range machines {
				machines[m] = !suits
			}
			c.restrict(model.Eligibility{Apps: apps, Machines: machines})
		}
		return nil
	},
})
