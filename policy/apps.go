package policy

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"place/model"
)

func (s Settings) usesLabels() bool {
	for _, app := range s.Apps {
		if len(app.Require)+len(app.Forbid)+len(app.Spread) > 0 {
			return true
		}
	}
	return s.Part != nil && len(s.Part.Spread) > 0
}

func (a *applier) readLabels(s Settings, files model.Files) error {
	path := files.Labels
	if !s.usesLabels() && (!files.ReadLabels || path == "") {
		return nil
	}
	if path == "" {
		return errors.New("the policy uses labels, but there is no machine_labels.csv: add it, or name it with --labels")
	}
	file, err := model.ReadLabels(path, a.p)
	if err != nil {
		return err
	}
	a.p.Labels, a.p.Digests["labels"], a.p.Sources["labels"] = file.Labels, file.Digest, file.Source
	if len(file.Gone) > 0 {
		a.warnings = append(a.warnings, fmt.Sprintf("%s lists machines that are not in the fleet, %d in all: %s",
			path, len(file.Gone), a.machineNames().missing(Word(file.Gone[0]))))
	}
	return nil
}

// limitApps gives each app the limits of all the tables that match it. Of several on one thing, the strictest holds.
func (a *applier) limitApps(s Settings, apps *names) error {
	p, population, used := a.p, a.p.Population(), map[*model.Label]bool{}
	for _, pattern := range keys(s.Apps) {
		t := &appTable{applier: a, key: fmt.Sprintf("apps.%q", pattern), used: used, shared: map[*bool][]bool{}}
		settings := s.Apps[pattern]
		matched, allowed := a.find("apps", List{Word(pattern)}, apps), t.allowed(settings)
		for _, id := range matched {
			app := &p.Apps[id]
			if settings.MaxPerRound != nil {
				app.PerRound = model.AtMost(app.PerRound.Cap(settings.MaxPerRound.Of(population[id])))
			}
			app.Allowed = t.intersect(app.Allowed, allowed)
		}
		for _, name := range keys(settings.Spread) {
			label := t.label("spread", name)
			for _, id := range matched {
				p.Apps[id].Spreads = withSpread(p.Apps[id].Spreads, model.Spread{Label: label, Most: settings.Spread[name].ofRoundedUp(population[id])})
			}
		}
		if t.err != nil {
			return t.err
		}
	}
	for id := range p.Apps {
		if s.MaxPerRound != nil && !p.Apps[id].PerRound.Set {
			p.Apps[id].PerRound = model.AtMost(s.MaxPerRound.Of(population[id]))
		}
	}
	for _, label := range p.Labels {
		if m := slices.Index(label.Of, 0); m >= 0 && used[label] {
			a.warnings = append(a.warnings, fmt.Sprintf("some machines have no %s, such as %q", label.Name, p.Machines[m].Name))
		}
	}
	return nil
}

func withSpread(spreads []model.Spread, spread model.Spread) []model.Spread {
	for k, other := range spreads {
		if other.Label == spread.Label {
			spreads[k].Most = min(other.Most, spread.Most)
			return spreads
		}
	}
	return append(spreads, spread)
}

// appTable applies one entry of Settings.Apps.
type appTable struct {
	*applier
	key    string
	used   map[*model.Label]bool
	shared map[*bool][]bool // caches intersect, so that apps with the same limits share their lists
	err    error
}

// label fails on an unknown name: to go on without its limit would be unsafe.
func (t *appTable) label(kind, name string) *model.Label {
	var known []string
	for _, label := range t.p.Labels {
		known = append(known, label.Name)
		if label.Name == model.FoldLabel(name) {
			t.used[label] = true
			return label
		}
	}
	t.err = fmt.Errorf("the policy's %s.%s names the label %q, and the machines have only: %s", t.key, kind, name, strings.Join(known, ", "))
	return nil
}

// allowed is nil if the settings neither require nor forbid.
func (t *appTable) allowed(settings AppSettings) (allowed []bool) {
	restrict := func(kind string, values map[string]List, wanted bool) {
		for _, name := range keys(values) {
			label := t.label(kind, name)
			if label == nil {
				return
			}
			listed := make([]bool, len(label.Values))
			for _, k := range t.find(t.key+"."+kind, folded(values[name]), newNames(labelKind+label.Name, label.Values[1:], func(v *string) string { return *v })) {
				listed[1+k] = true
			}
			if allowed == nil {
				allowed = slices.Repeat([]bool{true}, len(label.Of))
			}
			for m, value := range label.Of {
				allowed[m] = allowed[m] && listed[value] == wanted
			}
		}
	}
	restrict("require", settings.Require, true)
	restrict("forbid", settings.Forbid, false)
	return allowed
}

func folded(values List) (list List) {
	for _, value := range values {
		list = append(list, Word(model.FoldLabel(string(value))))
	}
	return list
}

// intersect returns the machines that both an app's earlier tables and this one allow. nil allows all.
func (t *appTable) intersect(earlier, allowed []bool) []bool {
	if earlier == nil {
		return allowed
	}
	if allowed == nil {
		return earlier
	}
	if t.shared[&earlier[0]] == nil {
		both := make([]bool, len(allowed))
		for m := range both {
			both[m] = earlier[m] && allowed[m]
		}
		t.shared[&earlier[0]] = both
	}
	return t.shared[&earlier[0]]
}
