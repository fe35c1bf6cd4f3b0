package params

// Pattern tunes column generation and diving. Work is in nominal nanoseconds, and a cost of 1 is the highest price.
type Pattern struct {
	// Fleets with more sizes or lanes are declined. A pivot takes time in the square of the sizes.
	MaxSizes, MaxLanes int
	// MaxFluidRows is the most types times lanes for which the fluid relaxation gives the first duals.
	MaxFluidRows int
	// ArtificialCost is what the master pays for an instance that no pattern covers.
	ArtificialCost float64
	// Smoothing is the weight of the best duals so far in those that are priced.
	Smoothing float64
	// ColumnsPerRound is the most patterns that one pricing adds.
	ColumnsPerRound int
	// TableWidth is the cells in a row of the knapsack's table, where there are several lanes.
	TableWidth int
	// The knapsack's work for each item starts at FirstWork, and grows to DiveWork in a dive, or else to RootWork.
	FirstWork, DiveWork, RootWork int
	// TightGap is the slack of the first bound below which few patterns can meet it, so that they are enumerated at once.
	TightGap float64
	// An enumeration is given up at so many patterns, or so much work.
	MaxEnumerated, EnumerationWork int
}

var defaultPattern = Pattern{
	MaxSizes: 800, MaxLanes: 64, MaxFluidRows: 512, ArtificialCost: 10, Smoothing: 0.8, ColumnsPerRound: 150, TableWidth: 128,
	FirstWork: 10_000, DiveWork: 160_000, RootWork: 40_000_000, TightGap: 0.05, MaxEnumerated: 20_000, EnumerationWork: 150_000_000,
}
