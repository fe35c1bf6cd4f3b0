package score

import (
	"maps"
	"slices"

	"place/model"
)

// replay is the fleet as a plan changes it.
type replay struct {
	p       *model.Problem
	rules   model.RuleSet
	rulesOf [][]model.Rule // by app, whichever side it is on
	hosts   []host
	where   []model.MachineID // by instance
	blamed  map[breach]bool
	minutes []model.Amount // scratch: a day and one more minute
	result  *Result
}

func newReplay(p *model.Problem, rules model.RuleSet) *replay {
	r := &replay{
		p: p, rules: rules,
		rulesOf: make([][]model.Rule, len(p.Apps)),
		hosts:   make([]host, len(p.Machines)),
		where:   make([]model.MachineID, len(p.Instances)),
		blamed:  map[breach]bool{},
		minutes: make([]model.Amount, p.Minutes()+1),
		result:  &Result{MovesPerRound: make([]int, rules.Rounds)},
	}
	for _, rule := range p.Rules {
		r.rulesOf[rule.A] = append(r.rulesOf[rule.A], rule)
		if rule.B != rule.A {
			r.rulesOf[rule.B] = append(r.rulesOf[rule.B], rule)
		}
	}
	for m := range r.hosts {
		r.hosts[m] = host{Machine: &p.Machines[m], copies: map[model.AppID]int{}}
		for resource := range model.Resources {
			r.hosts[m].load[resource] = make([]model.Amount, p.Points(resource))
		}
	}
	for i, inst := range p.Instances { // the start is taken as it is, unchecked
		r.where[i] = inst.Home
		r.add(model.InstanceID(i), inst.Home, 1)
	}
	return r
}

func (r *replay) playSequence(moves []model.Move) {
	for _, move := range moves {
		r.add(move.Instance, r.where[move.Instance], -1)
		r.arrive(move)
	}
}

func (r *replay) playRounds(moves []model.Move) {
	for _, move := range moves {
		if move.Round < 1 || move.Round > r.rules.Rounds {
			r.report(Violation{Kind: Round, Line: move.Line, Instance: r.p.Instances[move.Instance].Name},
				"there is no round %d: use 1 to %d", move.Round, r.rules.Rounds)
		}
	}
	for round := 1; round <= r.rules.Rounds; round++ {
		oldCopies := map[model.InstanceID]model.MachineID{}
		for _, move := range moves {
			if move.Round != round {
				continue
			}
			r.result.MovesPerRound[round-1]++
			if _, moved := oldCopies[move.Instance]; moved {
				name := r.p.Instances[move.Instance].Name
				r.report(Violation{Kind: Round, Line: move.Line, Instance: name}, "%s moves twice in round %d", name, round)
				continue
			}
			oldCopies[move.Instance] = r.where[move.Instance]
			r.arrive(move)
		}
		for i, m := range oldCopies {
			r.add(i, m, -1)
		}
	}
}

// arrive checks all capacities, but only the rules that involve the newcomer's app.
func (r *replay) arrive(move model.Move) {
	inst, h := r.p.Instances[move.Instance], &r.hosts[move.To]
	r.add(move.Instance, move.To, 1)
	r.where[move.Instance] = move.To

	when := moment{move.Line, inst.Name}
	r.checkCapacity(h, when)
	for _, rule := range r.rulesOf[inst.App] {
		r.checkRule(h, rule, when)
	}
}

func (r *replay) checkEndState() {
	for i, m := range r.where {
		if name := r.p.Instances[i].Name; m == model.NoMachine {
			r.report(Violation{Kind: Unplaced, Instance: name}, "%s is on no machine at the end", name)
		}
	}
	for m := range r.hosts {
		h := &r.hosts[m]
		r.checkCapacity(h, moment{})
		for _, app := range slices.Sorted(maps.Keys(h.copies)) {
			for _, rule := range r.rulesOf[app] {
				if rule.A == app {
					r.checkRule(h, rule, moment{})
				}
			}
		}
	}
}
