package model

import (
	"cmp"
	"fmt"
)

const (
	// DefaultSlotMinutes is how long a point of the contest's curves holds.
	DefaultSlotMinutes = 15
	// DefaultSlots is the length of the contest's curves.
	DefaultSlots = 98

	minutesIn24Hours = 24 * 60
)

// UsualSlotMinutes is how long each point of a curve holds by default: 15 minutes for the contest's
// 98 points, 24 hours / points if that is a whole number of minutes, and otherwise 0.
func UsualSlotMinutes(points int) int {
	switch {
	case points == DefaultSlots:
		return DefaultSlotMinutes
	case minutesIn24Hours%points == 0:
		return minutesIn24Hours / points
	}
	return 0
}

// setDay sets Slots and SlotMinutes. points is 0 if all demands are flat, and slotMinutes is 0 if it was not given.
// A flat fleet has one slot, as long as the whole multiple of slotMinutes that fits in the contest's day.
func (p *Problem) setDay(points, slotMinutes int) {
	if points == 0 {
		p.FlatSlotMinutes = cmp.Or(slotMinutes, DefaultSlotMinutes)
		p.Slots, p.SlotMinutes = 1, p.FlatSlotMinutes*max(1, DefaultSlots*DefaultSlotMinutes/p.FlatSlotMinutes)
		return
	}
	if slotMinutes == 0 {
		slotMinutes = UsualSlotMinutes(points)
	}
	if slotMinutes == 0 {
		slotMinutes, p.DayUnknown = DefaultSlotMinutes, true
	}
	p.Slots, p.SlotMinutes = points, slotMinutes
}

func (p *Problem) checkDayLength() error {
	if p.SlotMinutes < 1 || p.SlotMinutes > MaxMinutes/p.Slots {
		return fmt.Errorf("%d slots of %d minutes: the day must last from 1 to %d minutes: change --slot-minutes", p.Slots, p.SlotMinutes, MaxMinutes)
	}
	return nil
}

// NominalSlotMinutes is the slotMinutes with which Load gives this day.
func (p *Problem) NominalSlotMinutes() int { return cmp.Or(p.FlatSlotMinutes, p.SlotMinutes) }

// KnownSlotMinutes is NominalSlotMinutes, or 0 if the day is unknown.
func (p *Problem) KnownSlotMinutes() int {
	if p.DayUnknown {
		return 0
	}
	return p.NominalSlotMinutes()
}

// HasUsualDay reports whether Load gives this day without a slotMinutes.
func (p *Problem) HasUsualDay() bool {
	if p.Slots == 1 {
		return p.SlotMinutes == DefaultSlots*DefaultSlotMinutes
	}
	return p.KnownSlotMinutes() == UsualSlotMinutes(p.Slots)
}

// RequireDay fails if the day is unknown. Its message begins with the purpose, such as "to schedule the jobs".
func (p *Problem) RequireDay(purpose string) error {
	if !p.DayUnknown {
		return nil
	}
	return fmt.Errorf("%s, the length of a slot must be known, and curves of %d points do not divide 24 hours: give it with --slot-minutes", purpose, p.Slots)
}

// RequireDayForJobs is RequireDay if there are jobs to schedule. Nothing else in a plan or its cost depends on the length of a slot.
func (p *Problem) RequireDayForJobs(rules RuleSet) error {
	if !rules.Jobs || len(p.Tasks) == 0 {
		return nil
	}
	return p.RequireDay("to schedule the jobs")
}
