package policy

import (
	"fmt"
	"slices"
	"strings"

	"place/model"
)

// compiler turns settings into primitives. Its methods are what a key's compile function works with.
type compiler struct {
	p          *model.Problem
	population []int        // by app
	origin     model.Origin // of the key that is being compiled
	tables     []appTable
	needLabels func() error // reads the table of labels on its first call

	machineNames, appNames *names
	limitOf                map[limitScope]int // indexes Policy.Limits
	usedLabels             map[*model.Label]bool

	partial   bool // the fleet is a part, so a name may be another part's
	matched   []Name
	unmatched []Unmatched
	warnings  []string
}

// appTable is a table of apps, with those that its pattern names.
type appTable struct {
	pattern string
	values  table
	apps    []model.AppID
}

// newCompiler takes over p. lostHomes are the lost machines that instances name: the machine table need not list them.
func newCompiler(p *model.Problem, lostHomes []string) *compiler {
	c := &compiler{
		p: p, population: p.Population(), limitOf: map[limitScope]int{}, usedLabels: map[*model.Label]bool{}, needLabels: func() error { return nil },
		machineNames: newNames("machine", p.Machines, func(m *model.Machine) string { return m.Name }),
		appNames:     newNames("app", p.Apps, func(app *model.App) string { return app.Name }),
	}
	c.machineNames.unlisted = newNames("machine", lostHomes, func(name *string) string { return *name })
	return c
}

func (c *compiler) compile(s Settings) (*Fleet, error) {
	c.p.Policy, c.partial = model.Policy{}, s.Part != nil
	c.origin = model.Origin{Key: "apps"}
	for _, pattern := range keys(s.apps) {
		c.tables = append(c.tables, appTable{pattern, s.apps[pattern], c.apps(List{Word(pattern)})})
	}
	if err := c.compileTable(s, s.top, topKeys, nil, func(name string) string { return name }); err != nil {
		return nil, err
	}
	for _, t := range c.tables {
		if err := c.compileTable(s, t.values, appKeys, t.apps, func(name string) string { return appPath(t.pattern, name) }); err != nil {
			return nil, err
		}
	}
	for _, label := range c.p.Labels {
		if m := slices.Index(label.Of, 0); m >= 0 && c.usedLabels[label] {
			c.warnings = append(c.warnings, fmt.Sprintf("some machines have no %s, such as %q", label.Name, c.p.Machines[m].Name))
		}
	}
	if s.Part != nil {
		if err := c.compilePart(s.Part); err != nil {
			return nil, err
		}
	}
	return &Fleet{c.p, c.matched, c.unmatched, append(c.warnings, describeUnmatched(c.unmatched)...)}, nil
}

func (c *compiler) compileTable(s Settings, t table, keys []key, apps []model.AppID, path func(name string) string) error {
	for _, k := range keys {
		if value, set := t[k.name]; set && k.compile != nil {
			c.origin = model.Origin{Key: path(k.name)}
			if line := s.lines[c.origin.Key]; line > 0 {
				c.origin.File, c.origin.Line = s.file, line
			}
			if err := k.compile(c, apps, value); err != nil {
				return err
			}
		}
	}
	return nil
}

// appsWithout lists the apps for which no table sets a key, so that a default applies.
func (c *compiler) appsWithout(key string) (apps []model.AppID) {
	has := make([]bool, len(c.p.Apps))
	for _, t := range c.tables {
		if t.values[key] == nil {
			continue
		}
		for _, app := range t.apps {
			has[app] = true
		}
	}
	for app, set := range has {
		if !set {
			apps = append(apps, model.AppID(app))
		}
	}
	return apps
}

// restrict adds an Eligibility rule, unless it is about no instance or no machine.
func (c *compiler) restrict(rule model.Eligibility) {
	if (rule.Everything || len(rule.Apps)+len(rule.Instances) > 0) && (rule.Machines == nil || slices.Contains(rule.Machines, true)) {
		rule.Origin = c.origin
		c.p.Policy.Eligibility = append(c.p.Policy.Eligibility, rule)
	}
}

// limitScope is what a limit on one app counts.
type limitScope struct {
	app    model.AppID
	counts model.Counted
	label  *model.Label
}

// limit adds a CountLimit. Of several on the same count of one app only the strictest is kept, so that a breach counts once.
func (c *compiler) limit(limit model.CountLimit) {
	limits := &c.p.Policy.Limits
	limit.Origin = c.origin
	if len(limit.Apps) == 1 && limit.Share == nil {
		scope := limitScope{limit.Apps[0], limit.Counts, limit.Label}
		if k, known := c.limitOf[scope]; known {
			if limit.Most < (*limits)[k].Most {
				(*limits)[k] = limit
			}
			return
		}
		c.limitOf[scope] = len(*limits)
	}
	if len(limit.Apps) > 0 {
		*limits = append(*limits, limit)
	}
}

// machines says, by machine, whether the words name it.
func (c *compiler) machines(words List) []bool {
	named := make([]bool, len(c.p.Machines))
	for _, m := range find[model.MachineID](c, words, c.machineNames) {
		named[m] = true
	}
	return named
}

func (c *compiler) apps(words List) []model.AppID { return find[model.AppID](c, words, c.appNames) }

func (c *compiler) instances(words List) []model.InstanceID {
	return find[model.InstanceID](c, words, newNames("instance", c.p.Instances, func(i *model.Instance) string { return i.Name }))
}

// label fails on an unknown name: to go on without its limit would be unsafe.
func (c *compiler) label(name string) (*model.Label, error) {
	if err := c.needLabels(); err != nil {
		return nil, err
	}
	var known []string
	for _, label := range c.p.Labels {
		if label.Name == model.FoldLabel(name) {
			c.usedLabels[label] = true
			return label, nil
		}
		known = append(known, label.Name)
	}
	return nil, fmt.Errorf("the policy's %s names the label %q, and the machines have only: %s", c.origin.Key, name, strings.Join(known, ", "))
}

// labelled says, by machine, whether its value of a label is one that the words name.
func (c *compiler) labelled(name string, values List) ([]bool, error) {
	label, err := c.label(name)
	if err != nil {
		return nil, err
	}
	listed, named := make([]bool, len(label.Values)), make([]bool, len(label.Of))
	for _, k := range find[int32](c, values.folded(), newNames(labelKind+label.Name, label.Values[1:], func(v *string) string { return *v })) {
		listed[1+k] = true
	}
	for m, value := range label.Of {
		named[m] = listed[value]
	}
	return named, nil
}

// find returns the ids that the words match, sorted and distinct, and records which words match nothing.
func find[ID ~int32](c *compiler, words List, among *names) (found []ID) {
	for _, word := range words {
		name, matches := Name{among.kind, word}, among.match(word)
		for _, k := range matches {
			found = append(found, ID(k))
		}
		switch {
		case c.partial:
		case len(matches) > 0, among.unlisted != nil && len(among.unlisted.match(word)) > 0:
			c.matched = append(c.matched, name)
		default:
			c.unmatched = append(c.unmatched, Unmatched{name, c.origin.Key, among})
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}
