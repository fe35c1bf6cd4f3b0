package migrate

import (
	"slices"

	"place/model"
)

// tally counts what the policy limits across machines.
type tally struct {
	moves    int // in the plan
	machines int // with instances at the end
	counts   map[quota]int32
}

// quota names one cell of a CountLimit.
type quota uint64

// limit is a CountLimit with what names its cells.
type limit struct {
	*model.CountLimit
	first quota
}

func (c limit) quota(cell int) quota { return c.first | quota(cell) }

// limits lists, by app, those that count its instances.
type limits struct{ residents, restarts [][]limit }

func newLimits(p *model.Problem, rules model.RuleSet) limits {
	all := limits{make([][]limit, len(p.Apps)), make([][]limit, len(p.Apps))}
	for id := range p.Policy.Limits {
		c, byApp := limit{&p.Policy.Limits[id], quota(id) << 32}, all.residents
		if c.Counts == model.Restarts {
			if rules.Sequential() {
				continue
			}
			byApp = all.restarts
		}
		for _, app := range c.Apps {
			byApp[app] = append(byApp[app], c)
		}
	}
	return all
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
	for _, c := range l.limits.residents[inst.app] {
		t.count(c.quota(c.Cell(route.To)), n)
	}
	if inst.home == model.NoMachine || route.To == inst.home || route.Unscheduled() {
		return
	}
	for _, c := range l.limits.restarts[inst.app] {
		t.count(c.quota(int(route.Arrive)), n)
		if route.Park != model.NoMachine {
			t.count(c.quota(int(route.Leave)), n)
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
	return l.limited && inst.home != model.NoMachine && len(l.limits.restarts[inst.app]) > 0
}

// Departures counts instances that are to leave their homes, under each limit on restarts.
type Departures map[*model.CountLimit]int

// AddDepartures counts some more.
func (l *Ledger) AddDepartures(instances []model.InstanceID, to Departures) {
	for _, i := range instances {
		for _, c := range l.limits.restarts[l.instances[i].app] {
			to[c.CountLimit]++
		}
	}
}

// MayLeave reports whether pins, and the limits on restarts in all rounds together, let these instances move as well as the others.
func (l *Ledger) MayLeave(instances []model.InstanceID, others Departures) bool {
	own := Departures{}
	l.AddDepartures(instances, own)
	for limit, n := range own {
		if others[limit]+n > limit.OverRounds(l.end) {
			return false
		}
	}
	return !slices.ContainsFunc(instances, l.Fixed)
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
	machines := &s.l.Problem.Policy.MaxMachines
	return !machines.Set || s.l.Count(m) > 0 || s.left(machines.Most, s.l.used.machines, s.spent.machines, 1) > 0
}

func (s *Shard) mayCount(q quota, most int) bool {
	return s.left(most, int(s.l.used.counts[q]), int(s.spent.counts[q]), uint64(q)) > 0
}

// hasRestart reports whether one more instance of an app may move in a round.
func (s *Shard) hasRestart(app model.AppID, round int) bool { return s.fullRound(app, round) == nil }

// fullRound is a limit, or nil, that allows an app no more restarts in a round. In a TargetAssignment, round 0 stands for all rounds.
func (s *Shard) fullRound(app model.AppID, round int) *model.CountLimit {
	for _, c := range s.l.limits.restarts[app] {
		most := c.In(round)
		if s.l.targetRounds > 0 {
			most = c.OverRounds(s.l.targetRounds)
		}
		if !s.mayCount(c.quota(round), most) {
			return c.CountLimit
		}
	}
	return nil
}

// fullCell is a limit, or nil, that allows no more instances of an app where m is.
func (s *Shard) fullCell(app model.AppID, m model.MachineID) *model.CountLimit {
	for _, c := range s.l.limits.residents[app] {
		if q := c.quota(c.Cell(m)); !s.mayCount(q, max(c.In(c.Cell(m)), int(s.l.tolerated.counts[q]))) {
			return c.CountLimit
		}
	}
	return nil
}
