// Package policy reads an operator's limits, and applies them to a fleet.
package policy

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Settings is a policy as people write it: with names, patterns and percentages. What is nil is not set.
type Settings struct {
	MaxMoves    *Count  `toml:"max-moves"     json:"max-moves,omitempty"`
	MoveCost    *Cost   `toml:"move-cost"     json:"move-cost,omitempty"`
	MinGain     *Cost   `toml:"min-gain"      json:"min-gain,omitempty"`
	Rounds      *Rounds `toml:"rounds"        json:"rounds,omitempty"`
	MaxPerRound *Quota  `toml:"max-per-round" json:"max-per-round,omitempty"`

	TargetCPU     *Share `toml:"target-cpu"     json:"target-cpu,omitempty"`
	CPUCeiling    *Share `toml:"cpu-ceiling"    json:"cpu-ceiling,omitempty"`
	MemoryCeiling *Share `toml:"memory-ceiling" json:"memory-ceiling,omitempty"`
	MaxMachines   *Quota `toml:"max-machines"   json:"max-machines,omitempty"`

	Drain           List `toml:"drain,omitempty" json:"drain,omitempty"`
	Cordon          List `toml:"cordon,omitempty" json:"cordon,omitempty"`
	Lost            List `toml:"lost,omitempty" json:"lost,omitempty"`
	PinnedApps      List `toml:"pinned-apps,omitempty" json:"pinned-apps,omitempty"`
	PinnedInstances List `toml:"pinned-instances,omitempty" json:"pinned-instances,omitempty"`

	Apps map[string]AppSettings `toml:"apps,omitempty" json:"apps,omitempty"` // by id or pattern
	Part *Part                  `toml:"part" json:"part,omitempty"`
}

// AppSettings are the limits on some apps. The maps are by label.
type AppSettings struct {
	MaxPerRound *Quota           `toml:"max-per-round" json:"max-per-round,omitempty"`
	Require     map[string]List  `toml:"require,omitempty" json:"require,omitempty"`
	Forbid      map[string]List  `toml:"forbid,omitempty" json:"forbid,omitempty"`
	Spread      map[string]Quota `toml:"spread,omitempty" json:"spread,omitempty"`
}

// With merges over into a copy of s: a value replaces that of the same key, and a list is appended.
// Apps' tables with the same id or pattern merge in the same way. Neither argument is changed.
func (s Settings) With(over Settings) Settings {
	replace(&s.MaxMoves, over.MaxMoves)
	replace(&s.MoveCost, over.MoveCost)
	replace(&s.MinGain, over.MinGain)
	replace(&s.Rounds, over.Rounds)
	replace(&s.MaxPerRound, over.MaxPerRound)
	replace(&s.TargetCPU, over.TargetCPU)
	replace(&s.CPUCeiling, over.CPUCeiling)
	replace(&s.MemoryCeiling, over.MemoryCeiling)
	replace(&s.MaxMachines, over.MaxMachines)
	replace(&s.Part, over.Part)
	s.Apps = merged(s.Apps, over.Apps, AppSettings.with)
	more := over.lists()
	for k, l := range s.lists() {
		*l.list = slices.Concat(*l.list, *more[k].list)
	}
	return s
}

func (s AppSettings) with(over AppSettings) AppSettings {
	joined := func(a, b List) List { return slices.Concat(a, b) }
	replace(&s.MaxPerRound, over.MaxPerRound)
	s.Require, s.Forbid = merged(s.Require, over.Require, joined), merged(s.Forbid, over.Forbid, joined)
	s.Spread = merged(s.Spread, over.Spread, func(_, over Quota) Quota { return over })
	return s
}

func merged[T any](base, over map[string]T, combine func(base, over T) T) map[string]T {
	if len(over) == 0 {
		return base
	}
	both := map[string]T{}
	maps.Copy(both, base)
	for key, value := range over {
		both[key] = combine(base[key], value)
	}
	return both
}

func replace[T any](value **T, by *T) {
	if by != nil {
		*value = by
	}
}

type keyedList struct {
	key  string
	list *List
}

func (s *Settings) lists() []keyedList {
	return []keyedList{
		{"drain", &s.Drain}, {"cordon", &s.Cordon}, {"lost", &s.Lost}, {"pinned-apps", &s.PinnedApps}, {"pinned-instances", &s.PinnedInstances},
	}
}

// Describe lists what is set, in a few words each.
func (s Settings) Describe() []string {
	parts := slices.Concat(
		describe("max-moves", s.MaxMoves), describe("move-cost", s.MoveCost), describe("min-gain", s.MinGain), describe("rounds", s.Rounds),
		describe("max-per-round", s.MaxPerRound), describe("target-cpu", s.TargetCPU), describe("cpu-ceiling", s.CPUCeiling),
		describe("memory-ceiling", s.MemoryCeiling), describe("max-machines", s.MaxMachines),
	)
	for _, l := range s.lists() {
		if len(*l.list) > 0 {
			parts = append(parts, l.key+" "+l.list.String())
		}
	}
	for _, pattern := range keys(s.Apps) {
		app := s.Apps[pattern]
		limits := describe("max-per-round", app.MaxPerRound)
		for _, label := range keys(app.Require) {
			limits = append(limits, fmt.Sprintf("require %s %v", label, app.Require[label]))
		}
		for _, label := range keys(app.Forbid) {
			limits = append(limits, fmt.Sprintf("forbid %s %v", label, app.Forbid[label]))
		}
		for _, label := range keys(app.Spread) {
			limits = append(limits, fmt.Sprintf("spread %v a %s", app.Spread[label], label))
		}
		parts = append(parts, fmt.Sprintf("apps %s: %s", pattern, strings.Join(limits, "; ")))
	}
	if s.Part != nil {
		parts = append(parts, s.Part.String())
	}
	return parts
}

func describe[T any](key string, value *T) []string {
	if value == nil {
		return nil
	}
	return []string{fmt.Sprint(key, " ", *value)}
}

func keys[T any](m map[string]T) []string { return slices.Sorted(maps.Keys(m)) }
