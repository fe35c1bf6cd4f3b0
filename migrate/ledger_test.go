package migrate_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"place/internal/kernel"
	"place/internal/proptest"
	"place/internal/random"
	"place/migrate"
	"place/model"
	"place/score"
)

// shuffle makes random transfers within a group of machines.
func shuffle(l *migrate.Ledger, shard *migrate.Shard, group []model.MachineID, stream *random.Stream) {
	for range 20 * len(group) {
		a, b := group[stream.Below(len(group))], group[stream.Below(len(group))]
		var transfers []migrate.Transfer
		for _, pair := range [][2]model.MachineID{{a, b}, {b, a}}[:1+min(stream.Below(2), int(a^b))] {
			if residents := l.Residents(nil, pair[0]); len(residents) > 0 {
				transfers = append(transfers, migrate.Transfer{Instance: residents[stream.Below(len(residents))].Instance, To: pair[1]})
			}
		}
		if shard.Move(transfers...) && len(transfers) > 0 && stream.Below(3) == 0 {
			shard.Advance(transfers[0].Instance)
		}
	}
}

func TestAnyMovesThatShardsAllowMakeAValidPlan(t *testing.T) {
	checked := 0
	proptest.Check(t, func(t *rapid.T) {
		p, rules, stream := proptest.Fleet(t), proptest.RuleSet(t), random.New(1)
		if rapid.Bool().Draw(t, "governed") {
			p, rules = proptest.Governed(t)
			p.Policy.MoveCost, p.Policy.MinGain = 0, 0 // random moves save nothing
		}
		p.Tasks = nil
		l, machines := migrate.NewLedger(p, rules, kernel.Portable), p.MachineIDs()
		whole := l.Whole(&stream)
		for i, inst := range p.Instances {
			if inst.Home != model.NoMachine && (l.Restricted() || l.MoveLimited) {
				whole.Move(migrate.Transfer{Instance: model.InstanceID(i), To: inst.Home})
			}
		}
		for range 200 {
			for _, i := range l.Waiting() {
				whole.Move(migrate.Transfer{Instance: i, To: machines[stream.Below(len(machines))]})
			}
		}
		if len(l.Waiting()) > 0 {
			return
		}
		checked++
		for epoch := range 6 {
			random.Shuffle(&stream, machines)
			groups := slices.Collect(slices.Chunk(machines, 1+len(machines)/(1+epoch%3)))
			shards := l.Split(groups, &stream)
			for k, shard := range shards {
				shuffle(l, shard, groups[k], &stream)
			}
			for _, shard := range shards {
				shard.Settle()
			}
			require.Empty(t, score.Check(p, rules, &model.Plan{Moves: l.Moves()}).Violations)

			rebuilt := l.Clone()
			require.Equal(t, []int{len(l.Moves()), rebuilt.MachinesUsed()}, []int{l.MoveCount(), l.MachinesUsed()})
			for _, m := range machines {
				require.Equal(t, rebuilt.Room(m), l.Room(m))
				require.ElementsMatch(t, rebuilt.Visitors(nil, m), l.Visitors(nil, m))
			}
			if rules.Sequential() && epoch == 3 {
				l.Commit()
			}
		}
	})
	assert.Greater(t, checked, 40)
}

func settled(t *testing.T, p *model.Problem, rules model.RuleSet) (*migrate.Ledger, *migrate.Shard) {
	l := migrate.NewLedger(p, rules, kernel.Portable)
	shard := l.Whole(new(random.New(1)))
	for i, inst := range p.Instances {
		if inst.Home != model.NoMachine {
			require.True(t, shard.Move(migrate.Transfer{Instance: model.InstanceID(i), To: inst.Home}))
		}
	}
	return l, shard
}

func TestASwapOfFullMachinesParksOnAThird(t *testing.T) {
	f := proptest.NewFlat()
	a, b := f.Machine(10, 10), f.Machine(10, 10)
	swap := []migrate.Transfer{{Instance: f.Instance(6, 1, a), To: b}, {Instance: f.Instance(6, 1, b), To: a}}

	l, shard := settled(t, &f.Problem, model.Semifinal())
	require.False(t, shard.Move(swap...), "there is nowhere to park")
	assert.Empty(t, l.Moves())
	assert.Empty(t, l.Waiting())

	third := f.Machine(10, 10)
	l, shard = settled(t, &f.Problem, model.Semifinal())
	require.True(t, shard.Move(swap...))
	assert.True(t, slices.ContainsFunc(l.Moves(), func(m model.Move) bool { return m.To == third }))
	assert.Empty(t, score.Check(&f.Problem, model.Semifinal(), &model.Plan{Moves: l.Moves()}).Violations)
}

func TestNearTiesAreSettledExactly(t *testing.T) {
	for over, fits := range map[model.Amount]bool{0: true, 1: false} {
		f := proptest.NewFlat()
		m := f.Machine(10, 3_000_000)
		for _, odd := range []model.Amount{1, 1, over - 2} {
			f.Instance(1, 1_000_000, m)
			f.Apps[len(f.Apps)-1].Demand[model.Memory][2] += odd
		}
		f.Instances[2].Home = model.NoMachine
		l, _ := settled(t, &f.Problem, model.Semifinal())
		require.False(t, l.Table.Exact)
		assert.Equal(t, fits, l.Fits(m, 2))
	}
}
