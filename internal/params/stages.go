package params

// Construct tunes the first valid migration, and the repair of the start's breaches.
type Construct struct {
	// Attempts is how many restarts in a row may bring no improvement.
	Attempts int
	// An attempt ends after Patience + PatiencePerInstance · instances evictions in which the
	// queue reaches no new minimum. More find tighter packings; fewer give up sooner.
	Patience, PatiencePerInstance int
	// While the queue is not shrinking, one in OutOfTurn instances is drawn from it at random,
	// so that two which evict each other cannot hold up the rest.
	OutOfTurn int
	// ParkTries is higher than the annealer's: a move that must happen is worth the search.
	ParkTries int
	// ShortScan is the fleet size up to which failed scans are not cached: rescanning is cheap, and varies the result.
	ShortScan int
	// EvictChoices is how many machines are compared for an eviction. More evict fewer instances, at more time for each.
	EvictChoices int
	// SwapPartners is how many machines are tried for a swap that repairs a breach. Each trial counts as StepsPerSwap shifts.
	SwapPartners int
	StepsPerSwap int64
	// Grade is the step, as a share of a machine, to which breaches are rounded up for sorting.
	// Within a grade, the machines with the highest excess cost are repaired first.
	Grade float64
}

var defaultConstruct = Construct{
	Attempts: 24, Patience: 2000, PatiencePerInstance: 2, OutOfTurn: 3, ParkTries: 64, ShortScan: 100,
	EvictChoices: 24, SwapPartners: 32, StepsPerSwap: 5, Grade: 0.101,
}

// Route tunes the migration to a given end state.
type Route struct {
	// An instance without a route first tries to swap targets with SwapTries others of its app, and ParkTries machines to park on.
	SwapTries, ParkTries int
	// For every ParkAfter of its conflict weight, it also considers displacing others from one machine to park on. Parking adds a move.
	ParkAfter int
	// Routing gives up after Patience + PatiencePerInstance · instances tries in which the queue reaches no new minimum.
	Patience, PatiencePerInstance int
	// HomesConsidered is how many of an app's homes are candidates for one machine's contents. More keep more instances at home.
	HomesConsidered int
	// A match scores the size of the instances kept home − Crowding · fullness at the end · fullness at the start,
	// because full contents on a machine that starts full leave no room to migrate.
	Crowding float64
}

var defaultRoute = Route{SwapTries: 4, ParkTries: 8, ParkAfter: 4, Patience: 1000, PatiencePerInstance: 4, HomesConsidered: 64, Crowding: 1}
