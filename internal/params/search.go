package params

import "time"

// Search divides the budget among the stages, and chooses among the strategies.
type Search struct {
	// Grace is how long the search for a first valid plan outlasts an interrupt or a very short deadline.
	Grace time.Duration
	// The time to construct a first migration is the estimate for later passes over the fleet.
	// A hard start would inflate it, so it counts for at most the time to set up LedgersPerSeed ledgers.
	LedgersPerSeed time.Duration

	// RankingFocus is the power of its tightness by which a resource counts when machines are ranked.
	RankingFocus float64

	// RepairShare of the time may go to the start's breaches. They come before cost,
	// but under ceilings that the fleet cannot meet their repair would never end.
	RepairShare float64
	// Under a budget in steps, the repair gets Steps + RepairSteps + RepairStepsPerInstance · instances, on top of the search's.
	RepairSteps, RepairStepsPerInstance int64

	// The bound gets BoundShare of the time, or up to MaxBoundShare to reach a rough guide.
	BoundShare, MaxBoundShare float64
	// Under a budget in steps, it gets one more evaluation for each BoundStepsPerApp · apps steps.
	BoundStepsPerApp int

	// A probe run gets ProbeShare of the placement's budget. There are at most MaxProbes.
	ProbeShare float64
	MaxProbes  int
	// RequiredShare of it finds good machines for the instances that must move, under a min-gain.
	RequiredShare float64
	// A probe past the budget, to make room for the jobs, gets RescueStepsPerInstance · instances steps.
	RescueStepsPerInstance int64

	// A cycle stops paying after max(MinCycleSteps, StepsPerPair · instances · machines) steps.
	// A large fleet never gets there; a small one gets many cycles.
	MinCycleSteps, StepsPerPair int64
	// Patience is how many cycles in a row may find nothing better before the search ends early.
	Patience int
	// TemperatureScales are drawn from for each perturbed cycle. A few coarse instances make steps in cost that the usual temperature never crosses.
	TemperatureScales []float64

	// AssignShare of a placement's budget anneals the target assignment. The rest polishes what routing reached.
	AssignShare float64
	// The time kept for routing is RouteMargin · the last routing's, or RouteSeeds · the first migration's, up to MaxRouteShare of what is left.
	// A target assignment is tried only if that covers the last routing, and MinRouteSeeds first migrations.
	RouteMargin, RouteSeeds, MinRouteSeeds time.Duration
	MaxRouteShare                          float64
	// Routing gets RouteTries + instances + steps / StepsPerRouteTry tries, about as long as the annealing took.
	RouteTries, StepsPerRouteTry int64
	// RouteAttempts is how often in a row Migrate may start over without bringing more instances to their targets.
	RouteAttempts int

	// Under max-moves, a target assignment needs a budget of AssignMovesPerInstance · instances,
	// and of AssignMovesPerDisplaced · the instances on the machines that it would close.
	AssignMovesPerInstance, AssignMovesPerDisplaced float64
	// It may use AssignBudgetShare of max-moves, which leaves the rest for parking, and move MaxAssignedShare
	// of the instances, unless it displaces more. Its machines are not matched to the start's, so many moves are hard to route.
	AssignBudgetShare, MaxAssignedShare float64

	// The jobs get MaxJobShare · pieces / (pieces + instances) of a cycle.
	MaxJobShare float64
	// Before it is repacked, a list schedule is tuned for up to MaxPasses, in up to PassShare of the jobs' budget.
	MaxPasses int64
	PassShare float64
	// StepsPerBatch is what a pass counts for under a budget in steps.
	StepsPerBatch int64
}

var defaultSearch = Search{
	Grace: 3 * time.Second, LedgersPerSeed: 10, RankingFocus: 4,
	RepairShare: 0.8, RepairSteps: 10_000_000, RepairStepsPerInstance: 1000,
	BoundShare: 0.06, MaxBoundShare: 0.25, BoundStepsPerApp: 40,
	ProbeShare: 0.1, MaxProbes: 10, RequiredShare: 0.1, RescueStepsPerInstance: 200,
	MinCycleSteps: 100_000, StepsPerPair: 2000, Patience: 60, TemperatureScales: []float64{1, 1, 4, 40},
	AssignShare: 0.97,
	RouteMargin: 3, RouteSeeds: 8, MinRouteSeeds: 3, MaxRouteShare: 0.3, RouteTries: 1000, StepsPerRouteTry: 256, RouteAttempts: 32,
	AssignMovesPerInstance: 0.15, AssignMovesPerDisplaced: 1.5, AssignBudgetShare: 0.93, MaxAssignedShare: 0.6,
	MaxJobShare: 0.55, MaxPasses: 40, PassShare: 0.05, StepsPerBatch: 32,
}
