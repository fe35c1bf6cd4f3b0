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

	// An attempt at a first migration gets FirstSteps + FirstStepsPerInstance · the instances that first fit has left, and each later one
	// FirstGrowth times the last. Up to MaxRacers run at once.
	FirstSteps, FirstStepsPerInstance int64
	FirstGrowth                       float64
	MaxRacers                         int
	// After each failure, patterns get ProofShare of its steps to prove that no packing exists.
	ProofShare float64
	// BreachShare of the time may go to the start's breaches. They come before cost,
	// but under ceilings that the fleet cannot meet their repair would never end.
	BreachShare float64
	// Under a budget in steps, the first migration and the breaches each get Steps + RequiredSteps + RequiredStepsPerInstance · instances, on top of the search's.
	RequiredSteps, RequiredStepsPerInstance int64

	// The bound gets BoundShare of the time, or up to MaxBoundShare to reach a rough guide.
	BoundShare, MaxBoundShare float64
	// Under a budget in steps, it gets one more evaluation for each BoundStepsPerApp · apps steps.
	BoundStepsPerApp int

	// A fleet is capacity-bound if the machines that the guide wants stay below CapacityBoundBelow of the CPU target.
	CapacityBoundBelow float64
	// The repair search gets TightShare of a placement's budget on such a fleet, and BriefShare on any other that has prices.
	TightShare, BriefShare float64
	// PolishShare of the repair search's budget is kept to anneal what it has changed.
	PolishShare float64
	// An attempt gets up to PatiencePerInstance · instances iterations on a capacity-bound fleet, and up to BriefPatience on any other.
	PatiencePerInstance, BriefPatience int64
	// The first slice of the pack stage is FirstPackShare of its budget, and each later one twice that share of what is left.
	FirstPackShare float64
	// Column generation gets PatternRatio times as much, or LimitedPatternRatio where its packings may be out of reach. It
	// waits while each slice saves more than QuickGain of the cost, and more than that is left to save.
	PatternRatio, LimitedPatternRatio, QuickGain float64
	// A fleet of up to SmallFleet instances is always consolidated from the seed, since that takes no time and few moves.
	SmallFleet int
	// With a slope, that needs a probe of MinPackSteps · instances steps. One attempt could overrun a smaller one, and leave the annealer none.
	MinPackSteps int64
	// FewerMovesShare is kept back on a capacity-bound fleet, to reduce the moves.
	FewerMovesShare float64
	// That takes no longer than the search before it, or MinFewerMovesTime, or MinFewerMovesSteps.
	MinFewerMovesTime  time.Duration
	MinFewerMovesSteps int64
	// For RepeatShare of that it repeats the consolidation, with FirstMoveCut fewer moves, and after each failure with half that cut, down to LastMoveCut.
	RepeatShare, FirstMoveCut, LastMoveCut float64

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
	// The repair search then gets LeftoverSteps for each instance that is left, if those are at most MaxUnrouted of all, or one.
	LeftoverSteps int64
	MaxUnrouted   float64
	// That is limited to LeftoverShare of the budget, or to AdoptShare where it mends a packing by patterns, which often fails.
	LeftoverShare, AdoptShare float64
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
	FirstSteps: 500_000, FirstStepsPerInstance: 20_000, FirstGrowth: 1.3, MaxRacers: 4, ProofShare: 0.25,
	CapacityBoundBelow: 0.9, TightShare: 0.7, BriefShare: 0.05, PolishShare: 0.15,
	PatiencePerInstance: 5000, BriefPatience: 500, FirstPackShare: 0.08, PatternRatio: 3, LimitedPatternRatio: 0.3, QuickGain: 0.03,
	SmallFleet: 2000, MinPackSteps: 100,
	FewerMovesShare: 0.1, MinFewerMovesTime: 200 * time.Millisecond, MinFewerMovesSteps: 2_000_000, RepeatShare: 0.3, FirstMoveCut: 0.2, LastMoveCut: 0.01,
	BreachShare: 0.8, RequiredSteps: 10_000_000, RequiredStepsPerInstance: 1000,
	BoundShare: 0.06, MaxBoundShare: 0.25, BoundStepsPerApp: 40,
	ProbeShare: 0.1, MaxProbes: 10, RequiredShare: 0.1, RescueStepsPerInstance: 200,
	MinCycleSteps: 100_000, StepsPerPair: 2000, Patience: 60, TemperatureScales: []float64{1, 1, 4, 40},
	AssignShare: 0.97,
	RouteMargin: 3, RouteSeeds: 8, MinRouteSeeds: 3, MaxRouteShare: 0.3, RouteTries: 1000, StepsPerRouteTry: 256, RouteAttempts: 32,
	LeftoverSteps: 1_000_000, MaxUnrouted: 0.005, LeftoverShare: 0.5, AdoptShare: 0.1,
	AssignMovesPerInstance: 0.15, AssignMovesPerDisplaced: 1.5, AssignBudgetShare: 0.93, MaxAssignedShare: 0.6,
	MaxJobShare: 0.55, MaxPasses: 40, PassShare: 0.05, StepsPerBatch: 32,
}
