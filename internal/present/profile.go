package present

import (
	"fmt"
	"strings"

	"place/internal/input"
	"place/model"
	"place/score"
)

// Profiles is the result of check, and the shape of its --json.
type Profiles struct {
	*Profile            // for one set
	Sets     []*Profile `json:"sets,omitempty"`
	Rules    string     `json:"rules"`
	Version  string     `json:"version"`
	Warnings []string   `json:"warnings,omitempty"`
}

// Profile describes one fleet.
type Profile struct {
	Set         string      `json:"set,omitempty"`
	Machines    int         `json:"machines"`
	Shapes      int         `json:"shapes"`
	Instances   int         `json:"instances"`
	Unplaced    int         `json:"unplaced"`
	Apps        int         `json:"apps"`
	Rules       int         `json:"interference_rules"`
	Tasks       int         `json:"tasks"`
	Pieces      int         `json:"pieces"`
	Slots       int         `json:"slots"`
	SlotMinutes int         `json:"slot_minutes,omitempty"`
	Uses        []model.Use `json:"resources"`
	Binding     string      `json:"binding_resource"`
	Prices      *Prices     `json:"prices,omitempty"` // nil unless the fleet is priced

	MachinesUsed   int               `json:"machines_used"`
	Cost           float64           `json:"cost"`
	ViolationCount int               `json:"violation_count"`
	Violations     []score.Violation `json:"violations,omitempty"`
	BreachCount    int               `json:"breach_count,omitempty"`
	Breaches       []score.Violation `json:"breaches,omitempty"`
	Reasons        []string          `json:"reasons,omitempty"` // why no plan exists

	fleet     string
	targetCPU float64
}

// Prices sums up the machines' prices.
type Prices struct {
	Min    model.Amount `json:"min"`
	Median model.Amount `json:"median"` // of those above 0
	Max    model.Amount `json:"max"`
}

func newPrices(p *model.Problem) *Prices {
	prices := &Prices{Min: p.Machines[0].Price, Median: p.TypicalPrice()}
	for _, machine := range p.Machines {
		prices.Min, prices.Max = min(prices.Min, machine.Price), max(prices.Max, machine.Price)
	}
	return prices
}

func (p *Prices) text() string {
	switch p.Min {
	case p.Max:
		return fmt.Sprintf("%v for every machine", p.Min)
	case 0:
		return fmt.Sprintf("from 0 to %v, with a median of %v among those above 0", p.Max, p.Median)
	}
	return fmt.Sprintf("from %v to %v, with a median of %v", p.Min, p.Max, p.Median)
}

// NewProfile measures a fleet as it stands at the start.
func NewProfile(f input.Fleet, rules model.RuleSet) *Profile {
	start, uses := score.Start(f.Problem, rules), f.Uses(rules)
	p := &Profile{
		Set: f.Set, Machines: len(f.Machines), Shapes: len(f.Shapes()), Instances: len(f.Instances), Unplaced: f.Unplaced(), Apps: len(f.Apps),
		Rules: len(f.Rules), Tasks: len(f.Tasks), Pieces: f.Pieces(), Slots: f.Slots,
		Uses: uses, Binding: model.Binding(uses).Name,
		MachinesUsed: start.Cost.Machines, Cost: start.Cost.Total(), ViolationCount: start.ViolationCount, Violations: start.Violations,
		BreachCount: start.BreachCount, Breaches: start.Breaches,
		fleet: FleetSize(f.Problem), targetCPU: rules.TargetCPU,
	}
	if !f.DayUnknown {
		p.SlotMinutes = f.SlotMinutes
	}
	if f.Priced() {
		p.Prices = newPrices(f.Problem)
	}
	return p
}

// Text is the result for people.
func (p *Profiles) Text() string {
	if p.Profile != nil {
		return p.text(p.Rules)
	}
	var texts []string
	for _, set := range p.Sets {
		texts = append(texts, set.text(p.Rules))
	}
	return strings.Join(texts, "\n")
}

func (p *Profile) text(rules string) string {
	var b strings.Builder
	if p.Set != "" {
		fmt.Fprintf(&b, "set %s: ", p.Set)
	}
	fmt.Fprintf(&b, "read under the %s rules\n", rules)
	var labels, capacities []string
	for _, u := range p.Uses {
		labels, capacities = append(labels, "  "+u.Name), append(capacities, u.Unit.FormatFloat(u.Capacity))
	}
	row, width := NewRows(&b, labels...), columnWidth(14, capacities)
	row("fleet", "%s", p.fleet)
	row("", "%s, %s", Plural(p.Shapes, "machine shape"), Plural(p.Pieces, "task piece"))
	if p.Prices != nil {
		row("prices", "%s", p.Prices.text())
	}
	if p.SlotMinutes == 0 {
		row("day", "%s of unknown length", Plural(p.Slots, "slot"))
	} else {
		row("day", "%s of %s: %s", Plural(p.Slots, "slot"), Plural(p.SlotMinutes, "minute"), Plural(p.Slots*p.SlotMinutes, "minute"))
	}
	row("use", "%*s %7s %7s %7s", width, "capacity", "peak", "mean", "jobs")
	for k, u := range p.Uses {
		row(labels[k], "%*s %7s %7s %7s", width, capacities[k], percentOf(u.Peak, u.Capacity), percentOf(u.Mean, u.Capacity), percentOf(u.Jobs, u.Capacity))
	}
	binding, of := model.Binding(p.Uses), "the capacity"
	if binding.Resource == model.CPU {
		of = fmt.Sprintf("what lies under the %.4g%% CPU target", 100*p.targetCPU)
	}
	if binding.Capacity == 0 {
		row("binding resource", "%v, which no machine has", p.Binding)
	} else {
		row("binding resource", "%v, which needs %.1f%% of %s", p.Binding, 100*binding.Tightness, of)
	}
	row("start", "%s in use, at a cost of %.6f without jobs", Plural(p.MachinesUsed, "machine"), p.Cost)
	row("  unplaced", "%d", p.Unplaced)
	row.list("  violations", p.Violations, "%d", p.ViolationCount)
	if p.BreachCount > 0 {
		row.list("  breaches", p.Breaches, "%d", p.BreachCount)
	}
	return b.String()
}

func percentOf(part, whole float64) string {
	if whole == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f%%", 100*part/whole)
}
