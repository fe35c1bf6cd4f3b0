package solver

import (
	"fmt"
	"strings"

	"place/internal/random"
	"place/migrate"
	"place/model"
	"place/solver/internal/jobs"
)

// maxReasons is how many a NoPlanError spells out.
const maxReasons = 20

// NoPlanError says what could not be placed, and why.
type NoPlanError struct {
	Proven  bool // no plan exists; otherwise the search found none
	Reasons []string
	More    int // reasons left out
}

func (e *NoPlanError) Error() string {
	lines := []string{"no valid plan was found:"}
	if e.Proven {
		lines[0] = "no valid plan exists:"
	}
	shown := min(len(e.Reasons), maxReasons)
	lines = append(lines, e.Reasons[:shown]...)
	if more := e.More + len(e.Reasons) - shown; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(lines, "\n  ")
}

func explainWaiting(l *migrate.Ledger, rules model.RuleSet, proven bool) error {
	p, waiting := l.Problem, l.Waiting()
	shown, shard := min(len(waiting), maxReasons), l.Whole(new(random.New(0)))
	e := &NoPlanError{Proven: proven, More: len(waiting) - shown}
	for _, i := range waiting[:shown] {
		inst, why := &p.Instances[i], ""
		if l.Eligible.MayStay(i) {
			why = fmt.Sprintf(" (its home %s has %s)", p.Machines[inst.Home].Name, obstacle(shard, p, rules, i, inst.Home))
		} else if inst.Home != model.NoMachine {
			why = " (" + whyMove(p, l.Eligible, i) + ")"
		}
		e.Reasons = append(e.Reasons, fmt.Sprintf("instance %s of %s%s has no place: %s", inst.Name, p.Apps[inst.App].Name, why, obstacles(shard, p, rules, i)))
	}
	return e
}

// obstacles counts the machines by what keeps an instance off them.
func obstacles(shard *migrate.Shard, p *model.Problem, rules model.RuleSet, i model.InstanceID) string {
	var causes []string
	machines := map[string]int{}
	for _, m := range p.MachineIDs() {
		cause := obstacle(shard, p, rules, i, m)
		machines[cause]++
		if machines[cause] == 1 {
			causes = append(causes, cause)
		}
	}
	for k, cause := range causes {
		causes[k] = fmt.Sprintf("%s on %d of %d machines", cause, machines[cause], len(p.Machines))
	}
	return strings.Join(causes, "; ")
}

func obstacle(shard *migrate.Shard, p *model.Problem, rules model.RuleSet, i model.InstanceID, m model.MachineID) string {
	why := shard.Why(i, m)
	switch why.Cause {
	case migrate.Ineligible:
		if why.Rule.Everything {
			return "a cordon, drain or loss"
		}
		return why.Rule.Origin.Name() + " against it"
	case migrate.Capacity:
		return fmt.Sprintf("too little %v left", p.Dimensions[why.Resource].Name)
	case migrate.Ceiling:
		return fmt.Sprintf("too little %v left under the ceiling", p.Dimensions[why.Resource].Name)
	case migrate.Interference:
		return "an interference rule against it"
	case migrate.Residents:
		return why.Limit.Origin.Name() + " against it"
	case migrate.MaxMachines:
		return "room, but max-machines is reached"
	case migrate.MaxMoves:
		return "room, but max-moves is used up"
	case migrate.Restarts:
		return "room, but " + why.Limit.Origin.Name() + " is used up"
	}
	noWay := "room, but no way there found"
	if !rules.Sequential() {
		noWay += fmt.Sprintf(" in %d rounds", rules.Rounds)
	}
	if p.Policy.MaxMoves.Set {
		noWay += ", within max-moves"
	}
	if why.Limit != nil {
		noWay += ", within " + why.Limit.Origin.Name()
	}
	return noWay
}

func explainNoRoom(p *model.Problem, failure *jobs.NoRoomError) error {
	task := p.Tasks[failure.Task]
	return &NoPlanError{Reasons: []string{fmt.Sprintf(
		"task %s has no place for %d of its %d pieces: no machine has %s and %s free for %d minutes by minute %d, its latest start",
		task.Name, failure.Pieces, task.Count, p.Describe(model.CPU, task.CPU), p.Describe(model.Memory, task.Memory), task.Minutes, failure.Minute)}}
}
