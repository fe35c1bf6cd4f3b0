package params

import "time"

// ListSchedule tunes the jobs' first schedule.
type ListSchedule struct {
	// Yield is the share of the available room that tasks are expected to fill.
	Yield float64
	// HeadStart is the priority, in days, of a task whose piece fills a large machine.
	// More gives large tasks the deep valleys; less keeps to the critical path.
	HeadStart float64
	// MaxRaises is how often a first guess at the supply that proves far too low is raised by half.
	// If there is still no schedule, FallbackPasses seek one at any cost.
	MaxRaises, FallbackPasses int
	// The pattern search on the supply halves its step from FirstStep to LastStep of the jobs' mean load.
	FirstStep, LastStep float64
	// A task at its latest start first samples about max(MinCandidates, CandidatesPerPiece · pieces) hosts. More find cheaper room, more slowly.
	MinCandidates, CandidatesPerPiece int

	Repair JobRepair
}

var defaultListSchedule = ListSchedule{
	Yield: 0.95, HeadStart: 3, MaxRaises: 3, FallbackPasses: 12, FirstStep: 1.0 / 16, LastStep: 1.0 / 512, MinCandidates: 1024, CandidatesPerPiece: 4,
	Repair: JobRepair{
		MaxPieces: 2_000_000, WorkPerStep: 8, MinSteps: 100_000, Share: 0.1, Patience: 4, ResumeRatio: 4,
		Flat: 0.02, RaiseFactor: 1.2, RaiseStep: 0.2, MaxWeight: 1e6, Fade: 0.85, MinWeight: 1.1, RaisesPerFade: 3,
		FirstHosts: 32, Candidates: 6, Hosts: 2, Swaps: 10, PiecesPerSwap: 4, SameHost: 0.12, RankReach: 0.2, Tournament: 4, RuinMore: 0.8,
	},
}

// JobRepair tunes the search for a valid schedule where the list schedule finds none.
type JobRepair struct {
	// MaxPieces bounds the memory, at about 50 bytes each.
	MaxPieces int
	// Reading WorkPerStep segments of a host's day takes about as long as one of the annealer's steps.
	WorkPerStep int64
	// Another placement may be the remedy, so each first gets MinSteps, and goes on for at most Share of the budget that is left.
	MinSteps int64
	Share    float64
	// That ends sooner when its work is Patience times what it was when the violation last fell by half.
	Patience int64
	// While there is no plan, the closest repair gets ResumeRatio times the steps of each new one. Short repairs alone never finish a hard schedule.
	ResumeRatio int64

	// Flat is added to every overload, as a share of a host's mean room. It favours a few large overloads over many small ones.
	Flat float64
	// A violation that no move lowers gets the weight min(RaiseFactor · weight + RaiseStep, MaxWeight). Sums alone rise too slowly to dislodge large pieces.
	RaiseFactor, RaiseStep, MaxWeight float32
	// After RaisesPerFade · hosts raises, the part of each weight above 1 is multiplied by Fade.
	// A weight below MinWeight becomes 1, so that its segment can join its neighbours.
	Fade, MinWeight float32
	RaisesPerFade   int

	// A piece that the list schedule left out starts on the best of FirstHosts hosts.
	FirstHosts int
	// A step tries up to Candidates of a violation's pieces, each on Hosts other hosts and in Swaps swaps.
	// A small problem gets one swap for each PiecesPerSwap pieces, since more would draw the same partners again.
	Candidates, Hosts, Swaps, PiecesPerSwap int
	// With the chance SameHost, a swap's partner is from the same host. Otherwise it is the most similar of Tournament
	// pieces whose rank by area is within RankReach · pieces. A neighbour gets as many draws.
	SameHost, RankReach float64
	Tournament          int
	// With the chance RuinMore, again and again, a swap takes one more neighbour along. That trades one large piece for several small ones.
	RuinMore float64
}

