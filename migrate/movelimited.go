package migrate

import "place/model"

// restrictedShare is the share of restricted instances above which the whole search counts as move-limited.
const restrictedShare = 0.05

// isMoveLimited reports whether a search must economize on moves: they are capped or priced, there are few rounds,
// or many instances are restricted, by a rate limit or by a cordoned home that they cannot return to.
func (l *Ledger) isMoveLimited(rules model.RuleSet) bool {
	p := l.Problem
	population, rateLimited := p.Population(), make([]bool, len(p.Apps))
	for _, c := range p.Policy.Limits {
		instances := 0
		for _, app := range c.Apps {
			instances += population[app]
		}
		for _, app := range c.Apps {
			rateLimited[app] = rateLimited[app] || c.Counts == model.Restarts && c.OverRounds(rules.Rounds) < rules.Rounds*instances
		}
	}
	restricted := 0
	for _, inst := range p.Instances {
		if inst.Home != model.NoMachine && (rateLimited[inst.App] || l.Eligible.Statuses[inst.Home] == model.Cordoned) {
			restricted++
		}
	}
	fewRounds := !rules.Sequential() && rules.Rounds < model.MaxRounds
	return p.Policy.MaxMoves.Set || p.Policy.MoveCost > 0 || fewRounds || float64(restricted) > restrictedShare*float64(len(p.Instances))
}
