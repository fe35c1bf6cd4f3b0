package anneal

import "time"

// Budget is how long a run lasts. It ends with whichever limit comes first.
type Budget struct {
	Steps    int64     // trials; a run that ends on them repeats exactly
	Deadline time.Time // none if zero
}

// spent is the part of the budget that a run has used, from 0 to 1.
func (b Budget) spent(started time.Time, steps int64) float64 {
	part := float64(steps+1) / float64(b.Steps+1)
	if !b.Deadline.IsZero() {
		part = max(part, time.Since(started).Seconds()/max(b.Deadline.Sub(started).Seconds(), 1e-9))
	}
	return min(part, 1)
}
