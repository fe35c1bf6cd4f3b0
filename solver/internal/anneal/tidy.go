package anneal

import (
	"place/internal/kernel"
	"place/migrate"
	"place/model"
)

// tidy drops moves that buy nothing: annealing leaves instances wherever chance last put them.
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
	opened := min(l.Count(from)-1, 1) - min(l.Count(home), 1)
	if opened > 0 {
		return
	}
	weight := func(instances int) float32 { return slotWeight(l, a.Rules, instances) }
	trials := []kernel.Trial{
		{WeightA: weight(l.Count(from)), WeightB: weight(l.Count(home))},
		{
			WeightA: weight(l.Count(from) - 1), WeightB: weight(l.Count(home) + 1), Cost: float32(opened),
			Rows: shift(l, l.Problem.Instances[i].App),
		},
	}
	price(l, a.Rules, shallows{}, from, home, trials)
	if change := trials[1].Cost - trials[0].Cost; change <= 0 && shard.Move(migrate.Transfer{Instance: i, To: home}) {
		a.state.Cost += float64(change)
		a.state.Machines += opened
	}
}
