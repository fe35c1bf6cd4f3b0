package score

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"place/model"
)

// Kind is which rule a plan breaks.
type Kind string

// The kinds of violation.
const (
	BadLine      Kind = "bad_line"     // neither a move nor a batch
	Round        Kind = "round"        // no such round, or a second move in one
	Capacity     Kind = "capacity"     // a machine has too little of a resource
	Interference Kind = "interference" // a machine breaks a rule between apps
	Unplaced     Kind = "unplaced"     // an instance ends on no machine
	Batch        Kind = "batch"        // empty, or outside the day
	TaskCount    Kind = "task_count"   // a task's batches do not add up to its count
	Precedence   Kind = "precedence"   // a batch starts before a predecessor has ended
	Malformed    Kind = "malformed"    // a problem or plan that was built in memory makes no sense

	// These are the policy's.
	MaxMoves    Kind = "max_moves"    // more moves than the budget
	PerRound    Kind = "per_round"    // too many of some apps' instances move in one round
	Pinned      Kind = "pinned"       // a pinned instance moves
	Unavailable Kind = "unavailable"  // a machine takes or keeps what its status forbids
	Label       Kind = "label"        // an instance is on a machine that is ruled out for it, as by a label
	Spread      Kind = "spread"       // too many of some apps' instances share a value of a label
	Ceiling     Kind = "ceiling"      // a machine uses more of a resource than its ceiling
	MaxMachines Kind = "max_machines" // too many are in use
	Gain        Kind = "gain"         // the moves save too little
)

// EligibilityKind is the kind of violation that breaking a rule is.
func EligibilityKind(rule *model.Eligibility) Kind {
	switch {
	case rule.Everything:
		return Unavailable
	case rule.IsPin():
		return Pinned
	}
	return Label
}

// Violation is one broken rule. Fields that do not apply are empty.
type Violation struct {
	Kind     Kind   `json:"kind"`
	Line     int    `json:"line,omitempty"`
	Machine  string `json:"machine,omitempty"`
	Instance string `json:"instance,omitempty"`
	App      string `json:"app,omitempty"`
	Task     string `json:"task,omitempty"`
	Resource string `json:"resource,omitempty"`
	Rule     string `json:"rule,omitempty"` // as in the table: A,B,k
	// Slot and Minute say when a load is worst, if it varies. Both count from 0.
	Slot   *int `json:"slot,omitempty"`
	Minute *int `json:"minute,omitempty"`
	// By is how far the limit is missed: in the resource's unit, in instances or in minutes.
	By model.Amount `json:"by,omitempty"`
	// Origin is where the policy sets the limit.
	Origin  model.Origin `json:"policy,omitzero"`
	Message string       `json:"message"`

	phase phase
	cause cause
}

// phase is the point of the plan at which a rule is broken.
type phase uint8

const (
	atTheEnd phase = iota
	atTheStart
	onArrival // of the violation's Instance
	ifStaying // the same, for an arrival that stands for staying
	inBatch   // while the violation's Task runs
)

func (v Violation) String() string {
	if v.Line == 0 {
		return v.Message
	}
	return fmt.Sprintf("line %d: %s", v.Line, v.Message)
}

// AsStaying words the violation of a move back home as one of staying there.
func (v Violation) AsStaying() Violation {
	if v.phase == onArrival {
		v.phase = ifStaying
	}
	return v.worded()
}

func (v Violation) at(minute int, p *model.Problem) Violation {
	v.Slot, v.Minute = new(minute/p.SlotMinutes), &minute
	return v
}

// MaxViolations is how many a Result describes. The rest are only counted.
const MaxViolations = 50

// findings counts violations, and keeps those on the earliest lines.
type findings struct {
	kept  []Violation
	total int
}

func (f *findings) report(v Violation, c cause) {
	v.cause = c
	f.merge(findings{[]Violation{v}, 1})
}

func (f *findings) merge(other findings) {
	f.total += other.total
	f.kept = append(f.kept, other.kept...)
	if len(f.kept) > 10*MaxViolations {
		f.keepFirst()
	}
}

// keepFirst puts those without a line, which are about the end state, last.
func (f *findings) keepFirst() {
	slices.SortStableFunc(f.kept, func(a, b Violation) int {
		return cmp.Compare(cmp.Or(a.Line, math.MaxInt), cmp.Or(b.Line, math.MaxInt))
	})
	f.kept = f.kept[:min(len(f.kept), MaxViolations)]
}

// first words the violations that a Result lists. end is what to call the end state.
func (f *findings) first(end phase) []Violation {
	f.keepFirst()
	for k, v := range f.kept {
		v.phase = cmp.Or(v.phase, end)
		f.kept[k] = v.worded()
	}
	return f.kept
}

func count(n int) model.Amount { return model.Amount(n) * model.One }
