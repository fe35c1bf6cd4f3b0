package score

import (
	"fmt"

	"place/model"
)

// cause holds the figures of a violation that its fields do not. Every message of the checker is worded in this file.
type cause interface {
	words(v *Violation) string
}

func (v Violation) worded() Violation {
	v.Message = v.cause.words(&v)
	if position := v.Origin.Position(); position != "" {
		v.Message += " (" + position + ")"
	}
	return v
}

func (v *Violation) when() string {
	switch v.phase {
	case atTheStart:
		return "at the start"
	case onArrival:
		return "when " + v.Instance + " arrives"
	case ifStaying:
		return "if " + v.Instance + " stays"
	case inBatch:
		return fmt.Sprintf("in minute %d while %s runs", *v.Minute, v.Task)
	}
	return "at the end"
}

// unreadable is a line of a plan, or a whole problem, that makes no sense.
type unreadable struct{ field, why string }

func (c unreadable) words(*Violation) string {
	if c.field == "" {
		return c.why
	}
	return fmt.Sprintf("field %s: %s", c.field, c.why)
}

type noSuchRound struct{ round, rounds int }

func (c noSuchRound) words(*Violation) string {
	return fmt.Sprintf("there is no round %d: use 1 to %d", c.round, c.rounds)
}

type secondMove struct{ round int }

func (c secondMove) words(v *Violation) string {
	return fmt.Sprintf("%s moves twice in round %d", v.Instance, c.round)
}

type noMachine struct{}

func (noMachine) words(v *Violation) string { return v.Instance + " is on no machine at the end" }

type overCapacity struct {
	unit model.Unit
	load model.Amount
}

func (c overCapacity) words(v *Violation) string {
	when := v.when()
	if v.Minute != nil && v.phase != inBatch {
		when = fmt.Sprintf("in minute %d of the day, %s", *v.Minute, when)
	}
	return fmt.Sprintf("%s is %s over its %s of %s (needs %s) %s", v.Machine, c.unit.Format(v.By), v.Resource, c.unit.Format(c.load-v.By), c.unit.Format(c.load), when)
}

type overCeiling struct {
	unit    model.Unit
	load    model.Amount
	grew    bool
	atStart model.Amount // if it grew
}

func (c overCeiling) words(v *Violation) string {
	when := fmt.Sprintf("in minute %d", *v.Minute)
	if v.phase == inBatch {
		when = v.when()
	} else if c.grew {
		when += fmt.Sprintf(", up from %s at the start", c.unit.Format(c.atStart))
	}
	return fmt.Sprintf("%s is %s over its %s ceiling of %s (uses %s) %s", v.Machine, c.unit.Format(v.By), v.Resource, c.unit.Format(c.load-v.By), c.unit.Format(c.load), when)
}

type interfering struct {
	app  string
	held int
}

func (c interfering) words(v *Violation) string {
	return fmt.Sprintf("%s holds %d of %s %s, %v more than the interference rule %s allows", v.Machine, c.held, c.app, v.when(), v.By, v.Rule)
}

type noJobs struct{ rules string }

func (c noJobs) words(*Violation) string { return fmt.Sprintf("the %s rules have no jobs", c.rules) }

type emptyBatch struct{ count int }

func (c emptyBatch) words(v *Violation) string {
	return fmt.Sprintf("a batch of %s has the count %d: it must be above 0", v.Task, c.count)
}

type beforeTheDay struct{}

func (beforeTheDay) words(v *Violation) string {
	return fmt.Sprintf("a batch of %s starts in minute -%v, before the day does", v.Task, v.By)
}

type afterTheDay struct{ end int }

func (c afterTheDay) words(v *Violation) string {
	return fmt.Sprintf("a batch of %s ends in minute %d, %v past the day's end", v.Task, c.end, v.By)
}

type wrongCount struct{ started, count int }

func (c wrongCount) words(v *Violation) string {
	return fmt.Sprintf("the batches of %s add up to %d, not its count of %d", v.Task, c.started, c.count)
}

type beforePredecessor struct {
	start       int
	predecessor string
}

func (c beforePredecessor) words(v *Violation) string {
	return fmt.Sprintf("%s starts in minute %d, %v before its predecessor %s has ended", v.Task, c.start, v.By, c.predecessor)
}

// ineligible breaks an Eligibility rule.
type ineligible struct{ status model.Status }

func (c ineligible) words(v *Violation) string {
	what := v.Instance + " stays on"
	switch {
	case v.Kind == Pinned:
		return v.Instance + " moves, but is pinned"
	case v.phase == inBatch:
		what = "a batch of " + v.Task + " runs on"
	case v.phase == onArrival:
		what = v.Instance + " moves to"
	case v.phase == ifStaying:
		what = v.Instance + " would stay on"
	}
	if v.Kind == Unavailable {
		return fmt.Sprintf("%s %s, which is %v", what, v.Machine, c.status)
	}
	return fmt.Sprintf("%s %s, which %s rules out for it", what, v.Machine, v.Origin.Name())
}

type tooManyRestarts struct {
	apps        string
	round, most int
}

func (c tooManyRestarts) words(v *Violation) string {
	return fmt.Sprintf("%s is move %d of %s in round %d, and %s allows %d", v.Instance, c.most+1, c.apps, c.round, v.Origin.Name(), c.most)
}

type tooManyResidents struct {
	apps, label, value  string
	held, most, atStart int
}

func (c tooManyResidents) words(v *Violation) string {
	where := fmt.Sprintf("in %s %s", c.label, c.value)
	if c.value == "" {
		where = "on machines without a " + c.label
	}
	text := fmt.Sprintf("%s has %d instances %s, and %s allows %d", c.apps, c.held, where, v.Origin.Name(), c.most)
	if c.held > c.atStart {
		text += fmt.Sprintf("; the start had %d", c.atStart)
	}
	return text
}

type tooManyMoves struct{ moves, most int }

func (c tooManyMoves) words(v *Violation) string {
	return fmt.Sprintf("the plan has %d moves, and %s allows %d", c.moves, v.Origin.Name(), c.most)
}

type tooManyMachines struct{ used, most int }

func (c tooManyMachines) words(v *Violation) string {
	return fmt.Sprintf("the plan uses %d machines, and %s allows %d", c.used, v.Origin.Name(), c.most)
}

type tooLittleGain struct{ gain, due float64 }

func (c tooLittleGain) words(*Violation) string {
	return fmt.Sprintf("the moves save %.6f, and under move-cost and min-gain they must save %.6f", c.gain, c.due)
}
