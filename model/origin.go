package model

import (
	"cmp"
	"fmt"
)

// Origin is where a rule comes from, for messages. File and Line are empty if it is not from a file.
type Origin struct {
	Key  string `json:"key"` // of the policy
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

// Position is file:line, or empty.
func (o Origin) Position() string {
	if o.Line == 0 {
		return o.File
	}
	return fmt.Sprintf("%s:%d", o.File, o.Line)
}

// Name is what a message calls the rule.
func (o Origin) Name() string { return cmp.Or(o.Key, "the policy") }
