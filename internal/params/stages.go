package params

// Construct tunes first fit.
type Construct struct {
	// ParkTries is higher than the annealer's: a move that must happen is worth the search.
	ParkTries int
	// LookBacks is how often in all first fit may try machines that it has passed before.
	LookBacks int
}

var defaultConstruct = Construct{ParkTries: 64, LookBacks: 2_000_000}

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
