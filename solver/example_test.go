package solver_test

import (
	"context"
	"fmt"
	"log"

	"place/model"
	"place/score"
	"place/solver"
)

func Example() {
	p, rules, err := model.LoadFolder("../testdata/cases/peaks-at-different-times", "")
	if err != nil {
		log.Fatal(err)
	}
	// A budget in steps repeats exactly. Give a Deadline to search by the clock.
	found, err := solver.Solve(context.Background(), p, rules, solver.Options{Steps: 100_000, Seed: 1, Threads: 1})
	if err != nil {
		log.Fatal(err)
	}
	result := score.Check(p, rules, found.Plan)
	fmt.Printf("valid: %v, cost: %.2f, no plan below: %.2f\n", result.Valid(), result.Cost.Total(), found.Bound)
	// Output: valid: true, cost: 1.04, no plan below: 1.04
}
