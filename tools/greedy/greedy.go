// Package greedy is the baseline for a budget of moves: always take the single move that saves most.
// It is spared the rounds and the jobs, and moving an instance again costs it nothing.
package greedy

import (
	"math"
	"slices"

	"place/internal/kernel"
	"place/internal/random"
	"place/migrate"
	"place/model"
	"place/score"
)

// Point is where the baseline is once it has used a budget, or has no move left that saves anything.
type Point struct {
	Moves int
	Cost  float64
}

// leastGain is above the kernels' rounding.
const leastGain = 1e-5

type search struct {
	l     *migrate.Ledger
	rules model.RuleSet

	relief []float32   // by instance: what its machine would save without it
	rise   [][]float32 // by app and machine: what one more there would cost
	least  []float32   // by app: no more than its lowest rise
	trials []kernel.Trial
}

// Run returns a point for each budget, which must be in rising order. p's start must be valid.
func Run(p *model.Problem, rules model.RuleSet, budgets []int) (points []Point) {
	s := &search{
		l: migrate.NewLedger(p, rules, kernel.Supported()[0]).TargetAssignment(), rules: rules,
		relief: make([]float32, len(p.Instances)), least: slices.Repeat([]float32{math.MaxFloat32}, len(p.Apps)),
	}
	shard := s.l.Whole(new(random.New(0)))
	for i, inst := range p.Instances {
		shard.Move(migrate.Transfer{Instance: model.InstanceID(i), To: inst.Home})
	}
	for range p.Apps {
		s.rise = append(s.rise, make([]float32, len(p.Machines)))
	}
	for _, m := range p.MachineIDs() {
		s.reprice(m)
	}
	for _, budget := range budgets {
		for s.l.MoveCount() < budget {
			move, found := s.best()
			from := s.l.Route(move.Instance).To
			if !found || !shard.Move(move) {
				break
			}
			s.reprice(from)
			s.reprice(move.To)
		}
		points = append(points, Point{s.l.MoveCount(), s.cost()})
	}
	return points
}

func (s *search) cost() float64 {
	now := *s.l.Problem
	now.Instances = slices.Clone(now.Instances)
	for i := range now.Instances {
		now.Instances[i].Home = s.l.Route(model.InstanceID(i)).To
	}
	return score.Start(&now, s.rules).Cost.Total()
}

// best looks closely only at the instances whose relief could beat the best so far.
func (s *search) best() (move migrate.Transfer, found bool) {
	instances, most := s.l.Problem.Instances, float32(leastGain)
	look := func(i int) {
		app, from := instances[i].App, s.l.Route(model.InstanceID(i)).To
		if s.relief[i]-s.least[app] <= most {
			return
		}
		s.least[app] = slices.Min(s.rise[app])
		for m := 0; m < len(s.rise[app]) && s.relief[i]-s.least[app] > most; m++ {
			if gain := s.relief[i] - s.rise[app][m]; gain > most && model.MachineID(m) != from {
				move, most, found = migrate.Transfer{Instance: model.InstanceID(i), To: model.MachineID(m)}, gain, true
			}
		}
	}
	likeliest := 0
	for i, inst := range instances {
		if s.relief[i]-s.least[inst.App] > s.relief[likeliest]-s.least[instances[likeliest].App] {
			likeliest = i
		}
	}
	look(likeliest)
	for i := range instances {
		look(i)
	}
	return move, found
}

// reprice finds what m would pay with one more of each app, and without each of its instances.
func (s *search) reprice(m model.MachineID) {
	l, apps := s.l, len(s.l.Problem.Apps)
	trial := func(rows kernel.Exchange, instances int) kernel.Trial {
		return kernel.Trial{Rows: rows, WeightA: float32(s.rules.Weight(instances)) / float32(l.Problem.Slots), Cost: float32(min(instances, 1))}
	}
	residents := l.Residents(nil, m)
	s.trials = s.trials[:0]
	for app := range apps {
		s.trials = append(s.trials, trial(kernel.Exchange{2: l.Table.Row(model.AppID(app))}, len(residents)+1))
	}
	for _, r := range residents {
		s.trials = append(s.trials, trial(kernel.Exchange{l.Table.Row(r.App)}, len(residents)-1))
	}
	s.trials = append(s.trials, trial(kernel.Exchange{}, len(residents)))
	room := l.Room(m)
	l.Kernel.Price(&kernel.Pair{RoomA: room[:l.Table.CPUWidth], RoomB: room, ShareA: l.Table.Share(m), Headroom: float32(1 - s.rules.TargetCPU)},
		l.Table.Demands, s.trials)

	now := s.trials[len(s.trials)-1].Cost
	for app := range apps {
		if s.rise[app][m] = math.MaxFloat32; l.Fits(m, model.AppID(app)) {
			s.rise[app][m] = s.trials[app].Cost - now
		}
		s.least[app] = min(s.least[app], s.rise[app][m])
	}
	for k, r := range residents {
		s.relief[r.Instance] = now - s.trials[apps+k].Cost
	}
}
