package migrate

import (
	"math"
	"slices"

	"place/model"
)

// tally counts what the policy limits across machines.
type tally struct {
	moves    int // in the plan
	machines int // with instances at the end
	counts   map[Quota]int32
}

// Quota names one cell of a CountLimit.
type Quota uint64

// Limit is the one that the cell belongs to.
func (q Quota) Limit() model.LimitID { return model.LimitID(q >> 32) }

func (q Quota) cell() int { return int(uint32(q)) }

// limit is a CountLimit with what names its cells.
type limit struct {
	*model.CountLimit
	first Quota
}

func (c limit) quota(cell int) Quota { return c.first | Quota(cell) }

// limits lists, by app, those that count its instances.
type limits struct{ residents, restarts [][]limit }

func newLimits(p *model.Problem, rules model.RuleSet) limits {
	all := limits{make([][]limit, len(p.Apps)), make([][]limit, len(p.Apps))}
	for id := range p.Policy.Limits {
		c, byApp := limit{&p.Policy.Limits[id], Quota(id) << 32}, all.residents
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

func (t *tally) count(q Quota, n int32) {
	t.counts[q] += n
	if t.counts[q] == 0 {
		delete(t.counts, q)
	}
}

// charge adds n times what an instance's route counts for.
func (l *Ledger) charge(t *tally, inst *instance, n int32) {
	t.moves += int(n) * inst.moves()
	if l.limited {
		l.eachCell(inst, func(c limit, cell int) { t.count(c.quota(cell), n) })
	}
}

// eachCell visits the cells of limits in which an instance's route counts.
func (l *Ledger) eachCell(inst *instance, visit func(c limit, cell int)) {
	route := inst.route
	if route.To == model.NoMachine {
		return
	}
	for _, c := range l.limits.residents[inst.app] {
		visit(c, c.Cell(route.To))
	}
	if inst.home == model.NoMachine || route.To == inst.home || route.Unscheduled() {
		return
	}
	for _, c := range l.limits.restarts[inst.app] {
		visit(c, int(route.Arrive))
		if route.Park != model.NoMachine {
			visit(c, int(route.Leave))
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

// MayLeave reports whether pins, and the limits on restarts in all rounds together, let these instances leave the machines that they end on.
func (s *Shard) MayLeave(instances []model.InstanceID) bool {
	leaving := map[limit]int{}
	for _, i := range instances {
		if inst := &s.l.instances[i]; inst.route.To == inst.home {
			for _, c := range s.l.limits.restarts[inst.app] {
				leaving[c]++
			}
		}
	}
	for c, n := range leaving {
		for round := range max(1, s.l.end) {
			n -= s.free(c, round)
		}
		if n > 0 {
			return false
		}
	}
	return !slices.ContainsFunc(instances, s.l.Fixed)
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

// MovesLeft is how many moves the shard may still add. Only Force can make it negative.
func (s *Shard) MovesLeft() int {
	return s.left(s.l.MaxMoves.Cap(math.MaxInt32), s.l.used.moves, s.spent.moves, 0)
}

func (s *Shard) mayUse(m model.MachineID) bool {
	machines := &s.l.MaxMachines
	return !machines.Set || s.l.Count(m) > 0 || s.left(machines.Most, s.l.used.machines, s.spent.machines, 1) > 0
}

// free is what the shard has left in a cell of a limit. In a TargetAssignment, round 0 stands for all rounds.
func (s *Shard) free(c limit, cell int) int {
	q := c.quota(cell)
	most := max(c.In(cell), int(s.l.tolerated.counts[q]))
	if c.Counts == model.Restarts && s.l.targetRounds > 0 {
		most = c.OverRounds(s.l.targetRounds)
	}
	return s.left(most, int(s.l.used.counts[q]), int(s.spent.counts[q]), uint64(q))
}

// HasRestart reports whether one more instance of an app may move in a round.
func (s *Shard) HasRestart(app model.AppID, round int) bool { return s.fullRound(app, round) == nil }

// fullRound is a limit, or nil, that allows an app no more restarts in a round.
func (s *Shard) fullRound(app model.AppID, round int) *model.CountLimit {
	for _, c := range s.l.limits.restarts[app] {
		if s.free(c, round) <= 0 {
			return c.CountLimit
		}
	}
	return nil
}

// fullCell is a limit, or nil, that allows no more instances of an app where m is.
func (s *Shard) fullCell(app model.AppID, m model.MachineID) *model.CountLimit {
	for _, c := range s.l.limits.residents[app] {
		if s.free(c, c.Cell(m)) <= 0 {
			return c.CountLimit
		}
	}
	return nil
}
