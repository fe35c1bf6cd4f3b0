package pattern

import (
	"context"
	"time"

	"place/internal/budget"
	"place/internal/random"
)

const (
	stepNanoseconds = 10
	checkEvery      = 500_000 // nanoseconds of work between looks at the deadline and the context
)

// clock counts work, in nominal nanoseconds, and suspends the search when the budget of a Run is spent.
type clock struct {
	stream         *random.Stream
	ctx            context.Context
	budget         budget.Budget
	spent, checked int64 // in this Run
	suspend        func(struct{}) bool
	closed         bool
}

// start begins a Run. It carries over the part of a step that the last one has not reported.
func (c *clock) start(ctx context.Context, b budget.Budget) {
	c.ctx, c.budget, c.spent, c.checked = ctx, b, c.spent%stepNanoseconds, 0
}

// spend returns when there is budget to go on. It returns false once the search is closed, and should unwind.
func (c *clock) spend(nanoseconds int) bool {
	c.spent += int64(nanoseconds)
	over := c.steps() >= c.budget.Steps
	if c.spent-c.checked >= checkEvery {
		c.checked = c.spent
		over = over || c.expired()
	}
	if over && !c.closed && c.suspend != nil {
		c.closed = !c.suspend(struct{}{})
	}
	return !c.closed
}

func (c *clock) steps() int64 { return c.spent / stepNanoseconds }

func (c *clock) expired() bool {
	return c.ctx.Err() != nil || !c.budget.Deadline.IsZero() && time.Now().After(c.budget.Deadline)
}
