package anneal

import (
	"place/internal/kernel"
	"place/migrate"
	"place/model"
)

// tidy drops moves that save nothing: annealing leaves instances wherever a random move last put them.
func (a *annealer) tidy() {
	shard := a.l.Whole(a.random)
	for k := range a.l.Problem.Instances {
		i := model.InstanceID(k)
		if a.l.Home(i) != model.NoMachine && a.l.Home(i) != a.l.Route(i).To {
			a.sendHomeIfFree(shard, i)
		}
		if route := a.l.Route(i); route.Park != model.NoMachine {
			shard.Move(migrate.Transfer{Instance: i, To: route.To}) // it may now wait at home instead
			shard.Advance(i)
		}
	}
}

func (a *annealer) sendHomeIfFree(shard *migrate.Shard, i model.InstanceID) {
	l := a.l
	from, home := l.Route(i).To, l.Home(i)
	openedFrom, openedHome := opened(l.Count(from), l.Count(from)-1), opened(l.Count(home), l.Count(home)+1)
	fixedCost := a.fixedCost(from, openedFrom, home, openedHome)
	if fixedCost > 0 {
		return
	}
	trials := []kernel.Trial{
		{WeightA: a.weight(from, l.Count(from)), WeightB: a.weight(home, l.Count(home))},
		{
			WeightA: a.weight(from, l.Count(from)-1), WeightB: a.weight(home, l.Count(home)+1),
			Cost: float32(fixedCost), Rows: a.shift(l.Problem.Instances[i].App),
		},
	}
	a.price(fragmentation{}, from, home, trials)
	change := trials[1].Cost - trials[0].Cost
	if change > 0 {
		return
	}
	if shard.Move(migrate.Transfer{Instance: i, To: home}) {
		a.state.Cost += float64(change)
		a.state.Machines += openedFrom + openedHome
	}
}
