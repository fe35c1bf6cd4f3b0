// Package nights simulates a fleet that changes every day and is replanned every night.
package nights

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"place/model"
	"place/policy"
	"place/score"
	"place/solver"
)

// What changes in a day.
const (
	churn      = 0.01 // of the instances are removed, and as many are added
	levelDrift = 0.02 // the standard deviation of the change in an app's CPU
	swingDrift = 0.01 // the standard deviation of the amplitude of a daily wave added to that
	// memoryDrift is the standard deviation of the change in an app's memory.
	memoryDrift = 0.005
	// A drained or lost machine is back after outageNights. Each night has one outage for every machinesPerOutage machines, and
	// at least one.
	outageNights, machinesPerOutage = 3, 1250
)

// Simulation is a fleet under the cautious policy.
type Simulation struct {
	fleet    *model.Problem
	rules    model.RuleSet
	cautious policy.Settings
	random   *rand.Rand
	outages  []policy.Settings // by night
	added    int
}

// New starts from a copy of p.
func New(p *model.Problem, rules model.RuleSet, seed uint64) (*Simulation, error) {
	cautious, err := policy.Parse(policy.FileName, policy.Cautious)
	fleet := *p
	return &Simulation{fleet: &fleet, rules: rules, cautious: cautious, random: rand.New(rand.NewPCG(seed, 0))}, err
}

// Settings are the cautious policy, and tonight's outages.
func (s *Simulation) Settings() policy.Settings { return s.cautious.With(s.Outages()) }

// Outages are the machines that are drained or lost tonight.
func (s *Simulation) Outages() (settings policy.Settings) {
	for _, outage := range s.outages[max(0, len(s.outages)-outageNights):] {
		settings = settings.With(outage)
	}
	return settings
}

// Unbudgeted are the Settings without their limits on moves.
func (s *Simulation) Unbudgeted() policy.Settings {
	return s.Settings().Without(policy.MaxMoves, policy.MaxPerRound, policy.MoveCost)
}

// Night is a valid plan.
type Night struct {
	*score.Result
	Before float64
	after  []model.Instance
}

// Plan solves the fleet as it is, and fails unless the checker accepts the plan.
func (s *Simulation) Plan(ctx context.Context, settings policy.Settings, options solver.Options) (*Night, error) {
	fleet, err := settings.Apply(s.fleet)
	if err != nil {
		return nil, err
	}
	result, err := solver.Solve(ctx, fleet.Problem, s.rules, options)
	if err != nil {
		return nil, err
	}
	verdict := score.Check(fleet.Problem, s.rules, result.Plan)
	if !verdict.Valid() {
		return nil, fmt.Errorf("the plan is invalid: %v", verdict.Violations[0])
	}
	return &Night{verdict, result.Before, fleet.After(result.Plan, model.MaxRounds).Instances}, nil
}

// CarryOut puts the instances where a night's plan has them.
func (s *Simulation) CarryOut(n *Night) { s.fleet.Instances = n.after }

// PassDay changes the fleet.
func (s *Simulation) PassDay() {
	p := s.fleet
	p.Instances = slices.Clone(p.Instances)
	for range int(math.Ceil(churn * float64(len(p.Instances)))) {
		app := p.Instances[s.random.IntN(len(p.Instances))].App
		s.added++
		p.Instances[s.random.IntN(len(p.Instances))] = model.Instance{Name: fmt.Sprint("added_", s.added), App: app, Home: model.NoMachine}
	}
	p.Apps = slices.Clone(p.Apps)
	for k := range p.Apps {
		demand := slices.Clone(p.Apps[k].Demand)
		p.Apps[k].Demand = demand
		demand[model.CPU] = s.drift(demand[model.CPU], levelDrift, swingDrift, p.Largest(model.CPU))
		demand[model.Memory] = s.drift(demand[model.Memory], memoryDrift, 0, p.Largest(model.Memory))
	}
	var outage policy.Settings
	for range max(1, len(p.Machines)/machinesPerOutage) {
		key := []*policy.Key[policy.List]{policy.Drain, policy.Lost}[s.random.IntN(2)]
		outage = outage.With(key.To(policy.List{s.machineInUse()}))
	}
	s.outages = append(s.outages, outage)
}

// drift lets no point grow past a share of the largest machine, so that every app still has a place.
func (s *Simulation) drift(curve []model.Amount, level, swing float64, largest model.Amount) []model.Amount {
	const mostShare = 0.8
	level, swing, phase := level*s.random.NormFloat64(), swing*s.random.NormFloat64(), s.random.Float64()
	drifted := make([]model.Amount, len(curve))
	for slot, amount := range curve {
		factor := 1 + level + swing*math.Cos(2*math.Pi*(float64(slot)/float64(len(curve))-phase))
		drifted[slot] = min(model.Amount(math.Round(float64(amount)*factor)), max(amount, model.Amount(mostShare*float64(largest))))
	}
	return drifted
}

func (s *Simulation) machineInUse() policy.Word {
	for {
		if home := s.fleet.Instances[s.random.IntN(len(s.fleet.Instances))].Home; home != model.NoMachine {
			return policy.Word(s.fleet.Machines[home].Name)
		}
	}
}
