package solver

import (
	"fmt"
	"strings"

	"place/migrate"
	"place/model"
	"place/solver/jobs"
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
	lines = append(lines, e.Reasons...)
	if e.More > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", e.More))
	}
	return strings.Join(lines, "\n  ")
}

func explainWaiting(l *migrate.Ledger, rules model.RuleSet) error {
	waiting := l.Waiting()
	shown := min(len(waiting), maxReasons)
	e := &NoPlanError{More: len(waiting) - shown}
	for _, i := range waiting[:shown] {
		inst := l.Problem.Instances[i]
		e.Reasons = append(e.Reasons, fmt.Sprintf("instance %s of %s has no place: %s",
			inst.Name, l.Problem.Apps[inst.App].Name, obstacles(l, rules, inst.App)))
	}
	return e
}

// obstacles counts the machines by what keeps one more of app off them.
func obstacles(l *migrate.Ledger, rules model.RuleSet, app model.AppID) string {
	noWay := fmt.Sprintf("room, but no way there found in %d rounds", rules.Rounds)
	if rules.Sequential() {
		noWay = "room, but no way there found"
	}
	var causes []string
	machines := map[string]int{}
	for _, m := range l.Problem.MachineIDs() {
		cause := "an interference rule against it"
		if l.Fits(m, app) {
			cause = noWay
		} else if r, lacking := l.Lacks(m, app); lacking {
			cause = fmt.Sprintf("too little %v left", r)
		}
		if machines[cause]++; machines[cause] == 1 {
			causes = append(causes, cause)
		}
	}
	for k, cause := range causes {
		causes[k] = fmt.Sprintf("%s on %d of %d machines", cause, machines[cause], len(l.Problem.Machines))
	}
	return strings.Join(causes, "; ")
}

func explainNoRoom(p *model.Problem, failure *jobs.NoRoomError) error {
	task := p.Tasks[failure.Task]
	return &NoPlanError{Reasons: []string{fmt.Sprintf(
		"task %s has no place for %d of its %d pieces: no machine has %v cpu and %v memory free for %d minutes by minute %d, its latest start",
		task.Name, failure.Pieces, task.Count, task.CPU, task.Memory, task.Minutes, failure.Minute)}}
}
