package policy

import "place/model"

// MaxPerRound limits each app's restarts in a round. It is the default for the apps whose tables set no such limit.
var MaxPerRound = define(Key[Quota]{
	name: "max-per-round", order: 5, shared: true,
	usage: "the most of one app's instances that move in a round: a `number` or a percentage",
	compile: func(c *compiler, most Quota) error {
		origin := c.origin
		c.later = append(c.later, func() {
			c.origin = origin
			for app := range model.AppID(len(c.p.Apps)) {
				if _, limited := c.limitOf[limitScope{app: app, counts: model.Restarts}]; !limited {
					limitRestarts(c, app, most)
				}
			}
		})
		return nil
	},
})

var _ = defineForApps(appKey[Quota]{
	name: "max-per-round", order: 1, shared: true,
	compile: func(c *compiler, apps []model.AppID, most Quota) error {
		for _, app := range apps {
			limitRestarts(c, app, most)
		}
		return nil
	},
})

func limitRestarts(c *compiler, app model.AppID, most Quota) {
	c.limit(model.CountLimit{Counts: model.Restarts, Apps: []model.AppID{app}, Most: most.Of(c.population[app])})
}
