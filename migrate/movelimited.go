package migrate

import "place/model"

// restrictedShare is the share of restricted instances above which the whole search counts as move-limited.
const restrictedShare = 0.05

// isMoveLimited reports whether a search must economize on moves: they are capped or priced, there are few rounds,
// or many instances are restricted, by a rate limit or by a cordoned home that they cannot return to.
func isMoveLimited(p *model.Problem, rules model.RuleSet) bool {
	population, restricted := p.Population(), 0
	for _, inst := range p.Instances {
		rateLimited := !rules.Sequential() && !p.Apps[inst.App].InRounds(rules.Rounds).Allows(rules.Rounds*population[inst.App])
		if inst.Home != model.NoMachine && (rateLimited || p.Machines[inst.Home].Status == model.Cordoned) {
			restricted++
		}
	}
	fewRounds := !rules.Sequential() && rules.Rounds < model.MaxRounds
	return p.Policy.MaxMoves.Set || p.Policy.MoveCost > 0 || fewRounds || float64(restricted) > restrictedShare*float64(len(p.Instances))
}
