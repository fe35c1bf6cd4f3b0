package score

import "place/model"

// replay follows a plan, and notes what happens on each machine.
type replay struct {
	p             *model.Problem
	rules         model.RuleSet
	rulesOf       [][]model.Rule // by app, whichever side it is on
	eligible      *model.Eligible
	restartLimits [][]model.LimitID // by app
	findings
	breaches breaches

	where         []model.MachineID // by instance
	events        [][]event         // by machine, in order
	batches       [][]*model.Batch  // by machine
	movesPerRound []int
	restarts      map[cell]int
}

// event is a copy of an instance that comes to a machine, or goes.
type event struct {
	instance model.InstanceID
	kind     eventKind
	line     int // of an arrival
}

type eventKind uint8

const (
	present eventKind = iota // at the start, which is taken as it is, unchecked
	arrival
	departure
)

func newReplay(p *model.Problem, rules model.RuleSet) *replay {
	r := &replay{
		p: p, rules: rules, eligible: p.Eligible(), restartLimits: p.LimitsByApp(model.Restarts),
		rulesOf:       make([][]model.Rule, len(p.Apps)),
		where:         make([]model.MachineID, len(p.Instances)),
		events:        make([][]event, len(p.Machines)),
		batches:       make([][]*model.Batch, len(p.Machines)),
		movesPerRound: make([]int, rules.Rounds),
		restarts:      map[cell]int{},
	}
	for _, rule := range p.Rules {
		r.rulesOf[rule.A] = append(r.rulesOf[rule.A], rule)
		if rule.B != rule.A {
			r.rulesOf[rule.B] = append(r.rulesOf[rule.B], rule)
		}
	}
	for i, inst := range p.Instances {
		r.where[i] = inst.Home
		r.note(inst.Home, event{instance: model.InstanceID(i), kind: present})
	}
	return r
}

func (r *replay) note(m model.MachineID, e event) {
	if m != model.NoMachine {
		r.events[m] = append(r.events[m], e)
	}
}

func (r *replay) reportBadLines(lines []*model.InputError) {
	for _, bad := range lines {
		r.report(Violation{Kind: BadLine, Line: bad.Line}, unreadable{bad.Field, bad.Cause})
	}
}

func (r *replay) playMoves(moves []model.Move) {
	if r.rules.Sequential() {
		for _, move := range moves {
			r.note(r.where[move.Instance], event{instance: move.Instance, kind: departure})
			r.arrive(move)
		}
	} else {
		r.playRounds(moves)
	}
}

func (r *replay) checkAllPlaced() {
	for i, m := range r.where {
		if name := r.p.Instances[i].Name; m == model.NoMachine {
			r.report(Violation{Kind: Unplaced, Instance: name}, noMachine{})
		}
	}
}

func (r *replay) playRounds(moves []model.Move) {
	for _, move := range moves {
		if move.Round < 1 || move.Round > r.rules.Rounds {
			r.report(Violation{Kind: Round, Line: move.Line, Instance: r.p.Instances[move.Instance].Name}, noSuchRound{move.Round, r.rules.Rounds})
		}
	}
	type oldCopy struct {
		instance model.InstanceID
		machine  model.MachineID
	}
	lastMoved := make([]int, len(r.p.Instances))
	for round := 1; round <= r.rules.Rounds; round++ {
		var leaving []oldCopy
		for _, move := range moves {
			if move.Round != round {
				continue
			}
			r.movesPerRound[round-1]++
			if lastMoved[move.Instance] == round {
				name := r.p.Instances[move.Instance].Name
				r.report(Violation{Kind: Round, Line: move.Line, Instance: name}, secondMove{round})
				continue
			}
			lastMoved[move.Instance] = round
			leaving = append(leaving, oldCopy{move.Instance, r.where[move.Instance]})
			r.arrive(move)
		}
		for _, old := range leaving { // an old copy holds its room until the round ends
			r.note(old.machine, event{instance: old.instance, kind: departure})
		}
	}
}

func (r *replay) arrive(move model.Move) {
	r.checkArrival(move)
	r.checkRestart(move)
	r.where[move.Instance] = move.To
	r.note(move.To, event{move.Instance, arrival, move.Line})
}
