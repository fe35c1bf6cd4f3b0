package params

// Anneal tunes the annealer.
type Anneal struct {
	Cooling     Cooling
	Epochs      Epochs
	Opening     Opening
	MovePenalty MovePenalty
	Operators   Operators

	// The guidance penalty is GuidanceWeight · regret at first. It fades to 0 by the
	// progress GuidanceUntil, because the guide knows nothing of whole instances.
	GuidanceWeight, GuidanceUntil float64
	// UsefulDepth is the free CPU below the target, in typical tasks, from which there is no fragmentation penalty.
	UsefulDepth float64
	// A sequence may commit its rounds and start new ones. That frees all routes, but adds about a move for every instance.
	// So it is done at most once in each CommitEvery of progress, and only if over CommitAbove trades find no route for each one made.
	CommitEvery, CommitAbove float64
}

// Cooling is the temperature's schedule. It falls geometrically.
type Cooling struct {
	// Hot and Cold are its ends. Hotter explores more and settles less.
	Hot, Cold float64
	// RoutedScale cools a run that routes every move, because each random move takes up room in the rounds.
	RoutedScale float64
	// A warm start begins at WarmScale · max(move penalty, MinWarmPenalty), up to MaxWarm, and ends at no more than WarmCooling of that.
	// Any hotter, and random moves that save nothing would use up the budget of moves.
	WarmScale, MinWarmPenalty, MaxWarm, WarmCooling float64
	// PolishFrom is the progress at which a polishing run enters the schedule.
	PolishFrom float64
}

// Epochs divides a run among the threads.
type Epochs struct {
	// An epoch has max(MinSteps, StepsPerMachine · machines) steps. Longer ones wait less at the barrier, and mix the machines less.
	MinSteps, StepsPerMachine int
	// MinCount gives a short run enough steps of temperature.
	MinCount int64
	// MinMachinesPerWorker is the fewest among which a worker finds enough trades and parking.
	MinMachinesPerWorker int
	// BlockSize is how many machines trade among themselves for a while. Few stay in the cache; many give each more partners.
	BlockSize int
	// Under a move penalty, the machines that have received instances get a further epoch of ReceiverSteps
	// times the steps, while they are less than MaxReceivers of all.
	ReceiverSteps, MaxReceivers float64
	// That needs epochs of MinRetargetSteps · machines. A shorter run is better spent on the choice of moves.
	MinRetargetSteps int
}

// Opening revises which machines are open.
type Opening struct {
	// These are all progress. Before ReviseFrom no machine has had time to empty, and before GrowFrom the guide
	// knows better than the loads. From SettleFrom on, every move pays the fixed cost of the machines that it opens.
	ReviseEvery, ReviseFrom, GrowFrom, SettleFrom float64
	// WarmSettleFrom is a warm start's SettleFrom. Tentative machines disturb which moves are made, so it needs longer to settle.
	WarmSettleFrom float64
	// GrowRate is the largest part of the open machines that one revision adds. More settles sooner, and overshoots.
	GrowRate float64
	// Closed machines count as stuck if StuckAbove of their instances are still there after a revision. Up to FewStuck of the open ones do not hold up growth.
	StuckAbove, FewStuck float64
	// In a warm start, each revision tentatively closes at least CloseRate of the machines in use, and up to
	// the progress OpenUntil tentatively opens up to OpenRate as many. More settle sooner, and disturb more.
	CloseRate, OpenRate, OpenUntil float64
	// Those that the run has opened are closed tentatively at no more than CloseFreshRate, since a trial often closes one that pays.
	CloseFreshRate float64
	// TrialOpenRate as many more are opened tentatively although the estimate is against them.
	TrialOpenRate float64
	// PerturbOneIn is how seldom a perturbed warm start opens or closes a machine against the estimates.
	PerturbOneIn int
	// MaxOffers is how often a warm start opens cheaper machines for one that will not empty.
	MaxOffers int
	// An instance gains DrainScale · (DrainBase + its share of a machine) by leaving a closed one. That outweighs any usual excess.
	DrainScale float64
	DrainBase  float32
	// SampleSize is how many open machines the estimate of an opening's gain looks at.
	SampleSize int
}