// Repack tunes the ruin and recreate of the jobs' pieces.
type Repack struct {
	// The temperature falls geometrically from Hot to Cold, in units of a mean piece's value.
	Hot, Cold float64
	// Epochs is how often the values and windows change. More track the hosts better, but synchronize the workers more often.
	Epochs float64
	// MinMoves is the fewest that are worth loading a host's day. A host that is due fewer is visited less often.
	MinMoves int
	// IdlePieces is added to a host's pieces when moves are shared out, so that an empty one can fill.
	IdlePieces int
	// MinHostsPerWorker is the fewest that are worth a thread.
	MinHostsPerWorker int
	// A move takes about as long as StepsPerMove of the annealer's steps. More than MaxMovesPerPiece gain little.
	StepsPerMove, MaxMovesPerPiece int64
	// FinishRatio is the time that building the final schedule takes, as a multiple of the time to set up the run.
	FinishRatio time.Duration
	// SizesPerDoubling is the resolution at which tasks are grouped by CPU. More fit holes better, and take longer to search.
	SizesPerDoubling float64

	// Tournament is how many random pieces are compared for removal. The one with the most room beside it goes.
	Tournament int
	// With the chance RuinMore one more piece is removed: the nearest of Neighbours pieces.
	RuinMore   float32
	Neighbours int
	// Reach is how many minutes beyond the hole are refilled too.
	Reach int32
	// With the chance Blanks / (pieces + Blanks), a move removes nothing and fills anywhere in the day.
	Blanks int

	// The chances of first putting the removed piece back a little earlier or later, of skipping
	// a size, and of leaving part of a hole for another piece. All diversify the refills.
	ShiftFirst, SkipSize, LeavePart float32
	// MaxOvershootScale is the largest random factor on how far a piece may go into the room that costs more than it is worth.
	MaxOvershootScale float32
	// Anchors random minutes of a hole are compared for the most room, and TasksCompared tasks of a size for the most value.
	Anchors, TasksCompared int
	// A hole that is at least Ample minutes longer than every task of a size is always left partly for other pieces.
	Ample int

	// The pool should hold PoolShare · count + PoolBase pieces of each task. A fuller one offers the hosts more choice.
	PoolShare, PoolBase float64
	// From the progress DrainFrom to DrainUntil, that falls to LastPool of its size. Emptying the pool further costs more than inserting the leftovers.
	DrainFrom, DrainUntil, LastPool float64
	// The step sizes of a task's value, at the start and the end of the run, and of the common price level. Larger ones oscillate.
	FirstRate, LastRate, LevelRate float64
	// MaxValue caps a task's value at this multiple of price · area, or it would grow without bound if the task fits nowhere.
	MaxValue float64
	// The gains with which spare hosts open: for surplus in the pool, and for the mean profit of open ones of the same kind.
	SurplusRate, ProfitRate float64

	Leftovers Leftovers
}

// Leftovers tunes the insertion of what the pool holds at the end.
type Leftovers struct {
	// A round compares MinHosts to MaxHosts hosts, for at least PiecesPerRound pieces.
	// A fuller pool gets fewer hosts, so that insertion takes about as long as a list schedule.
	MinHosts, MaxHosts, PiecesPerRound int
	// It takes the hosts of least marginal cost from a random sample that is Shortlist times as large.
	Shortlist int
	// StartsTried is about how many starts are priced in a piece's window.
	StartsTried int32
	// After Patience rounds in a row without room for a piece, or after Grace, the list schedule stands.
	Patience int
	Grace    time.Duration
}

var defaultRepack = Repack{
	Hot: 0.04, Cold: 0.005, Epochs: 200, MinMoves: 16, IdlePieces: 8, MinHostsPerWorker: 16,
	StepsPerMove: 32, MaxMovesPerPiece: 3000, FinishRatio: 16, SizesPerDoubling: 4,
	Tournament: 3, RuinMore: 0.5, Neighbours: 16, Reach: 5, Blanks: 4,
	ShiftFirst: 0.2, SkipSize: 0.15, LeavePart: 0.3, MaxOvershootScale: 2, Anchors: 3, TasksCompared: 6, Ample: 8,
	PoolShare: 0.03, PoolBase: 0.05, DrainFrom: 0.5, DrainUntil: 0.95, LastPool: 0.3,
	FirstRate: 0.02, LastRate: 0.005, LevelRate: 0.03, MaxValue: 1.6, SurplusRate: 0.04, ProfitRate: 0.02,
	Leftovers: Leftovers{MinHosts: 4, MaxHosts: 64, PiecesPerRound: 16, Shortlist: 4, StartsTried: 32, Patience: 64, Grace: 3 * time.Second},
}
