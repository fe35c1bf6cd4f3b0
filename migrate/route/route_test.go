package route_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"place/internal/kernel"
	"place/internal/params"
	"place/internal/proptest"
	"place/internal/random"
	"place/migrate"
	"place/migrate/route"
	"place/model"
)

// swapped routes to a target assignment in which the first two instances change places.
func swapped(t *testing.T, f *proptest.Flat) *migrate.Ledger {
	rules, stream := model.Semifinal(), random.New(1)
	l := migrate.NewLedger(&f.Problem, rules, kernel.Portable)
	for i, inst := range f.Instances {
		require.True(t, l.Whole(&stream).Move(migrate.Transfer{Instance: model.InstanceID(i), To: inst.Home}))
	}
	target := l.TargetAssignment()
	require.True(t, target.Whole(&stream).Move(migrate.Transfer{Instance: 0, To: 1}, migrate.Transfer{Instance: 1, To: 0}))
	return route.Reach(t.Context(), l, route.Match(l, target, &params.Default().Route), 10_000, &params.Default().Route, &stream)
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
