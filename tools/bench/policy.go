package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"place/model"
	"place/policy"
	"place/solver"
	"place/tools/greedy"
	"place/tools/nights"
)

// load reads DIR or DIR:SET.
func load(fleet string) (*model.Problem, model.RuleSet, error) {
	dir, set, _ := strings.Cut(fleet, ":")
	return model.LoadFolder(dir, set)
}

// budgets prints cost against a budget of moves, beside the greedy baseline.
func (r *runner) budgets(ctx context.Context, dir, fleet string, percents []int) error {
	p, rules, err := load(fleet)
	if err != nil {
		return err
	}
	var budgets []int
	for _, percent := range percents {
		budgets = append(budgets, percent*len(p.Instances)/100)
	}
	baseline := greedy.Run(p, rules, budgets)
	fmt.Println("| budget | moves allowed | moves | cost | greedy's moves | greedy's cost |\n|---|---|---|---|---|---|")
	folder, set, _ := strings.Cut(fleet, ":")
	for k, percent := range percents {
		result := record{Fleet: fmt.Sprintf("budget-%d", percent)}
		if err := r.solve(ctx, &result, dir, folder, set, 1, "--max-moves", fmt.Sprint(percent, "%")); err != nil {
			return err
		}
		fmt.Printf("| %d%% | %d | %d | %.2f | %d | %.2f |\n", percent, budgets[k], result.Moves, result.Cost, baseline[k].Moves, baseline[k].Cost)
	}
	return nil
}

// replan solves a fleet, simulates count nights of replanning it, and prints a table. nightly is the time for each night,
// and unbudgeted that for each solve with no limit on moves.
func replan(ctx context.Context, fleet string, count int, nightly, unbudgeted time.Duration) error {
	p, rules, err := load(fleet)
	if err != nil {
		return err
	}
	s, err := nights.New(p, rules, 1)
	if err != nil {
		return err
	}
	fmt.Println("| night | cost before | cost | machines | moves | breaches before | left |\n|---|---|---|---|---|---|---|")
	plan := func(title string, settings policy.Settings, limit time.Duration) (*nights.Night, error) {
		n, err := s.Plan(ctx, settings, solver.Options{Deadline: time.Now().Add(limit), Seed: 1})
		if err == nil {
			fmt.Printf("| %s | %.2f | %.2f | %d | %d | %d | %d |\n", title, n.Before, n.Cost.Total(), n.Cost.Machines, n.Moves, n.BreachesAtStart, n.BreachCount)
		}
		return n, err
	}
	n, err := plan("0, unbudgeted", s.Unbudgeted(), unbudgeted)
	for night := 1; night <= count && err == nil; night++ {
		s.CarryOut(n)
		s.PassDay()
		n, err = plan(fmt.Sprint(night), s.Settings(), nightly)
	}
	if err == nil {
		_, err = plan("the last, unbudgeted", s.Unbudgeted(), unbudgeted)
	}
	if err == nil {
		_, err = plan("and with no ceiling", s.Outages(), unbudgeted)
	}
	return err
}
