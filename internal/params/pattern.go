package params

// Pattern tunes column generation and diving. Work is in nominal nanoseconds, and a cost of 1 is the highest price.
type Pattern struct {
	// Fleets with more sizes or lanes are declined. A pivot takes time in the square of the sizes.
	MaxSizes, MaxLanes             int
	ArtificialCost                 float64
	Smoothing                      float64
	ColumnsPerRound                int
	TableWidth                     int
	FirstWork, DiveWork, RootWork  int
	TightGap                       float64
	MaxEnumerated, EnumerationWork int
}

var defaultPattern = Pattern{
	MaxSizes: 800, MaxLanes: 64, ArtificialCost: 10, Smoothing: 0.8, ColumnsPerRound: 150, TableWidth: 128,
	FirstWork: 10_000, DiveWork: 160_000, RootWork: 40_000_000, TightGap: 0.05, MaxEnumerated: 20_000, EnumerationWork: 150_000_000,
}
