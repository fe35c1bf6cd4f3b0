package model

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

func (p *Problem) checkPolicy() error {
	policy := &p.Policy
	if least := min(policy.MoveCost, policy.MinGain); least < 0 || math.IsNaN(least) || min(policy.MaxMoves.Most, policy.MaxMachines.Most) < 0 {
		return errors.New("the policy's MaxMoves, MaxMachines, MoveCost and MinGain must be 0 or more")
	}
	for k := range policy.Eligibility {
		if err := p.checkEligibility(&policy.Eligibility[k]); err != nil {
			return fmt.Errorf("eligibility rule %d %w", k, err)
		}
	}
	checked := map[*Label]bool{nil: true}
	for k := range policy.Limits {
		limit := &policy.Limits[k]
		if err := p.checkCountLimit(limit); err != nil {
			return fmt.Errorf("count limit %d %w", k, err)
		}
		if !checked[limit.Label] && !areIndexes(limit.Label.Of, limit.Label.Values) {
			return fmt.Errorf("the label %q gives a machine a value that it does not list", limit.Label.Name)
		}
		checked[limit.Label] = true
	}
	return nil
}

func areIndexes[ID ~int32, T any](ids []ID, of []T) bool {
	return !slices.ContainsFunc(ids, func(id ID) bool { return !isIndex(id, of) })
}

func (p *Problem) checkEligibility(rule *Eligibility) error {
	switch {
	case !areIndexes(rule.Apps, p.Apps) || !areIndexes(rule.Instances, p.Instances):
		return errors.New("names an app or an instance that the problem lacks")
	case rule.Machines != nil && len(rule.Machines) != len(p.Machines):
		return fmt.Errorf("has %d entries in Machines: give it one for each of the %d machines, or nil", len(rule.Machines), len(p.Machines))
	case rule.IsPin() && !rule.MayStay:
		return errors.New("leaves its instances no machine: give it Machines, or MayStay")
	case rule.Everything && (rule.MayStart || rule.Lost && rule.MayStay):
		return errors.New("is about Everything, so it cannot have MayStart, nor MayStay if the machines are Lost")
	}
	return nil
}

func (p *Problem) checkCountLimit(limit *CountLimit) error {
	switch {
	case len(limit.Apps) == 0 || !areIndexes(limit.Apps, p.Apps) || len(limit.Apps) > 1 && len(slices.Compact(slices.Sorted(slices.Values(limit.Apps)))) < len(limit.Apps):
		return errors.New("needs some of the problem's apps, each once")
	case limit.Most < 0 || limit.Counts > Restarts:
		return errors.New("must count Residents or Restarts, and allow 0 or more")
	case limit.Counts == Residents && (limit.Label == nil || len(limit.Label.Of) != len(p.Machines)):
		return errors.New("needs a label that has a value for each machine")
	}
	return nil
}