// MovePenalty steers the penalty on each move.
type MovePenalty struct {
	// Min only breaks ties. First, in mean costs of a machine, is so high that few moves pay it.
	Min, First float64
	// The plan grows to max-moves by the progress RampUntil. A longer ramp chooses better, and leaves less time to settle.
	RampUntil float64
	// Slack of max-moves is kept free until the run settles, so that a better move can come in before a worse one leaves.
	Slack float64
	// In an epoch, the penalty's logarithm changes by (DistanceGain · (moves − aim) + GrowthGain · moves added) / aim, at most by MaxStep.
	DistanceGain, GrowthGain, MaxStep float64
	// Without max-moves, room in the rounds is what is scarce. The penalty then stays
	// above a floor that falls from FirstFloor to Min, so that the room goes to the better moves.
	FirstFloor float64
	// It falls by at most a factor e in StepsPerFall · machines steps, or a short run would take poor moves before it has seen the good ones.
	StepsPerFall int
}

// Operators tunes the neighbourhoods.
type Operators struct {
	// Tries is how many of a batch's best trials are offered to the ledger before the batch is given up.
	Tries int
	// PairVisits is how many random pairs a block visits for each of its machines.
	PairVisits int
	// On every AdvanceEvery-th of those, an instance leaves home earlier if it can. That undoes the drift to late rounds.
	AdvanceEvery int
	// DrainVisits is how many open machines each closed one meets. Its last instances fit on few.
	DrainVisits int
	// Above a move penalty of SimilarPenalty, similar bundles are swapped less often: those swaps gain little for their moves.
	SimilarPenalty float32
	// These sizes are in mean instances. SizeNoise blurs the order of the bundles, so that less equal ones meet.
	// A bundle is a candidate with the chance (size + EmptySize) / SmallSize: small ones are many, and change little.
	SizeNoise, EmptySize, SmallSize float32
	// A slot counts in an app's size with the weight (load / peak load)^PeakFocus, because excess is paid in the busy slots.
	PeakFocus float64
}

var defaultAnneal = Anneal{
	Cooling: Cooling{Hot: 0.012, Cold: 0.0002, RoutedScale: 1.0 / 3, WarmScale: 0.15, MinWarmPenalty: 0.002, MaxWarm: 0.04, WarmCooling: 0.1, PolishFrom: 0.95},
	Epochs:  Epochs{MinSteps: 250_000, StepsPerMachine: 400, MinCount: 200, MinMachinesPerWorker: 16, BlockSize: 64, ReceiverSteps: 0.25, MaxReceivers: 0.5, MinRetargetSteps: 100},
	Opening: Opening{
		ReviseEvery: 0.02, ReviseFrom: 0.08, GrowFrom: 0.5, SettleFrom: 0.85, WarmSettleFrom: 0.7,
		GrowRate: 0.08, StuckAbove: 0.9, FewStuck: 0.01, CloseRate: 0.025, CloseFreshRate: 0.01,
		OpenRate: 0.2, OpenUntil: 0.6, TrialOpenRate: 0.005, PerturbOneIn: 10, MaxOffers: 2, DrainScale: 60, DrainBase: 0.015, SampleSize: 1000,
	},
	MovePenalty: MovePenalty{
		Min: 1e-4, First: 4, RampUntil: 0.15, Slack: 0.01, DistanceGain: 2, GrowthGain: 6, MaxStep: 0.25, FirstFloor: 0.3, StepsPerFall: 150,
	},
	Operators: Operators{
		Tries: 3, PairVisits: 2, AdvanceEvery: 4, DrainVisits: 16, SimilarPenalty: 0.05, SizeNoise: 0.2, EmptySize: 0.02, SmallSize: 2, PeakFocus: 8,
	},
	GuidanceWeight: 3, GuidanceUntil: 0.55, UsefulDepth: 0.6, CommitEvery: 0.02, CommitAbove: 0.5,
}
