package spare

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"place/model"
)

func units(amounts ...model.Amount) []model.Amount {
	for k := range amounts {
		amounts[k] *= model.One
	}
	return amounts
}

// fleet moves its instance off a drained machine, and runs a batch in the second minute of four.
func fleet() *Fleet {
	size := units(20, 100)
	return &Fleet{Problem: &model.Problem{
		Slots: 2, SlotMinutes: 2, Dimensions: []model.Dimension{{Name: "cpu", Points: 2}, {Name: "memory", Points: 2, Ceiling: model.One / 2}},
		Apps:      []model.App{{Demand: [][]model.Amount{units(4, 14), units(10, 10)}}},
		Machines:  []model.Machine{{Capacity: size}, {Capacity: size}, {Capacity: size}},
		Policy:    model.Policy{Eligibility: []model.Eligibility{{Everything: true, Machines: []bool{true, false, false}}}},
		Instances: []model.Instance{{}},
		Tasks:     []model.Task{{CPU: model.One, Memory: model.One, Count: 3, Minutes: 1}},
	}, Rules: model.Semifinal(), Plan: &model.Plan{Moves: []model.Move{{Round: 1, To: 1}}, Batches: []model.Batch{{Machine: 2, Start: 1, Count: 3}}}}
}

func room(cpu, memory model.Amount) Room { return Room(units(cpu, memory)) }

func TestFreeIsUnderTheLineAndTheCeiling(t *testing.T) {
	for m, want := range [][]Room{
		{{}, {}, {}, {}, {}},
		{room(10, 50), room(6, 40), room(6, 40), room(0, 40), room(0, 40)},
		{room(10, 50), room(10, 50), room(7, 47), room(10, 50), room(10, 50)},
	} {
		total, free := fleet().Day(model.MachineID(m))
		assert.Equal(t, want, append([]Room{total}, free...))
	}
}

func TestTheScarcerResourceCountsTheSlots(t *testing.T) {
	for size, want := range map[Room][]int{room(3, 1): {3, 2, 3, 3}, room(1, 16): {3, 2, 3, 3}, room(1, 0): {10, 7, 10, 10}} {
		day, err := fleet().Slots(2, Slot{Size: size, Most: 10})
		require.NoError(t, err)
		assert.Equal(t, want, day)
	}
	_, err := fleet().Slots(2, Slot{Size: room(1, 0), Most: 9})
	assert.ErrorContains(t, err, "room for 10 slots")
}

func TestAFlatFleetHasSlotsAllDayButWhileABatchRuns(t *testing.T) {
	f := fleet()
	f.Problem.Slots, f.SlotMinutes, f.Dimensions, f.Apps[0].Demand = 0, 0, nil, [][]model.Amount{units(4), units(10)}
	f.Problem = f.WithDefaults()
	require.Equal(t, 1, f.Problem.Slots)
	f.Plan.Batches[0] = model.Batch{Machine: 1, Start: 1439, Count: 3}
	want := slices.Repeat([]int{6}, 1470)
	want[1439] = 3
	for _, f := range []*Fleet{f, f.CarriedOut()} {
		day, err := f.Slots(1, Slot{Size: room(1, 1), Most: 10})
		require.NoError(t, err)
		assert.Equal(t, want, day)
	}
}

func TestASlotsMemoryIsInTheTablesUnit(t *testing.T) {
	const gi = 1 << 30
	f := fleet()
	sized := Slot{Size: Room{model.One, 2 * gi}, MemoryUnit: model.Bytes, Most: 10}
	_, err := f.Slots(2, sized)
	require.ErrorContains(t, err, "as a plain number")

	f.Dimensions[model.Memory].Unit, f.Machines[2].Capacity = model.Bytes, []model.Amount{20 * model.One, 16 * gi}
	day, err := f.Slots(2, sized)
	require.NoError(t, err)
	assert.Equal(t, []int{4, 3, 4, 4}, day)
	_, err = f.Slots(2, Slot{Size: room(1, 2), Most: 10})
	require.ErrorContains(t, err, "such as 2Gi")
	_, err = f.Slots(2, Slot{Size: room(1, 0), Most: 10})
	assert.NoError(t, err, "0 needs no unit")
}

func TestAMachineFollowsTheLocalDay(t *testing.T) {
	f := fleet()
	f.Machines[1].Name = "m"
	for name, want := range map[string][]int{"m": {6, 6, 0, 0, 6}, "gone": {0, 0, 0, 0, 0}} {
		m := Machine{Plan: &Watch{Files: func() []string { return nil }, Load: func() (*Fleet, error) { return f, nil }}, Name: name, Slot: Slot{Size: room(1, 1), Most: 10}}
		for minute := range want {
			slots, usable, err := m.Slots(time.Date(2020, 1, 1, 0, minute, 59, 0, time.FixedZone("", 60)))
			assert.Equal(t, []any{want[minute], name == "m", name == "m"}, []any{slots, usable, err == nil})
		}
	}
}

func TestLoadsAgainWhenAFileChanges(t *testing.T) {
	path, loads, bad := filepath.Join(t.TempDir(), "plan.csv"), 0, errors.New("bad table")
	steps := []struct {
		fleet   *Fleet
		err     error
		answers bool
	}{{nil, bad, false}, {fleet(), bad, true}, {fleet(), nil, true}, {&Fleet{}, bad, true}, {nil, bad, true}}
	s := &Watch{Files: func() []string { return []string{path} }, Load: func() (*Fleet, error) {
		loads++
		return steps[loads-1].fleet, steps[loads-1].err
	}}
	for k, step := range steps {
		require.NoError(t, os.WriteFile(path, make([]byte, k), 0o600))
		for range 2 {
			usable, err := s.Poll(func(f *Fleet, adopt bool) { assert.Equal(t, f.Problem != nil, adopt) })
			assert.Equal(t, []any{step.answers, k + 1}, []any{usable, loads})
			assert.ErrorIs(t, err, step.err)
		}
	}
	s.valid = s.valid.Add(-gracePeriod)
	usable, _ := s.Poll(nil)
	assert.False(t, usable)
}

func TestARouteThatReturnsIsMadeOnlyAfterWhatItMakesWayFor(t *testing.T) {
	plan := &model.Plan{Moves: []model.Move{{Round: 1, Instance: 0, To: 2}, {Round: 2, Instance: 1, To: 3}, {Round: 3, Instance: 0, To: 0}}}
	for homes, made := range map[[2]model.MachineID]int{{0, 1}: 0, {2, 1}: 1, {2, 3}: 2, {0, 3}: 3} {
		p := &model.Problem{Instances: []model.Instance{{Home: homes[0]}, {Home: homes[1]}}}
		for _, rules := range []model.RuleSet{model.Semifinal(), model.Preliminary()} {
			assert.ElementsMatch(t, plan.Moves[made:], Unfinished(p, rules, plan).Moves, homes)
		}
	}
}
