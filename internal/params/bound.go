package params

// Bound tunes the relaxations. No value of these can make the bound invalid.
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

	// A bound just under the price of up to MaxRoundedMachines typical machines is fitted again, with the excess cost divided by 1 + ExcessDiscount,
	// to prove that price exactly. A larger discount closes a wider gap, but sooner makes it pay to use fewer machines. A larger fleet rarely meets its bound.
	ExcessDiscount, MaxRoundedMachines float64

	WholeMachines WholeMachines
	FromStart     FromStart
}

// FromStart tunes the relaxation that knows where the instances start.
type FromStart struct {
	// MinHeld is the share of the instances that max-moves, pins or cordons must hold in place. With fewer, it is no better than the guide's bound.
	MinHeld float64
	// It makes a round of fit and proof for each EvaluationsPerRound that the guide may take, from MinRounds to MaxRounds, with Evaluations in each fit.
	// It ends sooner if a round cannot raise the bound by Convergence of it.
	MinRounds, MaxRounds, EvaluationsPerRound, Evaluations int
	Convergence                                            float64
	// The soft minimum of a machine's choices has a width of FirstSoftness times its price, and each round multiplies that by Sharpening.
	FirstSoftness, Sharpening float64
	// The first guess at the price of a move is FirstMoveShare · the start's cost / max-moves.
	FirstMoveShare float64
	// The CPU curve has MachineRows / machines rows, from MinCPURows to MaxCPURows. Half as many take half the time and memory, and lose under 0.5%.
	MachineRows, MinCPURows, MaxCPURows int
	// A machine keeps up to Choices of those within Near of its best, in typical prices. With two, the duals swing from round to round.
	Choices int
	Near    float64
	// Each number of instances to shed gets up to Steps subgradient steps. In one proof a machine gets Cuts of those
	// in all, and Trials whole choices. Both are rarely spent unless it holds hundreds of instances.
	Steps, Cuts, Trials int
}

// WholeMachines limits the work on the knapsack that chooses the machines in use.
type WholeMachines struct {
	// It looks at up to MaxSets sets of machines to which instances are confined, and at MaxCountLimits rules and spreads.
	// Each takes a pass over the fleet. Of their requirements it keeps the MaxRequirements tightest.
	MaxSets, MaxCountLimits, MaxRequirements int
	// EligibilityWork is how many times a rule may be held against a kind of machine. Labels that tell most machines apart would take too long.
	EligibilityWork int
	// The linear program may take RootWork multiplications. It is branched on until BranchWork are spent: a few milliseconds,
	// which solve a small fleet exactly. On a large one, branching gains less than one machine.
	RootWork, BranchWork int
}

// Rough is the fewest evaluations that give a useful guide.
func (b *Bound) Rough() int { return b.MinStages * b.MinStageEvaluations }

var defaultBound = Bound{
	Thorough: 3000, FirstSoftness: 0.1, Sharpening: 0.3, StageEvaluations: 100, MinStageEvaluations: 70, MinStages: 4, MaxStages: 7, GuideStage: 2,
	Memory: 15, Convergence: 1e-6, AverageOver: 16,
	MaxCPURows: 144, MaxOtherRows: 9, ClassGrowth: 0.09, MaxClasses: 300, MaxShapes: 64, FewShapes: 12, MinSplitGain: 0.002,
	MachineWaste: 0.0015, TaskWaste: 0.03, MaxRegret: 4, MinWorth: 0.002,
	ExcessDiscount: 0.05, MaxRoundedMachines: 200,
	FromStart: FromStart{
		MinHeld: 0.1, MinRounds: 2, MaxRounds: 8, EvaluationsPerRound: 150, Evaluations: 20, Convergence: 1e-4,
		FirstSoftness: 0.03, Sharpening: 0.5, FirstMoveShare: 0.25, MachineRows: 500_000, MinCPURows: 24, MaxCPURows: 100,
		Choices: 4, Near: 0.3, Steps: 6, Cuts: 400, Trials: 200,
	},
	WholeMachines: WholeMachines{MaxSets: 48, MaxCountLimits: 8, MaxRequirements: 48, EligibilityWork: 20_000_000, RootWork: 300_000_000, BranchWork: 1_000_000},
}
