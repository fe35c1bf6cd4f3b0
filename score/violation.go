package score

import (
	"fmt"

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
)

// Violation is one broken rule. Fields that do not apply are empty.
type Violation struct {
	Kind     Kind   `json:"kind"`
	Line     int    `json:"line,omitempty"`
	Machine  string `json:"machine,omitempty"`
	Instance string `json:"instance,omitempty"`
	Task     string `json:"task,omitempty"`
	Resource string `json:"resource,omitempty"`
	Rule     string `json:"rule,omitempty"` // as in the table: A,B,k
	// By is how far the limit is missed: in the resource's unit, in instances or in minutes.
	By      model.Amount `json:"by,omitempty"`
	Message string       `json:"message"`
}

func (v Violation) String() string {
	if v.Line == 0 {
		return v.Message
	}
	return fmt.Sprintf("line %d: %s", v.Line, v.Message)
}

func (r *replay) report(v Violation, format string, args ...any) {
	if r.result.ViolationCount++; r.result.ViolationCount <= MaxViolations {
		v.Message = fmt.Sprintf(format, args...)
		r.result.Violations = append(r.result.Violations, v)
	}
}

func count(n int) model.Amount { return model.Amount(n) * model.One }
