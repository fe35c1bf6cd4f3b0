package spare

import "time"

// Offer is the free capacity that a service hands out, as a T for each minute of the day. It is not safe for concurrent use.
type Offer[T any] struct {
	adopted []T // by minute, under the last valid plan
	latest  []T // by the tables as they are now, which that plan may no longer fit
}

// Update takes the minutes of a fleet that Watch.Poll has handed over.
func (o *Offer[T]) Update(day []T, adopt bool) {
	o.latest = day
	if adopt {
		o.adopted = day
	}
}

// At is the lesser of the adopted and the latest capacity at a time. A plan's day starts at local midnight.
func (o *Offer[T]) At(now time.Time, lesser func(a, b T) T) T {
	minute := 60*now.Hour() + now.Minute()
	return lesser(o.adopted[minute%len(o.adopted)], o.latest[minute%len(o.latest)])
}
