package anneal

import "math"

// Strategy is one of the four ways to run the annealer below.
type Strategy func(*annealer) Setup

// Setup is all that differs between strategies.
type Setup struct {
	startAt        float64 // the progress at which the run begins
	settleFrom     float64 // the progress from which moves pay for the machines that they open
	temperatures   func() (first, last float64)
	guidanceWeight float64
	reviseOpening  func(progress float64)
	drainWeights   []float32 // by app: what an instance counts for on a closed machine
	operators      []operator
}

// Assign finds a target assignment: it opens the machines that the guide wants, and may move every instance.
func Assign(a *annealer) Setup {
	return guided(a, a.temperatureScale())
}

// Polish is only the cold end of Assign, for a placement that routing could not quite reach.
func Polish(a *annealer) Setup {
	s := Assign(a)
	s.startAt = a.Params.Cooling.PolishFrom
	return s
}

// RouteEachMove is Assign on a ledger with rounds. Every move takes up room
// in those, so it runs cooler, and leaves out the swaps that gain little.
func RouteEachMove(a *annealer) Setup {
	s := guided(a, a.temperatureScale()*a.Params.Cooling.RoutedScale)
	s.operators = []operator{drain, swapRandom, returnHome}
	return s
}

// WarmStart is for limited or priced moves. It starts from the machines in use, and opens or closes
// one only where that pays for its moves. It has no guidance, which pays only once most instances have moved.
func WarmStart(a *annealer) Setup {
	cooling, scale := &a.Params.Cooling, a.temperatureScale()
	a.movePenalty.fallSlowlyIfUnbudgeted()
	return Setup{
		settleFrom: a.Params.Opening.WarmSettleFrom,
		temperatures: func() (first, last float64) {
			if a.movePenalty.exhausted { // the number of moves is fixed, so only their targets are left to anneal
				return scale * cooling.Hot, cooling.Cold
			}
			first = math.Sqrt(scale) * min(cooling.WarmScale*max(a.movePenalty.now, cooling.MinWarmPenalty), cooling.MaxWarm)
			return first, min(cooling.Cold, cooling.WarmCooling*first)
		},
		reviseOpening: newTentativeOpening(a.opening, a.Config, a.random).revise,
		drainWeights:  a.Guide.Worth,
		operators:     allOperators,
	}
}

func guided(a *annealer, temperatureScale float64) Setup {
	s := Setup{
		settleFrom:     a.Params.Opening.SettleFrom,
		temperatures:   func() (first, last float64) { return temperatureScale * a.Params.Cooling.Hot, a.Params.Cooling.Cold },
		guidanceWeight: a.Params.GuidanceWeight,
		reviseOpening:  a.opening.revise,
		operators:      allOperators,
	}
	for _, share := range a.l.Problem.AppShares() {
		s.drainWeights = append(s.drainWeights, a.Params.Opening.DrainBase+float32(share))
	}
	return s
}

func (a *annealer) temperatureScale() float64 {
	if a.Perturbation == nil {
		return 1
	}
	return a.Perturbation.TemperatureScale
}
