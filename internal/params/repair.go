package params

// Repair tunes the search through invalid states. Its penalties are in the price of a typical machine.
type Repair struct {
	// The least weight of an overload is OverloadWeight for a whole mean machine. Any overload counts as Flat of a machine
	// more than it is. On a curve, both are divided by the square root of its points, since neighbouring points overload together.
	OverloadWeight, Flat float64
	// CountWeight is the least weight of an instance too many: under a rule, in a cell of a limit, or in the budget of moves.
	CountWeight float32
	// At a local minimum a weight becomes Growth · weight + Increment · least. After FadeEvery minima
	// it keeps Fade of what it has above its least. All are halved if one passes MaxWeight · least.
	Growth, Increment, Fade, MaxWeight float32
	FadeEvery                          int
	// Each move pays FreeMovePenalty, which only breaks ties, or LimitedMovePenalty in a move-limited search.
	FreeMovePenalty, LimitedMovePenalty float32
	// RequiredExcessWeight is that of the excess cost where the aim is a valid plan or fewer breaches. It only breaks ties.
	RequiredExcessWeight float32
	// MinGain is the least gain that is not rounding.
	MinGain float32
	// An instance that has moved rests for a random number of iterations, so that its machine must give up others. The most is drawn from
	// MaxRests after each RedrawRestEvery iterations: short rests suit machines with few movable instances, and long ones full packings.
	MaxRests        []int
	RedrawRestEvery int64

	// An iteration first tries to shift up to Shifts instances, each to one of up to MaxShiftPartners machines.
	Shifts, MaxShiftPartners int
	// If that fails it meets MinPartners machines, and up to MaxPartners while it has found no gain.
	MinPartners, MaxPartners int
	// A machine offers up to Tables · 16 bundles. In a sample, one in SeveralOneIn has from 3 to MaxSeveral apps, or many instances of one.
	Tables, SeveralOneIn, MaxSeveral int
	// CacheBytes bounds each thread's bundles.
	CacheBytes int
	// An iteration tries other routes for up to Reroutes instances, and draws up to MovedDraws to find one that could return home.
	Reroutes, MovedDraws int
	// An instance that must be placed meets at least InsertPartners machines, the last Receivers first. BestFit of their room counts as overload.
	InsertPartners, Receivers int
	BestFit                   float32

	// An attempt at a goal first gets FirstGoalPatience iterations, and each failure in its class multiplies that by PatienceGrowth.
	FirstGoalPatience int64
	PatienceGrowth    float64
	// An attempt to save a move gets MovePatience, and as much again for each failure in a row.
	MovePatience int64
	// A run ends after MaxFailures attempts in a row that more patience would not help.
	MaxFailures int

	// Goals are ranked again after one for each MachinesPerGoal machines in use.
	MachinesPerGoal int
	// A ranking draws MinExchangeDraws + machines exchanges, up to MaxExchangeDraws, each of up to MaxExchangeSize machines.
	// One to close is the poorest of up to MaxTournament.
	MinExchangeDraws, MaxExchangeDraws, MaxExchangeSize, MaxTournament int
	// The machine to open is the best of its size, but for one draw in OtherSpareOneIn.
	OtherSpareOneIn int
	// The moves that a goal will take are estimated from the best of RecentAttempts.
	RecentAttempts int
	// LoadEffort weighs a machine's load against its moves, so that light machines are closed first.
	LoadEffort float64
	// Each failure to close a machine raises the effort that it is ranked by, and the moves that it may take, by the share FailureEffort.
	FailureEffort float64
	// The duals that rank the goals are fitted on DualSample of them, in FirstDualSteps and at each later ranking
	// in LaterDualSteps. A step multiplies one by up to exp(DualStep). The largest is 1, and none is below MinDual.
	DualSample, FirstDualSteps, LaterDualSteps int
	DualStep, MinDual                          float64
	// A thread needs MinMachinesPerWorker machines in use. With several, the machines are dealt Epochs times.
	MinMachinesPerWorker, Epochs int

	// BreachShares are what an attempt may leave of a breach, in the order in which they are tried.
	BreachShares []float64
	// BreachGrade is the step, as a share of a machine, to which breaches are rounded up for sorting.
	// Within a grade, the machines with the highest excess cost come first.
	BreachGrade float64
	// An attempt gets FirstBreachPatience iterations beyond the size of its breach, and more after a pass in vain, up to MaxBreachPatience.
	FirstBreachPatience, MaxBreachPatience int64
	// Mending ends once it has brought nothing for BreachStallShare of its earlier steps, or for MinBreachStall.
	BreachStallShare float64
	MinBreachStall   int64
}

var defaultRepair = Repair{
	OverloadWeight: 10, Flat: 0.02, CountWeight: 0.5,
	Growth: 1.3, Increment: 0.2, Fade: 0.95, MaxWeight: 1e4, FadeEvery: 8,
	FreeMovePenalty: 0.002, LimitedMovePenalty: 0.1, MinGain: 1e-5, MaxRests: []int{2, 6, 16}, RedrawRestEvery: 500,
	RequiredExcessWeight: 0.01, Shifts: 2, MaxShiftPartners: 512, MinPartners: 24, MaxPartners: 128, Tables: 4, SeveralOneIn: 4, MaxSeveral: 6, CacheBytes: 64 << 20,
	Reroutes: 3, MovedDraws: 32, InsertPartners: 48, Receivers: 16, BestFit: 1e-4,
	FirstGoalPatience: 4, MovePatience: 50, PatienceGrowth: 1.5, MaxFailures: 20,
	MachinesPerGoal: 100, MinExchangeDraws: 16, MaxExchangeDraws: 1000, MaxExchangeSize: 12, MaxTournament: 8, OtherSpareOneIn: 4, RecentAttempts: 4,
	LoadEffort: 0.02, FailureEffort: 0.3, DualSample: 400, FirstDualSteps: 40, LaterDualSteps: 3, DualStep: 0.5, MinDual: 0.02,
	MinMachinesPerWorker: 250, Epochs: 12,
	BreachShares: []float64{0, 0.5, 0.999999}, BreachGrade: 0.101,
	FirstBreachPatience: 5, MaxBreachPatience: 20_000, BreachStallShare: 0.1, MinBreachStall: 5_000_000,
}
