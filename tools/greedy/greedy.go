// Package greedy is the baseline for a budget of moves: always take the single move that saves most.
// It ignores rounds and jobs, and a second move of an instance does not count against its budget.
package greedy

import (
	"math"
	"slices"

	"place/internal/kernel"
	"place/internal/objective"
	"place/internal/random"
	"place/migrate"
	"place/model"
	"place/score"
)

// Point is the baseline's result once it has used a budget, or has no move left that saves anything.
type Point struct {
	Moves int
	Cost  float64
}

// leastGain is the smallest saving that counts. It is above the rounding error of the kernels.
const leastGain = 1e-5

type search struct {
	l         *migrate.Ledger
	objective *objective.Objective

	removeGain []float32   // by instance: what its machine would save without it
	insertCost [][]float32 // by app and machine: what one more there would cost
	minInsert  []float32   // by app: a lower bound on its insertCost
	trials     []kernel.Trial
}

// Run returns a point for each budget, which must be in rising order. p's start must be valid.
func Run(p *model.Problem, rules model.RuleSet, budgets []int) (points []Point) {
	s := &search{
		l: migrate.NewLedger(p, rules, kernel.Supported()[0]).TargetAssignment(), objective: objective.New(p, rules),
		removeGain: make([]float32, len(p.Instances)), minInsert: slices.Repeat([]float32{math.MaxFloat32}, len(p.Apps)),
	}
	shard := s.l.Whole(new(random.New(0)))
	for i, inst := range p.Instances {
		shard.Move(migrate.Transfer{Instance: model.InstanceID(i), To: inst.Home})
	}
	for range p.Apps {
		s.insertCost = append(s.insertCost, make([]float32, len(p.Machines)))
	}
	for _, m := range p.MachineIDs() {
		s.reprice(m)
	}
	for _, budget := range budgets {
		for s.l.MoveCount() < budget {
			move, found := s.best()
			from := s.l.Route(move.Instance).To
			if !found {
				break
			}
			if !shard.Move(move) {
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
	return score.Start(&now, s.objective.RuleSet).Cost.Total()
}

// best looks closely only at the instances whose removeGain could beat the best so far.
func (s *search) best() (move migrate.Transfer, found bool) {
	instances, most := s.l.Problem.Instances, float32(leastGain)
	look := func(i int) {
		app, from := instances[i].App, s.l.Route(model.InstanceID(i)).To
		if s.removeGain[i]-s.minInsert[app] <= most {
			return
		}
		s.minInsert[app] = slices.Min(s.insertCost[app])
		for m := 0; m < len(s.insertCost[app]) && s.removeGain[i]-s.minInsert[app] > most; m++ {
			if gain := s.removeGain[i] - s.insertCost[app][m]; gain > most && model.MachineID(m) != from {
				move, most, found = migrate.Transfer{Instance: model.InstanceID(i), To: model.MachineID(m)}, gain, true
			}
		}
	}
	likeliest := 0
	for i, inst := range instances {
		if s.removeGain[i]-s.minInsert[inst.App] > s.removeGain[likeliest]-s.minInsert[instances[likeliest].App] {
			likeliest = i
		}
	}
	look(likeliest)
	for i := range instances {
		look(i)
	}
	return move, found
}

// reprice updates m's entries: its cost with one more instance of each app, and without each of its instances.
func (s *search) reprice(m model.MachineID) {
	l, apps := s.l, len(s.l.Problem.Apps)
	trial := func(rows kernel.Exchange, instances int) kernel.Trial {
		return kernel.Trial{Rows: rows, WeightA: s.objective.PointWeight(m, instances, l.Problem.Slots), Cost: float32(s.objective.Price(m)) * float32(min(instances, 1))}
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
	l.Kernel.Price(&kernel.Pair{RoomA: room[:l.Table.CPUWidth], RoomB: room, ShareA: l.Table.Share(m), Headroom: s.objective.Headroom()},
		l.Table.Demands, s.trials)

	now := s.trials[len(s.trials)-1].Cost
	for app := range apps {
		s.insertCost[app][m] = math.MaxFloat32
		if l.Fits(m, model.AppID(app)) {
			s.insertCost[app][m] = s.trials[app].Cost - now
		}
		s.minInsert[app] = min(s.minInsert[app], s.insertCost[app][m])
	}
	for k, r := range residents {
		s.removeGain[r.Instance] = now - s.trials[apps+k].Cost
	}
}
