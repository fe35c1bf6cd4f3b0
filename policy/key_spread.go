package policy

import "place/model"

var _ = defineForApps(appKey[ByLabel[Quota]]{
	name: "spread", order: 4, shared: true,
	compile: func(c *compiler, apps []model.AppID, most ByLabel[Quota]) error {
		for _, name := range keys(most) {
			label, err := c.label(name)
			if err != nil {
				return err
			}
			for _, app := range apps {
				c.limit(model.CountLimit{Counts: model.Residents, Apps: []model.AppID{app}, Label: label, Most: most[name].ofRoundedUp(c.population[app])})
			}
		}
		return nil
	},
})
