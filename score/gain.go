package score

import (
	"place/internal/firstfit"
	"place/model"
)

// checkGain compares a valid plan with the same plan less its moves. If that is invalid,
// or leaves more of a breach, some moves were required, and they need not save anything.
func checkGain(p *model.Problem, rules model.RuleSet, plan *model.Plan, result *Result) {
	due := p.Policy.Due(len(plan.Moves))
	if len(plan.Moves) == 0 || due == 0 {
		return
	}
	rounding := 1e-9 * p.TypicalPrice().Float()
	idle := play(p, rules, &model.Plan{Batches: plan.Batches}, atTheEnd)
	gain := idle.Cost.Total() - result.Cost.Total()
	if gain >= due-rounding || idle.BreachSize > result.BreachSize {
		return
	}
	if idle.Valid() || couldStay(p, rules, plan.Batches) {
		var f findings
		f.report(Violation{Kind: Gain}, tooLittleGain{gain, due})
		result.Violations, result.ViolationCount = f.first(atTheEnd), f.total
	}
}

// couldStay is true only if the start is valid, and has room for the batches' pieces at their times.
func couldStay(p *model.Problem, rules model.RuleSet, batches []model.Batch) bool {
	rules.Jobs = false
	if !play(p, rules, &model.Plan{}, atTheEnd).Valid() {
		return false
	}
	_, fit := firstfit.Batches(p, batches)
	return fit
}
