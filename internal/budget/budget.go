// Package budget says how long a stage of the search lasts.
package budget

import "time"

// Budget ends with whichever limit comes first.
type Budget struct {
	Steps    int64     // trials; a run that ends on them repeats exactly
	Deadline time.Time // none if zero
}

// Spent is the part of the budget that a run has used, from 0 to 1.
func (b Budget) Spent(started time.Time, steps int64) float64 {
	part := float64(steps+1) / float64(b.Steps+1)
	if !b.Deadline.IsZero() {
		part = max(part, time.Since(started).Seconds()/max(b.Deadline.Sub(started).Seconds(), 1e-9))
	}
	return min(part, 1)
}

// Expected is how many steps a run will make in all, at its rate so far.
func (b Budget) Expected(started time.Time, steps int64) int64 {
	if b.Deadline.IsZero() {
		return b.Steps
	}
	return int64(min(float64(b.Steps), float64(steps)/max(b.Spent(started, steps), 1e-9)))
}

// Part is a share of the steps, and of the time from now on.
func (b Budget) Part(share float64) Budget {
	return Budget{Steps: int64(share * float64(b.Steps)), Deadline: Within(b.Deadline, share)}
}

// Sooner brings the Deadline forward, if there is one.
func (b Budget) Sooner(by time.Duration) Budget {
	if !b.Deadline.IsZero() {
		b.Deadline = b.Deadline.Add(-by)
	}
	return b
}

// Within is when a share of the time until a deadline has passed. It is zero if the deadline is.
func Within(deadline time.Time, share float64) time.Time {
	if deadline.IsZero() {
		return deadline
	}
	return time.Now().Add(time.Duration(share * float64(time.Until(deadline))))
}

// Until has the same steps, and another deadline.
func (b Budget) Until(deadline time.Time) Budget { return Budget{b.Steps, deadline} }

// IsSpent reports whether nothing is left.
func (b Budget) IsSpent() bool {
	return b.Steps <= 0 || !b.Deadline.IsZero() && time.Now().After(b.Deadline)
}
