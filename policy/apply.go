package policy

import (
	"fmt"
	"slices"

	"place/model"
)

// Fleet is a problem under a policy.
type Fleet struct {
	*model.Problem
	// Matched and Unmatched are the policy's names and patterns. Whether one that
	// matches nothing is a mistake or ordinary churn is for the caller to judge.
	Matched   []Name
	Unmatched []Unmatched
	// Warnings are about the labels, and about the first 20 unmatched names.
	Warnings []string
}

// Load reads a fleet, and applies the settings to it. For slotMinutes see model.Load.
func (s Settings) Load(files model.Files, slotMinutes int) (*Fleet, error) {
	isLost, lostHomes := s.Lost.Matches(), map[string]bool{}
	files.IsLost = func(machine string) bool {
		if isLost(machine) {
			lostHomes[machine] = true
		}
		return lostHomes[machine]
	}
	p, err := model.Load(files, slotMinutes)
	if err != nil {
		return nil, err
	}
	a := &applier{p: p, lostHomes: keys(lostHomes)}
	if err := a.readLabels(s, files); err != nil {
		return nil, err
	}
	return a.apply(s)
}

// Apply returns a copy of p, which has no policy yet, under the settings.
func (s Settings) Apply(p *model.Problem) (*Fleet, error) {
	p, err := p.Validated(model.RuleSet{})
	if err != nil {
		return nil, err
	}
	c := *p
	c.Dimensions = slices.Clone(p.Dimensions)
	c.Apps, c.Machines, c.Instances = slices.Clone(p.Apps), slices.Clone(p.Machines), slices.Clone(p.Instances)
	return (&applier{p: &c}).apply(s)
}

// Rules applies the settings that change a rule set.
func (s Settings) Rules(rules model.RuleSet) (model.RuleSet, error) {
	if s.TargetCPU != nil {
		rules.TargetCPU = s.TargetCPU.part().Float()
	}
	if s.Rounds != nil {
		if rules.Sequential() {
			return rules, fmt.Errorf("the %s rules have no rounds: leave rounds out of the policy, or use --rules semifinal", rules.Name)
		}
		rules.Rounds = s.Rounds.Of(0)
	}
	return rules, nil
}

type applier struct {
	p         *model.Problem
	lostHomes []string // the lost machines that instances name; the machine table need not list them
	matched   []Name
	unmatched []Unmatched
	warnings  []string
	partial   bool // the fleet is a part, so a name may be another part's
}

func (a *applier) apply(s Settings) (*Fleet, error) {
	p := a.p
	p.Dimensions = slices.Clone(p.Dimensions)
	p.Policy, a.partial = s.general(p), s.Part != nil
	machines := a.machineNames()
	machines.unlisted = newNames("machine", a.lostHomes, func(name *string) string { return *name })
	for _, status := range []struct {
		key    string
		list   List
		status model.Status
	}{{"cordon", s.Cordon, model.Cordoned}, {"drain", s.Drain, model.Drained}, {"lost", s.Lost, model.Lost}} {
		for _, m := range a.find(status.key, status.list, machines) {
			p.Machines[m].Status = status.status
		}
	}

	apps, pinned := newNames("app", p.Apps, func(app *model.App) string { return app.Name }), make([]bool, len(p.Apps))
	for _, app := range a.find("pinned-apps", s.PinnedApps, apps) {
		pinned[app] = true
	}
	for i := range p.Instances {
		inst := &p.Instances[i]
		inst.Pinned = pinned[inst.App]
		if inst.Home != model.NoMachine && p.Machines[inst.Home].Status == model.Lost {
			inst.Home = model.NoMachine
		}
	}
	if len(s.PinnedInstances) > 0 {
		for _, i := range a.find("pinned-instances", s.PinnedInstances, newNames("instance", p.Instances, func(i *model.Instance) string { return i.Name })) {
			p.Instances[i].Pinned = true
		}
	}
	err := a.limitApps(s, apps)
	if err == nil && s.Part != nil {
		err = a.limitPart(s.Part, apps)
	}
	return &Fleet{p, a.matched, a.unmatched, append(a.warnings, describeUnmatched(a.unmatched)...)}, err
}

func (s Settings) general(p *model.Problem) (policy model.Policy) {
	if s.MaxMoves != nil {
		policy.MaxMoves = model.AtMost(s.MaxMoves.Of(len(p.Instances)))
	}
	if s.MaxMachines != nil {
		policy.MaxMachines = model.AtMost(s.MaxMachines.Of(len(p.Machines)))
	}
	if s.MoveCost != nil {
		policy.MoveCost = s.MoveCost.amount.Float()
	}
	if s.MinGain != nil {
		policy.MinGain = s.MinGain.amount.Float()
	}
	for r, ceiling := range [...]*Share{model.CPU: s.CPUCeiling, model.Memory: s.MemoryCeiling} {
		if ceiling != nil && ceiling.part() < model.One { // 100% is the capacity, which unlike a ceiling may never stay breached
			p.Dimensions[r].Ceiling = ceiling.part()
		}
	}
	return policy
}

func (a *applier) machineNames() *names {
	return newNames("machine", a.p.Machines, func(m *model.Machine) string { return m.Name })
}

// find lists all that the words name, and notes which of them name nothing.
func (a *applier) find(key string, words List, among *names) (found []int) {
	for _, word := range words {
		name, matches := Name{among.kind, word}, among.match(word)
		found = append(found, matches...)
		switch {
		case a.partial:
		case len(matches) > 0, among.unlisted != nil && len(among.unlisted.match(word)) > 0:
			a.matched = append(a.matched, name)
		default:
			a.unmatched = append(a.unmatched, Unmatched{name, key, among})
		}
	}
	return found
}
