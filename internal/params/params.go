// Package params holds the solver's tunables. Default has the values that every fleet gets.
//
// Costs are in the price of a typical machine. A "share" is a part of a budget, and a
// "progress" the part of a run's budget that is spent; both go from 0 to 1.
package params

// Params has one group for each stage.
type Params struct {
	Search       Search
	Construct    Construct
	Repair       Repair
	Bound        Bound
	Anneal       Anneal
	Route        Route
	ListSchedule ListSchedule
	Repack       Repack
	Pattern      Pattern
}

// Default was tuned on the contest's sets and on generated fleets.
func Default() *Params {
	return &Params{defaultSearch, defaultConstruct, defaultRepair, defaultBound, defaultAnneal, defaultRoute, defaultListSchedule, defaultRepack, defaultPattern}
}
