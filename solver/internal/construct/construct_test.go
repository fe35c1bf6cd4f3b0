package construct_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"place/internal/kernel"
	"place/internal/params"
	"place/internal/proptest"
	"place/internal/random"
	"place/migrate"
	"place/model"
	"place/solver/internal/construct"
)

func firstFit(t *testing.T, f *proptest.Flat, order ...model.MachineID) *migrate.Ledger {
	return construct.Run(t.Context(), migrate.NewLedger(&f.Problem, model.Semifinal(), kernel.Supported()[0]), order, &params.Default().Construct, new(random.New(1)))
}

func TestMovesOnlyWhatItMust(t *testing.T) {
	f := proptest.NewFlat()
	full, empty := f.Machine(10, 10), f.Machine(10, 10)
	f.Instance(9, 1, full)
	surplus := f.Instance(2, 1, full)
	l := firstFit(t, f, full, empty)
	assert.Empty(t, l.Waiting())
	assert.Equal(t, []model.Move{{Round: 1, Instance: surplus, To: empty}}, l.Moves())
}

func TestPlacesTheLargestFirstAndLeavesWaitingWhatHasNoRoom(t *testing.T) {
	f := proptest.NewFlat()
	second, first := f.Machine(10, 10), f.Machine(10, 10)
	small, left := f.Instance(4, 1, model.NoMachine), f.Instance(5, 1, model.NoMachine)
	large, largest := f.Instance(6, 1, model.NoMachine), f.Instance(7, 1, model.NoMachine)
	l := firstFit(t, f, first, second)
	assert.Equal(t, []model.MachineID{first, second, second}, []model.MachineID{l.Route(largest).To, l.Route(large).To, l.Route(small).To})
	assert.Equal(t, []model.InstanceID{left}, l.Waiting())
}
