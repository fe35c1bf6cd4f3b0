package dispatch

import (
	"fmt"
	"slices"
	"strings"
)

// Method is how a scheduler chooses workers. Each improves on the one before.
type Method int

// The methods.
const (
	Random       Method = iota // each task goes to any worker
	PerTask                    // to the least loaded of d
	Batch                      // m tasks go to the least loaded of d·m
	LateBinding                // d·m workers get reservations, and the first to ask get the tasks
	Cancellation               // and the other reservations are cancelled
	Sticky                     // and one that got a task keeps its place, to ask again
)

// MethodNames is indexed by Method.
var MethodNames = []string{"random", "per-task", "batch", "late-binding", "cancellation", "sticky"}

func (m Method) String() string { return MethodNames[m] }

// MethodNamed is the inverse of String.
func MethodNamed(name string) (Method, error) {
	if k := slices.Index(MethodNames, name); k >= 0 {
		return Method(k), nil
	}
	return 0, fmt.Errorf("there is no method %q: choose from %s", name, strings.Join(MethodNames, ", "))
}
