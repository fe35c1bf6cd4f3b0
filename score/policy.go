package score

import "place/model"

type appRound struct {
	app   model.AppID
	round int
}

// checkMove holds a move against the policy, before it is made.
func (r *replay) checkMove(move model.Move) {
	inst, to := &r.p.Instances[move.Instance], &r.p.Machines[move.To]
	app := &r.p.Apps[inst.App]
	blame := func(kind Kind) Violation {
		return Violation{Kind: kind, Line: move.Line, Instance: inst.Name, App: app.Name, Machine: to.Name}
	}
	if to.Status != model.Available {
		r.report(blame(Unavailable), "%s moves to %s, which is %v", inst.Name, to.Name, to.Status)
	}
	if !app.Suits(move.To) {
		r.report(blame(Label), "%s moves to %s, whose labels do not suit %s", inst.Name, to.Name, app.Name)
	}
	if r.where[move.Instance] == model.NoMachine {
		return // a first start disturbs nothing
	}
	if inst.Pinned {
		r.report(blame(Pinned), "%s moves, but is pinned", inst.Name)
	}
	if key := (appRound{inst.App, move.Round}); app.PerRound.Set && !r.rules.Sequential() {
		most := app.InRound(move.Round).Most
		r.restarts[key]++
		if r.restarts[key] == most+1 {
			r.report(blame(PerRound), "%s is move %d of %s in round %d, and max-per-round allows %d",
				inst.Name, r.restarts[key], app.Name, move.Round, most)
		}
	}
}

// checkPolicy holds the whole plan and its end state against the policy.
func (r *replay) checkPolicy(plan *model.Plan, cost Cost) {
	policy := &r.p.Policy
	if most := policy.MaxMoves.Most; !policy.MaxMoves.Allows(len(plan.Moves)) {
		r.report(Violation{Kind: MaxMoves, Line: plan.Moves[most].Line, By: count(len(plan.Moves) - most)},
			"the plan has %d moves, and max-moves allows %d", len(plan.Moves), most)
	}
	if most := policy.MaxMachines.Most; !policy.MaxMachines.Allows(cost.Machines) {
		r.report(Violation{Kind: MaxMachines, By: count(cost.Machines - most)},
			"the plan uses %d machines, and max-machines allows %d", cost.Machines, most)
	}
	for i, m := range r.where {
		inst := &r.p.Instances[i]
		if m == model.NoMachine || m != inst.Home || r.p.MayStay(inst) {
			continue
		}
		home := &r.p.Machines[m]
		v := Violation{Kind: Label, Instance: inst.Name, App: r.p.Apps[inst.App].Name, Machine: home.Name}
		if home.Status > model.Cordoned {
			v.Kind = Unavailable
			r.report(v, "%s stays on %s, which is %v", inst.Name, home.Name, home.Status)
		} else {
			r.report(v, "%s stays on %s, whose labels do not suit %s", inst.Name, home.Name, v.App)
		}
	}
	r.checkSpreads()
}
