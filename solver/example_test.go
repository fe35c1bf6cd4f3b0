package solver_test

import (
	"context"
	"fmt"
	"log"

	"place/policy"
	"place/score"
	"place/solver"
)

func Example() {
	// This reads the folder's policy.toml too, if it has one.
	fleet, rules, err := policy.LoadFolder("../testdata/cases/peaks-at-different-times", "")
	if err != nil {
		log.Fatal(err)
	}
	// A budget in steps repeats exactly. Give a Deadline, or a context with one, to search by the clock.
	found, err := solver.Solve(context.Background(), fleet.Problem, rules, solver.Options{Steps: 100_000, Seed: 1, Threads: 1})
	if err != nil {
		log.Fatal(err)
	}
	result := score.Check(fleet.Problem, rules, found.Plan)
	fmt.Printf("valid: %v, cost: %.2f, no plan below: %.2f\n", result.Valid(), result.Cost.Total(), found.Bound)
	// Output: valid: true, cost: 1.04, no plan below: 1.04
}
