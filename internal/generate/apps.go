package generate

import (
	"fmt"
	"math"

	"place/model"
)

// addApp draws a CPU curve that peaks around noon or in the evening, or now and then at any hour.
func (g generator) addApp() {
	cores := pick(g, 0.5, 0.5, 0.5, 1, 1, 1, 2, 2, 3, 5) * (0.9 + 0.4*g.Float64())
	if g.IntN(50) == 0 {
		cores *= 3
	}
	peak := pick(g, 0.45, 0.45, 0.8, g.Float64()) + 0.04*g.NormFloat64()
	swing, memory := 0.6*g.Float64(), pick(g, 2.0, 4, 8, 8, 8, 8, 16)
	memorySwing := pick(g, 0, 0, 0.1)

	app := model.App{Name: fmt.Sprint("app_", len(g.p.Apps)+1), Demand: make([][]model.Amount, model.Memory+1)}
	for slot := range g.p.Slots {
		wave := math.Cos(2 * math.Pi * (float64(slot)/float64(g.p.Slots) - peak))
		jitter := 0.95 + 0.1*g.Float64()
		app.Demand[model.CPU] = append(app.Demand[model.CPU], amount(cores*(1+swing*wave)*jitter))
		app.Demand[model.Memory] = append(app.Demand[model.Memory], amount(memory*(1+memorySwing*wave)))
	}
	special := 0.0
	if g.IntN(40) == 0 {
		special = 1
	}
	for _, units := range []float64{pick(g, 40.0, 60, 60, 60, 100, 200), special, 0, special} {
		app.Demand = append(app.Demand, []model.Amount{amount(units)})
	}
	g.p.Apps = append(g.p.Apps, app)
}

// addRules gives every app an interference rule with itself, and rules with a few other apps.
func (g generator) addRules() {
	// The same few apps are in many rules, as in the contest's data.
	const rulesPerApp = 3
	seen := map[[2]model.AppID]bool{}
	for k := range g.p.Apps {
		a := model.AppID(k)
		g.p.Rules = append(g.p.Rules, model.Rule{A: a, B: a, K: pick(g, 1, 2, 2, 2)})
		for range min(rulesPerApp, len(g.p.Apps)/20) {
			b := model.AppID(float64(len(g.p.Apps)) * g.Float64() * g.Float64())
			if pair := [2]model.AppID{a, b}; a != b && !seen[pair] {
				seen[pair] = true
				g.p.Rules = append(g.p.Rules, model.Rule{A: a, B: b, K: pick(g, 0, 0, 1, 2)})
			}
		}
	}
}

// addInstances gives every app one instance, and the rest by preferential attachment: apps that have many get more.
func (g generator) addInstances() {
	for k := range g.scaled(instancesPerMachine) {
		app := model.AppID(k)
		if k >= len(g.p.Apps) {
			app = g.p.Instances[g.IntN(k)].App
		}
		g.p.Instances = append(g.p.Instances, model.Instance{App: app, Home: model.NoMachine})
	}
}
