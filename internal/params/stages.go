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

// Bound tunes the Lagrangian relaxation. No value of these can make the bound invalid.
type Bound struct {
	// Thorough is the number of evaluations beyond which the bound rises very little.
	Thorough int
	// The fit starts on a very smooth problem, which is quick to solve. FirstSoftness is that
	// smoothing's width for an instance that fills a machine, and each stage multiplies it by Sharpening.
	FirstSoftness, Sharpening float64
	// There is a stage for each StageEvaluations, from MinStages to MaxStages. One needs MinStageEvaluations for its machine counts to mean anything.
	StageEvaluations, MinStageEvaluations, MinStages, MaxStages int
	// GuideStage is the stage whose prices become the guide. Later stages raise the bound, but guide no better.
	GuideStage int
	// L-BFGS learns the curvature from Memory steps. A stage ends once as many raise the bound by less than Convergence of it.
	Memory      int
	Convergence float64
	// AverageOver is the span of the moving average of the machine counts, which swing widely from step to step.
	AverageOver float64

	// A curve is averaged in blocks, to at most MaxCPURows rows, or MaxOtherRows for any other resource. More are tighter, and slower.
	MaxCPURows, MaxOtherRows int
	// ClassGrowth is the share by which a class's largest count may exceed its least. The excess weight is taken
	// at the least, which loses little: machines with many instances stay under the CPU target.
	ClassGrowth float64
	// MaxClasses and MaxShapes bound the work. More are tighter in the end, and take longer to get there.
	MaxClasses, MaxShapes int
	// On a fleet of more than FewShapes shapes, a split must gain at least MinSplitGain to be worth its extra duals.
	FewShapes    int
	MinSplitGain float64

	// On each machine in use, tasks leave unused about MachineWaste of its CPU plus TaskWaste of a typical task's.
	MachineWaste, TaskWaste float64
	// MaxRegret stands in for classes that an app does not fit, and keeps sums of regrets precise. MinWorth is that of an instance that needs almost nothing.
	MaxRegret, MinWorth float64
}

// Rough is the fewest evaluations that give a useful guide.
func (b *Bound) Rough() int { return b.MinStages * b.MinStageEvaluations }

var defaultBound = Bound{
	Thorough: 3000, FirstSoftness: 0.1, Sharpening: 0.3, StageEvaluations: 100, MinStageEvaluations: 70, MinStages: 4, MaxStages: 7, GuideStage: 2,
	Memory: 15, Convergence: 1e-6, AverageOver: 16,
	MaxCPURows: 144, MaxOtherRows: 9, ClassGrowth: 0.09, MaxClasses: 300, MaxShapes: 64, FewShapes: 12, MinSplitGain: 0.002,
	MachineWaste: 0.0015, TaskWaste: 0.03, MaxRegret: 4, MinWorth: 0.002,
}
