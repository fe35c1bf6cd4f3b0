package spare

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"place/model"
)

// Slot is what one short task takes.
type Slot struct {
	Size Room // with some CPU
	Most int  // on one machine; more are taken for a mistake in the units
	// MemoryUnit is Bytes if the memory was given with a suffix, such as 2Gi.
	MemoryUnit model.Unit
}

// checkUnit refuses a size that is not in the tables' unit. Beside tables in Gi, a plain 2 would be two megabytes.
func (s Slot) checkUnit(tables model.Unit) error {
	switch {
	case s.Size[model.Memory] == 0 || s.MemoryUnit == tables:
		return nil
	case tables == model.Bytes:
		return errors.New("the tables give memory with units: give --slot-memory with one too, such as 2Gi")
	}
	return errors.New("the tables give memory without units: give --slot-memory as a plain number, in the tables' units")
}

// Slots is how many the plan leaves room for on a machine, in each minute.
func (f *Fleet) Slots(m model.MachineID, slot Slot) ([]int, error) {
	if err := slot.checkUnit(f.Dimensions[model.Memory].Unit); err != nil {
		return nil, err
	}
	_, free := f.Day(m)
	day := make([]int, len(free))
	for minute, room := range free {
		day[minute] = int(room[model.CPU] / slot.Size[model.CPU])
		if memory := slot.Size[model.Memory]; memory > 0 {
			day[minute] = min(day[minute], int(room[model.Memory]/memory))
		}
	}
	if most := slices.Max(day); most > slot.Most {
		return nil, fmt.Errorf("machine %s has room for %d slots, and the limit is %d: raise --slot-cpu, which is in the tables' units", f.Machines[m].Name, most, slot.Most)
	}
	return day, nil
}

// Machine follows one machine's slots through the day, and from plan to plan. It is not safe for concurrent use.
type Machine struct {
	Plan *Watch
	Name string
	Slot Slot

	offer Offer[int]
	unfit error // why the machine's slots cannot be derived from the plan
}

// Slots is 0 unless there is a usable plan, which there may be despite an error.
func (m *Machine) Slots(now time.Time) (slots int, usable bool, err error) {
	usable, err = m.Plan.Poll(m.update)
	if !usable || m.unfit != nil {
		return 0, false, cmp.Or(m.unfit, err)
	}
	return m.offer.At(now, func(a, b int) int { return min(a, b) }), true, err
}

func (m *Machine) update(f *Fleet, adopt bool) {
	var day []int
	unfit := fmt.Errorf("the fleet has no machine %q: give an id from its table of machines", m.Name)
	if k := slices.IndexFunc(f.Machines, func(other model.Machine) bool { return other.Name == m.Name }); k >= 0 {
		day, unfit = f.Slots(model.MachineID(k), m.Slot)
	}
	if adopt {
		m.unfit = unfit
	}
	if unfit == nil {
		m.offer.Update(day, adopt)
	}
}
