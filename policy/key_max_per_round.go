package policy

import "place/model"

// MaxPerRound limits each app's restarts in a round. It is the default for the apps whose tables do not set it.
var MaxPerRound = define(Key[Quota]{
	name: "max-per-round", order: 5, shared: true,
	usage:   "the most of one app's instances that move in a round: a `number` or a percentage",
	compile: func(c *compiler, most Quota) error { return limitRestarts(c, c.appsWithout("max-per-round"), most) },
})

var _ = defineForApps(appKey[Quota]{name: "max-per-round", order: 1, shared: true, compile: limitRestarts})

func limitRestarts(c *compiler, apps []model.AppID, most Quota) error {
	for _, app := range apps {
		c.limit(model.CountLimit{Counts: model.Restarts, Apps: []model.AppID{app}, Most: most.Of(c.population[app])})
	}
	return nil
}
