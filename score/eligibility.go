package score

import "place/model"

// checkArrival holds a move against the Eligibility rules, before it is made. It reports one rule of each kind.
func (r *replay) checkArrival(move model.Move) {
	running := r.where[move.Instance] != model.NoMachine
	var reported Kind
	for _, rule := range r.eligible.Rules(r.eligible.Class(move.Instance)) { // Rules lists those of one kind together
		if kind := EligibilityKind(rule); rule.Covers(move.To) && (running || !rule.MayStart) && kind != reported {
			r.reportIneligible(r.aboutMove(move), rule, move.To)
			reported = kind
		}
	}
}

// checkStayers holds the instances that end at home against the rules. Any others were checked when they arrived.
func (r *replay) checkStayers() {
	for i, inst := range r.p.Instances {
		if inst.Home == model.NoMachine || r.where[i] != inst.Home {
			continue
		}
		for _, rule := range r.eligible.Rules(r.eligible.Class(model.InstanceID(i))) {
			if rule.Covers(inst.Home) && !rule.MayStay {
				r.reportIneligible(Violation{Instance: inst.Name, App: r.p.Apps[inst.App].Name}, rule, inst.Home)
				break
			}
		}
	}
}

// checkBatchMachine holds a batch against the rules on everything.
func (r *replay) checkBatchMachine(b *model.Batch) {
	for _, rule := range r.eligible.Rules(0) {
		if rule.Covers(b.Machine) {
			r.reportIneligible(Violation{Line: b.Line, Task: r.p.Tasks[b.Task].Name, phase: inBatch}, rule, b.Machine)
			return
		}
	}
}

func (r *replay) reportIneligible(v Violation, rule *model.Eligibility, m model.MachineID) {
	v.Kind, v.Machine, v.Origin = EligibilityKind(rule), r.p.Machines[m].Name, rule.Origin
	r.report(v, ineligible{rule.Status()})
}

func (r *replay) aboutMove(move model.Move) Violation {
	inst := &r.p.Instances[move.Instance]
	return Violation{Line: move.Line, Instance: inst.Name, App: r.p.Apps[inst.App].Name, Machine: r.p.Machines[move.To].Name, phase: onArrival}
}
