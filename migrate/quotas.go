package migrate

import "place/model"

// tally counts what the policy limits across machines.
type tally struct {
	moves    int // in the plan
	machines int // with instances at the end
	counts   map[quota]int32
}

// quota names a count of one app's: its restarts in a round, or its instances on one value of a spread's label.
type quota uint64

func roundQuota(app model.AppID, round int) quota { return quota(app)<<36 | quota(round) }

func spreadQuota(app model.AppID, spread int, value int32) quota {
	return quota(app)<<36 | quota(1+spread)<<24 | quota(value)
}

func (t *tally) add(other *tally) {
	t.moves += other.moves
	t.machines += other.machines
	for q, n := range other.counts {
		t.count(q, n)
	}
}

func (t *tally) count(q quota, n int32) {
	t.counts[q] += n
	if t.counts[q] == 0 {
		delete(t.counts, q)
	}
}

// charge adds n times what an instance's route counts for.
func (l *Ledger) charge(t *tally, inst *instance, n int32) {
	route := inst.route
	t.moves += int(n) * inst.moves()
	if !l.limited || route.To == model.NoMachine {
		return
	}
	for k, spread := range l.Problem.Apps[inst.app].Spreads {
		t.count(spreadQuota(inst.app, k, spread.Label.Of[route.To]), n)
	}
	if l.rateLimited(inst) && route.To != inst.home && !route.Unscheduled() {
		t.count(roundQuota(inst.app, int(route.Arrive)), n)
		if route.Park != model.NoMachine {
			t.count(roundQuota(inst.app, int(route.Leave)), n)
		}
	}
}

func (inst *instance) moves() int {
	switch {
	case inst.route.To == model.NoMachine || inst.route.To == inst.home:
		return 0
	case inst.route.Park == model.NoMachine:
		return 1
	default:
		return 2
	}
}

// rateLimited reports whether an instance's moves count against a limit for each round.
func (l *Ledger) rateLimited(inst *instance) bool {
	return l.limited && !l.sequential && inst.home != model.NoMachine && l.Problem.Apps[inst.app].PerRound.Set
}

// MayRestart reports whether n of an app's instances may move in all the rounds together.
func (l *Ledger) MayRestart(app model.AppID, n int) bool {
	return l.sequential || l.Problem.Apps[app].InRounds(l.end).Allows(n)
}

// MoveCount is how many moves the migration has. In a TargetAssignment, no instance parks.
func (l *Ledger) MoveCount() int { return l.used.moves }

// MovesOf is how many of them are one instance's.
func (l *Ledger) MovesOf(i model.InstanceID) int { return l.instances[i].moves() }

// left is what a shard may still take of a limit. Shards divide what was free when they
// were split, and the salt varies which of them get the remainder.
func (s *Shard) left(most, settled, own int, salt uint64) int {
	if s.peers == 1 {
		return most - settled
	}
	turn := (uint64(s.id) + (salt*0x9e3779b97f4a7c15+s.offset)>>32) % uint64(s.peers)
	return (most-settled+int(turn))/s.peers - own
}

func (s *Shard) mayAddMoves(n int) bool {
	return !s.l.MaxMoves.Set || s.left(s.l.MaxMoves.Most, s.l.used.moves, s.spent.moves, 0) >= n
}

func (s *Shard) mayUse(m model.MachineID) bool {
	limit := s.l.Problem.Policy.MaxMachines
	return !limit.Set || s.l.Count(m) > 0 || s.left(limit.Most, s.l.used.machines, s.spent.machines, 1) > 0
}

func (s *Shard) mayCount(q quota, most int) bool {
	return s.left(most, int(s.l.used.counts[q]), int(s.spent.counts[q]), uint64(q)) > 0
}

// hasRestart reports whether one more instance of a rate-limited app may move in a round.
// In a TargetAssignment, round 0 stands for all rounds.
func (s *Shard) hasRestart(app model.AppID, round int) bool {
	if s.l.targetRounds > 0 {
		return s.mayCount(roundQuota(app, round), s.l.Problem.Apps[app].InRounds(s.l.targetRounds).Most)
	}
	return s.mayCount(roundQuota(app, round), s.l.Problem.Apps[app].InRound(1+round).Most)
}

func (s *Shard) maySpread(app model.AppID, m model.MachineID) bool {
	for k, spread := range s.l.Problem.Apps[app].Spreads {
		if q := spreadQuota(app, k, spread.Label.Of[m]); !s.mayCount(q, max(spread.At(m), int(s.l.tolerated.counts[q]))) {
			return false
		}
	}
	return true
}
