// Package policy reads an operator's limits, and compiles them to the primitives of package model.
// Each key is defined in a file named key_*.go.
package policy

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Settings is a policy as people write it: with names, patterns and percentages. The zero value sets nothing.
// Its tables are never changed in place, so copies may share them.
type Settings struct {
	Part *Part // nil for a whole fleet

	top  table
	apps map[string]table // by id or pattern

	file  string
	lines map[string]int // by a key's path, for those that the file alone sets
}

// table holds the values that are set, by key.
type table map[string]any

// With merges over into a copy of s: a value replaces that of the same key, and a list is appended.
// Apps' tables with the same id or pattern merge in the same way.
func (s Settings) With(over Settings) Settings {
	s.top, s.apps = s.top.with(over.top), merged(s.apps, over.apps, table.with)
	if over.Part != nil {
		s.Part = over.Part
	}
	s.lines = maps.Clone(s.lines)
	for name := range over.top {
		delete(s.lines, name)
	}
	for pattern, t := range over.apps {
		for name := range t {
			delete(s.lines, appPath(pattern, name))
		}
	}
	return s
}

func appPath(pattern, name string) string { return fmt.Sprintf("apps.%q.%s", pattern, name) }

func (t table) with(over table) table { return merged(t, over, combine[any]) }

// collection is a value that adds to an earlier one of the same key.
type collection interface{ after(earlier any) any }

func combine[T any](base, over T) T {
	if c, ok := any(over).(collection); ok {
		return as[T](c.after(base))
	}
	return over
}

func merged[M ~map[string]T, T any](base, over M, combine func(base, over T) T) M {
	if len(over) == 0 {
		return base
	}
	both := M{}
	maps.Copy(both, base)
	for key, value := range over {
		both[key] = combine(base[key], value)
	}
	return both
}

// Without is s less some keys at its top.
func (s Settings) Without(keys ...interface{ Name() string }) Settings {
	s.top = maps.Clone(s.top)
	for _, k := range keys {
		delete(s.top, k.Name())
	}
	return s
}

// Unshared is the settings that hold in each part of a split fleet as they do in the whole.
func (s Settings) Unshared() Settings {
	unshared := Settings{top: s.top.unshared(topKeys), apps: map[string]table{}}
	for pattern, t := range s.apps {
		if kept := t.unshared(appKeys); len(kept) > 0 {
			unshared.apps[pattern] = kept
		}
	}
	return unshared
}

func (t table) unshared(keys []key) table {
	kept := maps.Clone(t)
	for _, k := range keys {
		if k.shared {
			delete(kept, k.name)
		}
	}
	return kept
}

// Describe lists what is set, in a few words each.
func (s Settings) Describe() []string {
	parts := s.top.describe(topKeys)
	for _, pattern := range keys(s.apps) {
		parts = append(parts, fmt.Sprintf("apps %s: %s", pattern, strings.Join(s.apps[pattern].describe(appKeys), "; ")))
	}
	if s.Part != nil {
		parts = append(parts, s.Part.String())
	}
	return parts
}

func (t table) describe(keys []key) (parts []string) {
	for _, k := range keys {
		switch value := t[k.name].(type) {
		case nil:
		case labelled:
			for _, entry := range value.entries() {
				parts = append(parts, k.name+" "+entry)
			}
		default:
			parts = append(parts, fmt.Sprint(k.name, " ", value))
		}
	}
	return parts
}

func keys[M ~map[string]T, T any](m M) []string { return slices.Sorted(maps.Keys(m)) }
