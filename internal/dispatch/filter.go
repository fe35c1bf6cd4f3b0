package dispatch

import (
	"fmt"
	"slices"
)

// filter is a Constraint whose names are sorted, for there may be thousands.
type filter Constraint

func (c Constraint) filter() filter {
	if len(c.Workers) > 0 {
		c.Workers = slices.Compact(slices.Sorted(slices.Values(c.Workers)))
	}
	return filter(c)
}

func (f filter) allows(p *Profile) bool {
	for label, value := range f.Labels {
		if has, ok := p.Labels[label]; !ok || has != value {
			return false
		}
	}
	_, named := slices.BinarySearch(f.Workers, p.Name)
	return named || len(f.Workers) == 0
}

func (f filter) open() bool { return len(f.Workers)+len(f.Labels) == 0 }

// key is the same for filters that say the same.
func (f filter) key() string {
	if f.open() {
		return ""
	}
	return fmt.Sprintf("%q%q", f.Workers, f.Labels)
}
