package route_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"place/internal/kernel"
	"place/internal/proptest"
	"place/internal/random"
	"place/migrate"
	"place/migrate/route"
	"place/model"
	"place/score"
	"place/solver/internal/anneal"
	"place/solver/internal/construct"
)

func TestReachesADraftAtItsCost(t *testing.T) {
	reached, ctx := 0, t.Context()
	proptest.Check(t, func(t *rapid.T) {
		p, rules, stream := proptest.Fleet(t), proptest.RuleSet(t), random.New(1)
		p.Tasks = nil
		l := construct.Run(proptest.Ended(ctx), migrate.NewLedger(p, rules, kernel.Portable), rules, p.MachineIDs(), &stream)
		if len(l.Waiting()) > 0 || l.Rounds() < 2 {
			return
		}
		draft := l.TargetAssignment()
		shard := draft.Whole(&stream)
		for range 5 * len(p.Instances) {
			shard.Move(migrate.Transfer{Instance: model.InstanceID(stream.Below(len(p.Instances))), To: model.MachineID(stream.Below(len(p.Machines)))})
		}
		l = route.Reach(ctx, l, draft, 10_000, &stream)
		whole := len(l.Waiting()) == 0
		if l = construct.Run(proptest.Ended(ctx), l, rules, p.MachineIDs(), &stream); len(l.Waiting()) > 0 {
			return
		}
		verdict := score.Check(p, rules, &model.Plan{Moves: l.Moves()})
		require.Empty(t, verdict.Violations)
		if whole {
			require.InDelta(t, anneal.Measure(draft, rules).Cost, verdict.Cost.Total(), 1e-3*verdict.Cost.Total())
			reached++
		}
	})
	assert.Greater(t, reached, 30)
}

// swapped drafts that the first two instances change places.
func swapped(t *testing.T, f *proptest.Flat) *migrate.Ledger {
	rules, stream := model.Semifinal(), random.New(1)
	l := construct.Run(t.Context(), migrate.NewLedger(&f.Problem, rules, kernel.Portable), rules, f.MachineIDs(), &stream)
	draft := l.TargetAssignment()
	require.True(t, draft.Whole(&stream).Move(migrate.Transfer{Instance: 0, To: 1}, migrate.Transfer{Instance: 1, To: 0}))
	return route.Reach(t.Context(), l, draft, 10_000, &stream)
}

func TestEqualMachinesKeepTheirInstances(t *testing.T) {
	f := proptest.NewFlat()
	f.Instance(2, 1, f.Machine(10, 10))
	f.Instance(3, 1, f.Machine(10, 10))
	l := swapped(t, f)
	assert.Empty(t, l.Waiting())
	assert.Empty(t, l.Moves())
}

func TestFullMachinesSwapOnlyByParking(t *testing.T) {
	f := proptest.NewFlat()
	f.Instance(2, 10, f.Machine(10, 10))
	f.Instance(3, 10, f.Machine(20, 10))
	assert.NotEmpty(t, swapped(t, f).Waiting())

	f.Machine(30, 10)
	l := swapped(t, f)
	assert.Empty(t, l.Waiting())
	assert.Len(t, l.Moves(), 3)
}
